#include <duckdb/function/lambda_functions.hpp>
#include <duckdb/planner/expression_iterator.hpp>
#include <duckdb/planner/logical_operator_visitor.hpp>

#include <algorithm>

#include "engine/dialect/bound_forms.h"
#include "engine/dialect/dialect.h"

namespace frazil::engine::dialect {
namespace {

// DuckDB keeps it apart from the call's arguments.
ExpressionPtr* lambda_body(Expression& expression) {
  if (expression.GetExpressionClass() != duckdb::ExpressionClass::BOUND_FUNCTION) return nullptr;
  auto& call = expression.Cast<duckdb::BoundFunctionExpression>();
  if (!call.function.HasBindLambdaCallback() || !call.bind_info) return nullptr;
  ExpressionPtr& body = call.bind_info->Cast<duckdb::ListLambdaBindData>().lambda_expr;
  return body ? &body : nullptr;
}

// Returns the expression's height.
std::size_t adapt_expression(ClientContext& context, ExpressionPtr& expression) {
  settle_untyped_literal(context, expression);
  std::size_t height = 1;
  const auto adapt_part = [&](ExpressionPtr& part) { height = std::max(height, adapt_expression(context, part) + 1); };
  duckdb::ExpressionIterator::EnumerateChildren(*expression, adapt_part);
  if (ExpressionPtr* body = lambda_body(*expression)) adapt_part(*body);

  if (expression->GetExpressionClass() == duckdb::ExpressionClass::BOUND_CAST) {
    read_moment_as_redshift(context, expression->Cast<duckdb::BoundCastExpression>());
    write_number_as_redshift(context, expression);
  } else if (expression->GetExpressionClass() == duckdb::ExpressionClass::BOUND_COMPARISON) {
    compare_super_values_by_kind(context, expression->Cast<duckdb::BoundComparisonExpression>());
  }
  keep_decimals_exact(context, *expression);
  shield_if_deep(*expression, height);
  return height;
}

void adapt_operator(ClientContext& context, LogicalOperator& op) {
  for (const auto& child : op.children) adapt_operator(context, *child);
  duckdb::LogicalOperatorVisitor::EnumerateExpressions(op,
                                                       [&](ExpressionPtr* root) { adapt_expression(context, *root); });
  keep_decimals_exact(context, op);
  if (op.type == LogicalOperatorType::LOGICAL_FILTER) add_implied_conditions(context, op.Cast<duckdb::LogicalFilter>());
}

}  // namespace
}  // namespace frazil::engine::dialect

namespace frazil::engine {

void adapt_plan_to_redshift(ClientContext& context, LogicalOperator& plan) {
  dialect::adapt_operator(context, plan);
  dialect::filter_before_unnesting(plan);
}

}  // namespace frazil::engine
