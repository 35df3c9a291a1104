// The one type of values that are compared or chosen among. DuckDB would give a quoted number that of a decimal beside
// it, and so round it: 7.00 would equal '7.004'. It would also round a decimal beside one of 38 digits and fewer
// places, such as a sum.

#include <duckdb/planner/expression_binder.hpp>
#include <duckdb/planner/expression_iterator.hpp>
#include <duckdb/planner/operator/logical_dependent_join.hpp>

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "engine/dialect/bound_forms.h"
#include "engine/dialect/kernel.h"
#include "iceberg/decimal_bytes.h"

namespace frazil::engine::dialect {
namespace {

constexpr int kMostDigits = 38;

// A cast that the binder added, and not the user, and that may round: that of a quoted text, or of a decimal.
duckdb::BoundCastExpression* implicit_rounding(Expression& operand) {
  if (operand.type != ExpressionType::OPERATOR_CAST) return nullptr;
  auto& cast = operand.Cast<duckdb::BoundCastExpression>();
  const LogicalType& from = cast.child->return_type;
  const bool is_text = cast.child->type == ExpressionType::VALUE_CONSTANT && from.id() == LogicalTypeId::VARCHAR;
  return (is_text || may_be_rounded_to_fit(from, cast.return_type)) && cast.child->alias != kCastByUser ? &cast
                                                                                                        : nullptr;
}

int places_needed(const Expression& rounded) {
  if (rounded.return_type.id() == LogicalTypeId::DECIMAL) return duckdb::DecimalType::GetScale(rounded.return_type);
  const duckdb::Value& number = rounded.Cast<duckdb::BoundConstantExpression>().value;
  if (number.IsNull()) return 0;
  const std::string& text = duckdb::StringValue::Get(number);
  const std::size_t exponent = std::min(text.find_first_of("eE"), text.size());
  const std::string_view digits = std::string_view(text).substr(0, exponent);
  const std::size_t last = digits.find_last_of("123456789");
  if (last == std::string_view::npos) return 0;
  const auto point = static_cast<long>(std::min(digits.find('.'), digits.size()));
  const long shift = exponent < text.size() ? std::strtol(&text[exponent + 1], nullptr, 10) : 0;
  const long places = static_cast<long>(last) - point + (std::cmp_less(last, point) ? 1 : 0);
  return static_cast<int>(std::clamp(places - std::clamp(shift, -100L, 100L), 0L, 100L));
}

// The operands have one type. Gives that as many places as any of them had, and at least `places`.
void keep_all_places(const std::vector<ExpressionPtr*>& operands, int places = 0) {
  const LogicalType type = (*operands.front())->return_type;
  if (type.id() != LogicalTypeId::DECIMAL) return;
  const int scale = duckdb::DecimalType::GetScale(type);
  places = std::max(places, scale);
  for (ExpressionPtr* operand : operands) {
    if (const auto* cast = implicit_rounding(**operand)) places = std::max(places, places_needed(*cast->child));
  }
  if (places == scale) return;
  if (places > kMostDigits) throw Error(ErrorKind::OutOfRange, "a number has more than 38 decimal places");
  const auto wider =
      LogicalType::DECIMAL(std::min(kMostDigits, duckdb::DecimalType::GetWidth(type) + places - scale), places);
  for (ExpressionPtr* operand : operands) {
    auto* cast = implicit_rounding(**operand);
    *operand =
        duckdb::BoundCastExpression::AddDefaultCastToType(std::move(cast != nullptr ? cast->child : *operand), wider);
  }
}

// A quoted number with a fraction gets a type of its own if another argument is a decimal.
void read_quoted_fractions(Call& call) {
  const auto is_decimal = [&](std::size_t index) { return call.is(index, LogicalTypeId::DECIMAL); };
  if (std::ranges::none_of(std::views::iota(0UZ, call.size()), is_decimal)) return;
  for (std::size_t index = 0; index < call.size(); ++index) {
    const std::optional<duckdb::Value> text = call.quoted(index);
    if (text && text->ToString().contains('.')) call.read_as_decimal(index);
  }
}

// If the arguments' digits come to more than 38, it is for a large value to fail, and not for a small one to be
// rounded.
void keep_largest_scale(Call& call) {
  int scale = 0;
  int whole = 0;
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (call.type(index).IsFloating()) return;
    if (!call.is(index, LogicalTypeId::DECIMAL)) continue;
    const int own = duckdb::DecimalType::GetScale(call.type(index));
    scale = std::max(scale, own);
    whole = std::max(whole, duckdb::DecimalType::GetWidth(call.type(index)) - own);
  }
  if (whole + scale <= kMostDigits) return;
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (call.type(index).IsNumeric()) call.convert(index, LogicalType::DECIMAL(kMostDigits, scale));
  }
}

// As DuckDB's own, but that a number beside a text that is no literal becomes a text.
ExpressionPtr resolve_coalesce(Call& call) {
  const auto is_text = [&](std::size_t index) { return call.is(index, LogicalTypeId::VARCHAR) && !call.quoted(index); };
  if (std::ranges::any_of(std::views::iota(0UZ, call.size()), is_text)) {
    for (std::size_t index = 0; index < call.size(); ++index) {
      if (call.type(index).IsNumeric()) call.convert(index, LogicalType::VARCHAR);
    }
  }
  read_quoted_fractions(call);
  keep_largest_scale(call);

  LogicalType type = duckdb::ExpressionBinder::GetExpressionReturnType(*call[0]);
  for (std::size_t index = 1; index < call.size(); ++index) {
    const LogicalType other = duckdb::ExpressionBinder::GetExpressionReturnType(*call[index]);
    if (LogicalType::TryGetMaxLogicalType(call.context(), type, other, type)) continue;
    throw duckdb::BinderException("Cannot mix values of type %s and %s in COALESCE - an explicit cast is required",
                                  LogicalType::NormalizeType(type).ToString(), call.type(index).ToString());
  }
  type = LogicalType::NormalizeType(type);
  auto first = make_uniq<duckdb::BoundOperatorExpression>(ExpressionType::OPERATOR_COALESCE, type);
  for (std::size_t index = 0; index < call.size(); ++index) first->children.push_back(call.take(index, type));
  return first;
}

ExpressionPtr resolve_extreme(Call& call) {
  read_quoted_fractions(call);
  keep_largest_scale(call);
  return call.forward(std::string(call.name()));
}

// The argument is a CASE, unless the query groups by that.
ExpressionPtr resolve_exact_case(Call& call) {
  if (call[0]->type != ExpressionType::CASE_EXPR) return call.take(0);
  auto& choice = call[0]->Cast<duckdb::BoundCaseExpression>();
  std::vector<ExpressionPtr*> results{&choice.else_expr};
  for (duckdb::BoundCaseCheck& check : choice.case_checks) results.push_back(&check.then_expr);
  keep_all_places(results);
  choice.return_type = choice.else_expr->return_type;
  return call.take(0);
}

Error would_be_rounded(int scale, int places) {
  return {ErrorKind::OutOfRange,
          std::format("a number with {} places is combined with a decimal of {}, and would be rounded", scale, places),
          std::format("Cast both to decimal(38, {}).", scale)};
}

// The arguments are a decimal, and the places that it is about to be rounded to.
ExpressionPtr resolve_unrounded(Call& call) {
  const LogicalType type = call.type(0);
  if (type.id() != LogicalTypeId::DECIMAL) call.refuse();
  const int scale = duckdb::DecimalType::GetScale(type);
  const auto check = [scale](Unscaled number, std::int32_t places) {
    if (number.value % iceberg::decimal_limit(scale - std::clamp(places, 0, scale)) == 0) return number;
    throw would_be_rounded(scale, places);
  };
  return run_kernel(call, check, type);
}

void refuse_rounding(ClientContext& context, Expressions& values) {
  for (const ExpressionPtr& value : values) {
    auto* cast = implicit_rounding(*value);
    if (cast == nullptr || cast->return_type.id() != LogicalTypeId::DECIMAL) continue;
    const int places = duckdb::DecimalType::GetScale(cast->return_type);
    if (cast->child->return_type.id() != LogicalTypeId::DECIMAL) {
      if (const int written = places_needed(*cast->child); written > places) throw would_be_rounded(written, places);
      continue;
    }
    cast->child =
        Call(context, "cast", {}).apply(function_of("unrounded"), std::move(cast->child), bound_constant(places));
  }
}

// The cast of the subquery's side is not made until it is joined.
void keep_places_of_correlated(duckdb::LogicalDependentJoin& join) {
  for (auto [value, own, common] : std::views::zip(join.expression_children, join.child_types, join.child_targets)) {
    if (common.id() != LogicalTypeId::DECIMAL) continue;
    keep_all_places({&value}, may_be_rounded_to_fit(own, common) ? duckdb::DecimalType::GetScale(own) : 0);
    common = value->return_type;
  }
}

constexpr auto kBranchRules = std::to_array<Rule>({
    {"coalesce", 1, kAnyNumber, resolve_coalesce},
    {"greatest", 1, kAnyNumber, resolve_extreme},
    {"least", 1, kAnyNumber, resolve_extreme},
    {"exact_case", 1, 1, resolve_exact_case},
    {"unrounded", 2, 2, resolve_unrounded},
});

}  // namespace

std::span<const Rule> branch_rules() { return kBranchRules; }

void keep_decimals_exact(ClientContext& context, Expression& expression) {
  // That of FULL JOIN … USING.
  if (expression.type == ExpressionType::OPERATOR_COALESCE) {
    return refuse_rounding(context, expression.Cast<duckdb::BoundOperatorExpression>().children);
  }
  const bool compares = expression.GetExpressionClass() == duckdb::ExpressionClass::BOUND_COMPARISON ||
                        expression.GetExpressionClass() == duckdb::ExpressionClass::BOUND_BETWEEN ||
                        expression.type == ExpressionType::COMPARE_IN ||
                        expression.type == ExpressionType::COMPARE_NOT_IN;
  if (!compares) return;
  std::vector<ExpressionPtr*> operands;
  duckdb::ExpressionIterator::EnumerateChildren(expression, [&](ExpressionPtr& part) { operands.push_back(&part); });
  keep_all_places(operands);
}

void keep_decimals_exact(ClientContext& context, LogicalOperator& op) {
  using enum LogicalOperatorType;
  if (op.type == LOGICAL_DEPENDENT_JOIN) {
    keep_places_of_correlated(op.Cast<duckdb::LogicalDependentJoin>());
  } else if (op.type == LOGICAL_COMPARISON_JOIN) {
    for (auto& condition : op.Cast<duckdb::LogicalComparisonJoin>().conditions) {
      keep_all_places({&condition.left, &condition.right});
    }
  } else if (op.type == LOGICAL_UNION || op.type == LOGICAL_EXCEPT || op.type == LOGICAL_INTERSECT) {
    // All that follows is bound to the result's type already.
    for (const auto& arm : op.children) {
      if (arm->type == LOGICAL_PROJECTION) refuse_rounding(context, arm->expressions);
    }
  }
}

}  // namespace frazil::engine::dialect
