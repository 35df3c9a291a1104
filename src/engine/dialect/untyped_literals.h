#pragma once

#include "engine/dialect/parsed_tree.h"

// In a branch of UNION, EXCEPT or INTERSECT, a text in quotes takes the type that the other branches give its column.
// DuckDB would make the whole column a text, in which 9 is more than 10.
namespace frazil::engine::dialect {

// Has such texts bound with no type. `settle_untyped_literal` must then see the casts that the binder puts on them.
void leave_literals_untyped(duckdb::QueryNode& branch);

}  // namespace frazil::engine::dialect
