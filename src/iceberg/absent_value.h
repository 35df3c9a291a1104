#pragma once

#include <ranges>

#include "iceberg/data_file.h"
#include "iceberg/metadata.h"

namespace frazil::iceberg {

// What a data file holds in a column that it does not store: its identity partition's value, or the initial default.
inline const Value& absent_value(const TableMetadata& table, const DataFile& file, const Field& field) {
  for (const auto& [part, value] : std::views::zip(table.spec(file.spec_id).fields, file.partition)) {
    if (part.source_id == field.id && part.transform.kind == Transform::Kind::Identity) return value;
  }
  return field.initial_default;
}

}  // namespace frazil::iceberg
