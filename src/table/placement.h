#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "table/lake.h"

// Where tables lie. Each has its folders to itself, so that cleaning up one never touches another.
namespace frazil::table {

// A folder in the warehouse for a new table with this UUID.
std::string default_location(Lake& lake, const catalog::TableName& name, const std::string& table_uuid);

bool has_default_location(const iceberg::TableMetadata& table);

// The absolute URI of a folder. Throws InvalidDefinition unless it is apart from the catalog and all tables but `self`.
std::string checked_apart(Lake& lake, const std::string& location, const catalog::TableName& self);

// The absolute URI of a LOCATION. Throws InvalidDefinition unless it holds no file and is apart from all tables but
// `self`.
std::string checked_location(Lake& lake, const std::string& location, const catalog::TableName& self);

// The same for a location that another engine commits: it may already have written data and manifests there.
std::string checked_staged_location(Lake& lake, const catalog::TableName& name, const std::string& location);

// Does the same for the properties that move a table's new files elsewhere, whose folders need not be empty.
void check_write_paths(Lake& lake, const catalog::TableName& name, iceberg::Properties& properties);

// A table's location and the folders that its properties move files to. None if it is gone. One that cannot be
// read must not keep all others from being created or dropped, so it is taken to lie around its metadata file.
std::vector<std::string> folders_of(Lake& lake, const catalog::TableName& name);

// A table other than `self` that has a folder in or around this one, in the main catalog or in that of `self`.
std::optional<catalog::TableName> table_overlapping(Lake& lake, const std::string& folder,
                                                    const catalog::TableName& self);

}  // namespace frazil::table
