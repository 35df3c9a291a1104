#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/copy/copy_from.h"
#include "engine/duck.h"

namespace frazil::engine {

struct TargetColumn {
  std::string name;
  LogicalType type;
  bool required = false;
  std::shared_ptr<const duckdb::ParsedExpression> default_value;  // null if it has none
};

// The columns that a COPY fills.
struct CopyTarget {
  std::vector<TargetColumn> columns;
  // The statement chose them, so a file's other columns are not wanted.
  bool is_listed = false;

  // An exact match wins over one that differs in letter case or in the spaces around it.
  std::optional<std::size_t> find(std::string_view name) const;
  // As "Unit Price" and UnitPrice resemble unit_price.
  std::optional<std::size_t> find_alike(std::string_view name) const;
};

CopyTarget find_target(ClientContext& context, const CopyFrom& copy);

// For each column of a file, the target's column that it fills, if any.
using ColumnMap = std::vector<std::optional<std::size_t>>;

// Throws BadCopyData if a column is named twice or none is named, or for a name that the table lacks unless the
// statement lists its columns.
ColumnMap map_by_name(const CopyTarget& target, std::span<const std::string> names);

ColumnMap in_order(std::size_t count);

// For a file that is loaded by position. Throws BadCopyData if it puts a column's name above another column's values.
void check_positions(const CopyTarget& target, std::span<const std::string> names);

// `column "price"`, for an error's place.
std::string column_place(std::string_view name);

}  // namespace frazil::engine
