#include "engine/dialect/planning_bounds.h"

#include <duckdb/parser/parsed_expression_iterator.hpp>
#include <duckdb/planner/expression_iterator.hpp>

#include <algorithm>
#include <map>

#include "engine/dialect/bound_forms.h"
#include "engine/dialect/call.h"

namespace frazil::engine::dialect {
namespace {

// Far deeper than anything that is not a long chain.
constexpr std::size_t kDeep = 50;

// Whether `adapt_plan_to_redshift` may yet change its value.
bool awaits_adapting(const Expression& expression) {
  bool awaits = expression.return_type.id() == LogicalTypeId::VARIANT;
  if (expression.type == ExpressionType::OPERATOR_CAST) {
    const LogicalType& from = expression.Cast<duckdb::BoundCastExpression>().child->return_type;
    awaits = awaits || from.id() == LogicalTypeId::VARCHAR ||
             (expression.return_type.id() == LogicalTypeId::VARCHAR && !from.IsIntegral());
  }
  duckdb::ExpressionIterator::EnumerateChildren(
      expression, [&](const Expression& part) { awaits = awaits || awaits_adapting(part); });
  return awaits;
}

ExpressionPtr resolve_checkpoint(Call& call) {
  std::optional<duckdb::Value> value = awaits_adapting(*call[0]) ? std::nullopt : call.constant(0);
  return value && value->type() == call.type(0) ? bound_constant(*std::move(value)) : call.take(0);
}

std::size_t count_bound_parts(const Expression& expression) {
  std::size_t count = 1;
  duckdb::ExpressionIterator::EnumerateChildren(expression,
                                                [&](const Expression& part) { count += count_bound_parts(part); });
  return count;
}

ExpressionPtr resolve_bounded(Call& call) {
  if (count_bound_parts(*call[0]) > kMaxExpandedParts) throw expression_too_large();
  return call.take(0);
}

constexpr auto kPlanningRules = std::to_array<Rule>({
    {"checkpoint", 1, 1, resolve_checkpoint},
    {"bounded", 1, 1, resolve_bounded},
});

}  // namespace

std::span<const Rule> planning_rules() { return kPlanningRules; }

Error expression_too_large() {
  return {ErrorKind::LimitExceeded,
          std::format("an expression has more than {} parts once what it repeats is written out", kMaxExpandedParts),
          "Compute the repeated value in a subquery."};
}

void add_checkpoint(ParsedPtr& expression, std::size_t height) {
  if (height % kDeep != 0 || expression->type != ExpressionType::FUNCTION) return;
  // The node above looks for these.
  for (const std::string_view name : {"unnest", "~@~", "regexp_full_match", "redshift_operand"}) {
    if (is_call(*expression, name)) return;
  }
  pass_through_rule(expression, "checkpoint");
}

void bound_alias_chains(duckdb::SelectNode& select) {
  std::map<std::string, int, std::less<>> links;  // by alias, how long a chain of others it may stand for
  for (ParsedPtr& column : select.select_list) {
    if (!column->HasAlias()) continue;
    int length = 0;
    duckdb::ParsedExpressionIterator::VisitExpression<duckdb::ColumnRefExpression>(*column, [&](const auto& name) {
      if (const auto alias = links.find(bare_name(name)); alias != links.end())
        length = std::max(length, alias->second + 1);
    });
    links[column->alias] = length;
    if (length > 1 && column->type != ExpressionType::COLUMN_REF && !is_call(*column, "unnest")) {
      pass_through_rule(column, "bounded");
    }
  }
}

// No pass folds, moves or shares a volatile call, or looks into it to learn that.
void shield_if_deep(Expression& expression, std::size_t height) {
  if (height < kDeep || expression.type != ExpressionType::BOUND_FUNCTION || expression.IsFoldable()) return;
  expression.Cast<duckdb::BoundFunctionExpression>().function.SetStability(duckdb::FunctionStability::VOLATILE);
}

}  // namespace frazil::engine::dialect
