#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "catalog/view_catalog.h"

// The catalog forgives letter case, and the protocol does not: to drop `T` must never drop `t`. The messages start as
// those of Iceberg's own catalogs do, which some clients look for.
namespace frazil::server::rest {

// Those right below `parent`, or at the top if that is empty. Some may be no schema, but only have one below them.
std::vector<std::string> child_namespaces(catalog::Catalog& catalog, const std::string& parent);
// Throws UndefinedSchema unless it is a schema or has one below it. Returns whether it is a schema.
bool check_namespace(catalog::Catalog& catalog, const std::string& schema);
// Throws UndefinedSchema.
void check_schema(catalog::Catalog& catalog, const std::string& schema);

// These throw UndefinedTable. The checks read no metadata, so they hold for what is damaged too.
void check_table(catalog::Catalog& catalog, const catalog::TableName& name);
void check_view(catalog::Catalog& catalog, const catalog::TableName& name);
catalog::Table existing_table(catalog::Catalog& catalog, const catalog::TableName& name);
catalog::View existing_view(catalog::Catalog& catalog, const catalog::TableName& name);

enum class Relation : std::uint8_t { Table, View };

// Throws UndefinedSchema or DuplicateTable unless a new table or view can have the name.
void check_free(catalog::Catalog& catalog, const catalog::TableName& name, Relation relation);
// The same for a new name of `from`.
void check_free_for(catalog::Catalog& catalog, const catalog::TableName& from, const catalog::TableName& to);

}  // namespace frazil::server::rest
