#pragma once

#include "engine/dialect/parsed_tree.h"

// SQL compares `(a, b)` with another row column by column, so a NULL leaves the answer unknown unless another column
// settles it. DuckDB compares two structs, in which NULL is a value like any other.
namespace frazil::engine::dialect {

// The node's replacement, or null if it compares no rows.
ParsedPtr compare_rows_by_column(ParsedPtr& expression, Use use);

}  // namespace frazil::engine::dialect
