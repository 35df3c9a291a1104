#pragma once

#include <span>
#include <string>

#include "catalog/catalog.h"
#include "table/access/policy.h"

// Whoever may use a table by name reads what it points at, and its clean-up removes that. So a network client may point
// a table only at what the policy allows. These throw PermissionDenied.
namespace frazil::table {

// A location, which may be empty for none, and those properties that name folders. `self` is the table, if it exists.
void check_table_folders(const AccessPolicy& policy, const catalog::TableName& self, const std::string& location,
                         const iceberg::Properties& properties);

// A metadata file that is to be registered, with every folder and file that it names. They may be those of the
// table that it replaces.
void check_adoption(const AccessPolicy& policy, const std::string& metadata_file,
                    const catalog::TableName& replaced = {});

// The folders that another engine's updates name. `base` is null for a new table.
void check_foreign_folders(const AccessPolicy& policy, const catalog::Table* base,
                           std::span<const iceberg::Update> updates);
// After that, the files that they add, down to those in their snapshots' manifests. `next` is the table with them.
void check_foreign_files(const AccessPolicy& policy, const catalog::Table* base, const iceberg::TableMetadata& next,
                         std::span<const iceberg::Update> updates);

}  // namespace frazil::table
