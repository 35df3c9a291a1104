// The one type of values that are compared or chosen among. DuckDB would give a quoted number that of a decimal beside
// it, and so round it: 7.00 would equal '7.004'.

#include <duckdb/planner/expression_binder.hpp>
#include <duckdb/planner/expression_iterator.hpp>

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "engine/dialect/bound_forms.h"
#include "engine/dialect/call.h"

namespace frazil::engine::dialect {
namespace {

// The cast of a text that the binder added, and not the user.
duckdb::BoundCastExpression* implicit_text_cast(Expression& operand) {
  if (operand.type != ExpressionType::OPERATOR_CAST) return nullptr;
  auto& cast = operand.Cast<duckdb::BoundCastExpression>();
  const bool is_text =
      cast.child->type == ExpressionType::VALUE_CONSTANT && cast.child->return_type.id() == LogicalTypeId::VARCHAR;
  return is_text && cast.child->alias != kCastByUser ? &cast : nullptr;
}

int places_needed(const duckdb::Value& number) {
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

void widen_for_quoted(const std::vector<ExpressionPtr*>& operands) {
  const LogicalType type = (*operands.front())->return_type;
  if (type.id() != LogicalTypeId::DECIMAL) return;
  const int scale = duckdb::DecimalType::GetScale(type);
  int places = scale;
  for (ExpressionPtr* operand : operands) {
    if (const auto* cast = implicit_text_cast(**operand)) {
      places = std::max(places, places_needed(cast->child->Cast<duckdb::BoundConstantExpression>().value));
    }
  }
  if (places == scale) return;
  constexpr int kMostDigits = 38;
  if (places > kMostDigits) throw Error(ErrorKind::OutOfRange, "a number has more than 38 decimal places");
  const auto wider =
      LogicalType::DECIMAL(std::min(kMostDigits, duckdb::DecimalType::GetWidth(type) + places - scale), places);
  for (ExpressionPtr* operand : operands) {
    auto* cast = implicit_text_cast(**operand);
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

// As DuckDB's own, but that a number beside a text that is no literal becomes a text.
ExpressionPtr resolve_coalesce(Call& call) {
  const auto is_text = [&](std::size_t index) { return call.is(index, LogicalTypeId::VARCHAR) && !call.quoted(index); };
  if (std::ranges::any_of(std::views::iota(0UZ, call.size()), is_text)) {
    for (std::size_t index = 0; index < call.size(); ++index) {
      if (call.type(index).IsNumeric()) call.convert(index, LogicalType::VARCHAR);
    }
  }
  read_quoted_fractions(call);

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
  return call.forward(std::string(call.name()));
}

// The argument is a CASE, unless the query groups by that.
ExpressionPtr resolve_exact_case(Call& call) {
  if (call[0]->type != ExpressionType::CASE_EXPR) return call.take(0);
  auto& choice = call[0]->Cast<duckdb::BoundCaseExpression>();
  std::vector<ExpressionPtr*> results{&choice.else_expr};
  for (duckdb::BoundCaseCheck& check : choice.case_checks) results.push_back(&check.then_expr);
  widen_for_quoted(results);
  choice.return_type = choice.else_expr->return_type;
  return call.take(0);
}

constexpr auto kBranchRules = std::to_array<Rule>({
    {"coalesce", 1, kAnyNumber, resolve_coalesce},
    {"greatest", 1, kAnyNumber, resolve_extreme},
    {"least", 1, kAnyNumber, resolve_extreme},
    {"exact_case", 1, 1, resolve_exact_case},
});

}  // namespace

std::span<const Rule> branch_rules() { return kBranchRules; }

void compare_quoted_decimals_exactly(Expression& expression) {
  const bool compares = expression.GetExpressionClass() == duckdb::ExpressionClass::BOUND_COMPARISON ||
                        expression.GetExpressionClass() == duckdb::ExpressionClass::BOUND_BETWEEN ||
                        expression.type == ExpressionType::COMPARE_IN ||
                        expression.type == ExpressionType::COMPARE_NOT_IN;
  if (!compares) return;
  std::vector<ExpressionPtr*> operands;
  duckdb::ExpressionIterator::EnumerateChildren(expression, [&](ExpressionPtr& part) { operands.push_back(&part); });
  widen_for_quoted(operands);
}

}  // namespace frazil::engine::dialect
