// Files are pruned by conditions on bare columns. These are added beside a filter's own, which still decide the answer,
// so they need only hold for every row that those let through.

#include <duckdb/planner/column_binding_map.hpp>
#include <duckdb/planner/expression_iterator.hpp>

#include <algorithm>
#include <optional>

#include "engine/dialect/bound_forms.h"
#include "engine/dialect/calendar.h"
#include "engine/dialect/call.h"

namespace frazil::engine::dialect {
namespace {

using duckdb::BoundConjunctionExpression;

// Up to so many, DuckDB's own rule is quick.
constexpr std::size_t kFewAlternatives = 50;

// What the column is at least if its cast is at least some value, and at most if that is at most.
struct ColumnBounds {
  duckdb::Value least;
  duckdb::Value most;
};

// The column's nearest value will do for both: it has none between that and the given one.
std::optional<ColumnBounds> number_bounds(const LogicalType& column, const duckdb::Value& value) {
  const auto scale = [](const LogicalType& type) {
    return type.id() == LogicalTypeId::DECIMAL ? duckdb::DecimalType::GetScale(type) : 0;
  };
  const bool is_exact = column.IsIntegral() || column.id() == LogicalTypeId::DECIMAL;
  duckdb::Value nearest;
  std::string fault;
  if (!is_exact || scale(column) > scale(value.type()) || !value.DefaultTryCastAs(column, nearest, &fault)) return {};
  return ColumnBounds{nearest, nearest};
}

bool is_day_or_timestamp(LogicalTypeId type) {
  return type == LogicalTypeId::DATE || type == LogicalTypeId::TIMESTAMP || type == LogicalTypeId::TIMESTAMP_TZ;
}

std::optional<ColumnBounds> moment_bounds(LogicalTypeId column, const duckdb::Value& value) {
  constexpr std::int64_t kMostDays = 10'000'000;
  const LogicalTypeId compared = value.type().id();
  if (!is_day_or_timestamp(column) || !is_day_or_timestamp(compared)) return std::nullopt;
  const bool is_day = compared == LogicalTypeId::DATE;
  const std::int64_t count = is_day ? value.GetValueUnsafe<std::int32_t>() : value.GetValueUnsafe<std::int64_t>();
  if (std::abs(is_day ? count : count / kMicrosPerDay) > kMostDays) return std::nullopt;

  // No zone is a whole day from UTC.
  const bool crosses_zones = (column == LogicalTypeId::TIMESTAMP_TZ) != (compared == LogicalTypeId::TIMESTAMP_TZ);
  const std::int64_t slack = crosses_zones ? kMicrosPerDay : 0;
  const std::int64_t first = is_day ? count * kMicrosPerDay : count;
  const std::int64_t last = is_day ? first + kMicrosPerDay - 1 : first;
  const auto in_column = [column](std::int64_t micros) {
    if (column == LogicalTypeId::TIMESTAMP) return duckdb::Value::TIMESTAMP(duckdb::timestamp_t(micros));
    if (column == LogicalTypeId::TIMESTAMP_TZ) return duckdb::Value::TIMESTAMPTZ(duckdb::timestamp_tz_t(micros));
    return duckdb::Value::DATE(duckdb::date_t(static_cast<std::int32_t>(floor_div(micros, kMicrosPerDay))));
  };
  // A day starts at its midnight, so one that starts before the bound is below it.
  const std::int64_t least = first - slack + (column == LogicalTypeId::DATE ? kMicrosPerDay - 1 : 0);
  return ColumnBounds{in_column(least), in_column(last + slack)};
}

// For `cast(column) <comparison> constant`, as in `day > getdate() - 7` or `trunc(ts) >= '2026-01-01'`.
void add_bounds(ClientContext& context, const Expression& side, ExpressionType comparison, const Expression& constant,
                Expressions& implied) {
  using enum ExpressionType;
  if (side.type != OPERATOR_CAST || !constant.IsFoldable()) return;
  const Expression& column = *side.Cast<duckdb::BoundCastExpression>().child;
  duckdb::Value value;
  if (column.type != BOUND_COLUMN_REF || !duckdb::ExpressionExecutor::TryEvaluateScalar(context, constant, value))
    return;
  if (value.IsNull()) return;
  // `> day` means from the next on. Otherwise the bound would let that whole day in.
  if (value.type().id() == LogicalTypeId::DATE &&
      (comparison == COMPARE_GREATERTHAN || comparison == COMPARE_LESSTHAN)) {
    const auto day = value.GetValueUnsafe<duckdb::date_t>();
    if (duckdb::Date::IsFinite(day)) value = duckdb::Value::DATE(day + (comparison == COMPARE_GREATERTHAN ? 1 : -1));
  }
  const std::optional<ColumnBounds> bounds = value.type().id() == LogicalTypeId::DECIMAL
                                                 ? number_bounds(column.return_type, value)
                                                 : moment_bounds(column.return_type.id(), value);
  if (!bounds) return;
  const auto add = [&](ExpressionType type, const duckdb::Value& bound) {
    implied.push_back(make_uniq<duckdb::BoundComparisonExpression>(type, column.Copy(), bound_constant(bound)));
  };
  if (comparison == COMPARE_EQUAL || comparison == COMPARE_GREATERTHAN || comparison == COMPARE_GREATERTHANOREQUALTO) {
    add(COMPARE_GREATERTHANOREQUALTO, bounds->least);
  }
  if (comparison == COMPARE_EQUAL || comparison == COMPARE_LESSTHAN || comparison == COMPARE_LESSTHANOREQUALTO) {
    add(COMPARE_LESSTHANOREQUALTO, bounds->most);
  }
}

std::optional<duckdb::ColumnBinding> only_column(const Expression& condition) {
  duckdb::column_binding_set_t columns;
  duckdb::ExpressionIterator::VisitExpression<duckdb::BoundColumnRefExpression>(
      condition, [&](const auto& column) { columns.insert(column.binding); });
  return columns.size() == 1 && !condition.IsVolatile() ? std::optional(*columns.begin()) : std::nullopt;
}

// `(a = 1 AND b = 2) OR (a = 3 AND b = 4)` implies `a = 1 OR a = 3`. DuckDB would derive that as a tree with a level
// for each alternative, and then take a time cubic in their number. It leaves alone an OR that is within an AND.
void factor_alternatives(ExpressionPtr& condition) {
  const Expressions& alternatives = condition->Cast<BoundConjunctionExpression>().children;
  if (alternatives.size() <= kFewAlternatives || only_column(*condition)) return;
  duckdb::column_binding_map_t<Expressions> by_column;
  for (std::size_t index = 0; index < alternatives.size(); ++index) {
    Expressions parts;
    parts.push_back(alternatives[index]->Copy());
    duckdb::LogicalFilter::SplitPredicates(parts);
    for (ExpressionPtr& part : parts) {
      const std::optional<duckdb::ColumnBinding> column = only_column(*part);
      if (column && by_column[*column].size() == index) by_column[*column].push_back(std::move(part));
    }
  }
  auto all = make_uniq<BoundConjunctionExpression>(ExpressionType::CONJUNCTION_AND);
  for (auto& [column, parts] : by_column) {
    if (parts.size() < alternatives.size()) continue;
    auto any = make_uniq<BoundConjunctionExpression>(ExpressionType::CONJUNCTION_OR);
    any->children = std::move(parts);
    all->children.push_back(std::move(any));
  }
  if (all->children.empty()) return;
  all->children.push_back(std::move(condition));
  condition = std::move(all);
}

}  // namespace

void add_implied_conditions(ClientContext& context, duckdb::LogicalFilter& filter) {
  Expressions implied;
  for (ExpressionPtr& condition : filter.expressions) {
    if (condition->type == ExpressionType::CONJUNCTION_OR) {
      factor_alternatives(condition);
    } else if (condition->GetExpressionClass() == duckdb::ExpressionClass::BOUND_COMPARISON) {
      const auto& comparison = condition->Cast<duckdb::BoundComparisonExpression>();
      add_bounds(context, *comparison.left, comparison.type, *comparison.right, implied);
      add_bounds(context, *comparison.right, duckdb::FlipComparisonExpression(comparison.type), *comparison.left,
                 implied);
    }
  }
  std::ranges::move(implied, std::back_inserter(filter.expressions));
}

}  // namespace frazil::engine::dialect
