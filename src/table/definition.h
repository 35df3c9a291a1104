#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "table/lake.h"

namespace frazil::table {

// A partition field as a user names it.
struct PartitionTerm {
  std::string column;
  iceberg::Transform transform;
};

// A table as a user defines it.
struct TableDefinition {
  catalog::TableName name;
  std::vector<iceberg::Field> columns;  // ids are not yet assigned; a default is given as the write default
  std::vector<PartitionTerm> partitioning;
  std::string location;            // empty for a fresh folder in the warehouse
  iceberg::Properties properties;  // as typed: `format-version` and `compression_type` are among them
};

// Checks the definition against the contract and the lake, and returns the commit that creates the table.
// It writes nothing.
catalog::TableCommit plan_create(Lake& lake, const TableDefinition& definition);

// The definition that would make a table like this one. Its location is empty if the table has the default one.
TableDefinition describe(const catalog::Table& table);

// Adopts a table that another catalog may still write to, so with `gc.enabled` off. Returns whether a warehouse
// that has the original would clean up its folder unasked.
bool register_table(Lake& lake, const catalog::TableName& name, const std::string& metadata_file);
// The same in place of the table that has the name, as its catalog spells it. That one's files stay.
void register_over(Lake& lake, const catalog::TableName& name, const std::string& metadata_file);

// With `purge`, also removes every file in the table's location that it references. That is refused if
// `gc.enabled` is off, or if another table shares the location.
void drop_table(Lake& lake, const catalog::TableName& name, bool purge);

}  // namespace frazil::table
