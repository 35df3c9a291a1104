// DuckDB moves no filter below a lateral join, so `FROM t, t.items x WHERE t.day = …` would read all of t.

#include <duckdb/planner/expression_iterator.hpp>
#include <duckdb/planner/operator/logical_dependent_join.hpp>

#include "engine/dialect/bound_forms.h"

namespace frazil::engine::dialect {
namespace {

using duckdb::BoundColumnRefExpression;
using OperatorPtr = duckdb::unique_ptr<LogicalOperator>;

bool is_lateral_join(const LogicalOperator& op) {
  return op.type == LogicalOperatorType::LOGICAL_DEPENDENT_JOIN &&
         op.Cast<duckdb::LogicalDependentJoin>().is_lateral_join;
}

bool has_lateral_join(const LogicalOperator& op) {
  return is_lateral_join(op) ||
         std::ranges::any_of(op.children, [](const auto& child) { return has_lateral_join(*child); });
}

// Whether it can be worked out a second time, and for rows that would not have reached it.
bool is_harmless(const Expression& condition) {
  if (condition.IsFoldable()) return true;
  bool harmless = !condition.IsVolatile() && !condition.HasSubquery();
  if (condition.type == ExpressionType::BOUND_COLUMN_REF) {
    harmless = condition.Cast<BoundColumnRefExpression>().depth == 0;
  } else if (condition.type == ExpressionType::BOUND_FUNCTION) {
    // The others may fail, and would prune nothing.
    const std::string& name = condition.Cast<duckdb::BoundFunctionExpression>().function.name;
    harmless = harmless && (name == "struct_extract" || name == "date_trunc" || name == "~~" || name == "prefix");
  } else if (condition.type == ExpressionType::OPERATOR_CAST) {
    const LogicalType& from = condition.Cast<duckdb::BoundCastExpression>().child->return_type;
    harmless = harmless && (from.IsTemporal() || (from.IsNumeric() && !condition.CanThrow()));
  }
  duckdb::ExpressionIterator::EnumerateChildren(
      condition, [&](const Expression& part) { harmless = harmless && is_harmless(part); });
  return harmless;
}

bool has_columns_of(LogicalOperator& op, const Expression& condition) {
  const auto columns = op.GetColumnBindings();
  bool has_all = true;
  duckdb::ExpressionIterator::VisitExpression<BoundColumnRefExpression>(
      condition, [&](const auto& column) { has_all = has_all && std::ranges::contains(columns, column.binding); });
  return has_all;
}

// Restates the condition on the projection's input, if the projection only passes its columns on.
bool see_through(const LogicalOperator& projection, ExpressionPtr& condition) {
  ExpressionPtr restated = condition->Copy();
  bool is_plain = true;
  duckdb::ExpressionIterator::VisitExpressionMutable<BoundColumnRefExpression>(
      restated, [&](auto& column, ExpressionPtr& place) {
        const Expression& source = *projection.expressions[column.binding.column_index];
        is_plain = is_plain && source.type == ExpressionType::BOUND_COLUMN_REF && is_harmless(source);
        if (is_plain) place = source.Copy();
      });
  if (is_plain) condition = std::move(restated);
  return is_plain;
}

// The input of `op` whose rows may be filtered in place of its own, or null.
OperatorPtr* input_to_filter(LogicalOperator& op, ExpressionPtr& condition) {
  using enum LogicalOperatorType;
  if (op.type == LOGICAL_FILTER) return op.children.data();
  if (op.type == LOGICAL_PROJECTION) return see_through(op, condition) ? op.children.data() : nullptr;
  duckdb::JoinType join = duckdb::JoinType::INNER;
  if (op.type == LOGICAL_COMPARISON_JOIN || op.type == LOGICAL_ANY_JOIN || op.type == LOGICAL_DEPENDENT_JOIN) {
    join = op.Cast<duckdb::LogicalJoin>().join_type;
  } else if (op.type != LOGICAL_CROSS_PRODUCT) {
    return nullptr;
  }
  if (duckdb::IsRightOuterJoin(join)) return nullptr;
  if (has_columns_of(*op.children[0], *condition)) return op.children.data();
  const bool may_filter_right = join == duckdb::JoinType::INNER && op.type != LOGICAL_DEPENDENT_JOIN;
  return may_filter_right && has_columns_of(*op.children[1], *condition) ? &op.children[1] : nullptr;
}

void repeat_below_lateral_joins(OperatorPtr& input, ExpressionPtr condition) {
  OperatorPtr* place = &input;
  LogicalOperator* above = nullptr;
  bool has_passed_one = false;
  while (OperatorPtr* below = input_to_filter(**place, condition)) {
    has_passed_one = has_passed_one || is_lateral_join(**place);
    above = std::exchange(place, below)->get();
  }
  if (!has_passed_one) return;
  if (above->type == LogicalOperatorType::LOGICAL_FILTER) return above->expressions.push_back(std::move(condition));
  auto filter = make_uniq<duckdb::LogicalFilter>(std::move(condition));
  filter->AddChild(std::move(*place));
  *place = std::move(filter);
}

void repeat_filters(LogicalOperator& op) {
  for (const OperatorPtr& child : op.children) repeat_filters(*child);
  if (op.type != LogicalOperatorType::LOGICAL_FILTER) return;
  for (const ExpressionPtr& condition : op.expressions) {
    if (!condition->IsFoldable() && is_harmless(*condition))
      repeat_below_lateral_joins(op.children[0], condition->Copy());
  }
}

}  // namespace

void filter_before_unnesting(LogicalOperator& plan) {
  if (has_lateral_join(plan)) repeat_filters(plan);
}

}  // namespace frazil::engine::dialect
