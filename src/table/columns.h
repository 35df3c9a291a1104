#pragma once

#include <string>
#include <vector>

#include "iceberg/schema.h"

// The rules for the names, types and defaults of a table's columns.
namespace frazil::table {

// The name of every field at any depth, such as "address.zip", by which other engines and properties know it.
std::vector<std::string> full_names(const std::vector<iceberg::Field>& columns);

// Throws UndefinedColumn.
const iceberg::Field& existing_column(const iceberg::Schema& schema, const std::string& name);

// Whether the name is a metadata column's. The second refuses such a one.
bool is_reserved(const std::string& column);
void check_not_reserved(const std::string& column);

// The names in `added` must be allowed, and differ from one another and from those in `existing` by more than case.
void check_names(const std::vector<iceberg::Field>& added, const std::vector<iceberg::Field>& existing);

// The column's type and write default, and all nested in it, must be sound and fit the format version.
void check_column(const iceberg::Field& column, int format_version);

}  // namespace frazil::table
