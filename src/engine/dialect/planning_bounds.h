#pragma once

#include "base/error.h"
#include "engine/dialect/parsed_tree.h"

// DuckDB goes through all of an expression again at each of its levels, and puts a copy of an operand or of an alias
// wherever that is used. Left alone, planning takes a time that is cubic in the one and exponential in the other.
namespace frazil::engine::dialect {

// How many parts an expression may grow to by such copies.
inline constexpr std::size_t kMaxExpandedParts = 20'000;

Error expression_too_large();

// At every so many levels, has a constant worked out once and for all while it is bound.
void add_checkpoint(ParsedPtr& expression, std::size_t height);

// Has the size of a column checked while it is bound, if it may use an alias that uses another.
void bound_alias_chains(duckdb::SelectNode& select);

}  // namespace frazil::engine::dialect
