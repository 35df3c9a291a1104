#pragma once

#include "engine/duck.h"

// The steps of `adapt_plan_to_redshift`. They mend what DuckDB's binder builds by itself, where no rule is called.
namespace frazil::engine::dialect {

// These change one node.

// Casts a text that `leave_literals_untyped` left so to the type that its column came to have.
void settle_untyped_literal(ClientContext& context, ExpressionPtr& expression);
// Makes a cast from text read dates, times and intervals in Redshift's spellings.
void read_moment_as_redshift(ClientContext& context, duckdb::BoundCastExpression& cast);
// Makes a cast to text write a number as clients are sent it, and a super value as the user's cast would.
void write_number_as_redshift(ClientContext& context, ExpressionPtr& cast);
// Makes `<` and its like null for super values of different kinds.
void compare_super_values_by_kind(ClientContext& context, duckdb::BoundComparisonExpression& comparison);
// Keep a number from being rounded to the scale of a decimal beside it. Where a result's type would change, they make
// the rounding an error.
void keep_decimals_exact(ClientContext& context, Expression& expression);
void keep_decimals_exact(ClientContext& context, LogicalOperator& op);
// Keeps the optimizer's passes from going through a very deep expression again at each of its levels.
void shield_if_deep(Expression& expression, std::size_t height);

// These add conditions by which files can be pruned.

// Adds what a filter implies about its bare columns.
void add_implied_conditions(ClientContext& context, duckdb::LogicalFilter& filter);
// Repeats the filters on a table before its arrays are unnested.
void filter_before_unnesting(LogicalOperator& plan);

}  // namespace frazil::engine::dialect
