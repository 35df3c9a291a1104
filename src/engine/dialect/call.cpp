#include "engine/dialect/call.h"

#include <duckdb/common/types/decimal.hpp>
#include <duckdb/function/function_binder.hpp>

#include <algorithm>

#include "base/text.h"

namespace frazil::engine::dialect {

ExpressionPtr bound_constant(duckdb::Value value) {
  return make_uniq<duckdb::BoundConstantExpression>(std::move(value));
}

ExpressionPtr lax_cast(ClientContext& context, ExpressionPtr value, const LogicalType& type) {
  const bool is_lax = value->return_type.id() == LogicalTypeId::VARIANT && !type.IsNested() && !type.IsJSONType();
  if (is_lax && type.id() == LogicalTypeId::VARCHAR) {
    Expressions arguments;
    arguments.push_back(std::move(value));
    return bound_call(context, function_of("super_text"), std::move(arguments));
  }
  if (may_be_rounded_to_fit(value->return_type, type)) value->alias = kCastByUser;
  return duckdb::BoundCastExpression::AddCastToType(context, std::move(value), type, is_lax);
}

bool may_be_rounded_to_fit(const LogicalType& from, const LogicalType& to) {
  using duckdb::DecimalType;
  return from.id() == LogicalTypeId::DECIMAL && to.id() == LogicalTypeId::DECIMAL &&
         DecimalType::GetWidth(to) == DecimalType::MaxWidth() &&
         DecimalType::GetScale(to) < DecimalType::GetScale(from);
}

ExpressionPtr bound_call(ClientContext& context, const std::string& function, Expressions arguments) {
  const duckdb::optional_idx location = arguments.empty() ? duckdb::optional_idx() : arguments[0]->query_location;
  const bool is_operator = !duckdb::StringUtil::CharacterIsAlpha(function.front());
  duckdb::ErrorData error;
  ExpressionPtr call = duckdb::FunctionBinder(context).BindScalarFunction(DEFAULT_SCHEMA, function,
                                                                          std::move(arguments), error, is_operator);
  if (call) return call;
  error.AddQueryLocation(location);
  error.Throw();
}

void Call::need_type(std::size_t index) const {
  if (is(index, LogicalTypeId::UNKNOWN) || is(index, LogicalTypeId::INVALID)) {
    throw duckdb::ParameterNotResolvedException();
  }
}

void Call::convert(std::size_t index, const LogicalType& type) { arguments_[index] = take(index, type); }

ExpressionPtr Call::take(std::size_t index, const LogicalType& type) { return cast(take(index), type); }

void Call::insert(std::size_t index, duckdb::Value value) {
  arguments_.insert(arguments_.begin() + static_cast<std::ptrdiff_t>(index), bound_constant(std::move(value)));
}

void Call::complete(std::size_t first, std::initializer_list<duckdb::Value> defaults) {
  for (const duckdb::Value& value : defaults | std::views::drop(size() - first)) insert(size(), value);
}

std::optional<duckdb::Value> Call::constant(std::size_t index) const {
  duckdb::Value value;
  const Expression& argument = *arguments_[index];
  if (!argument.IsFoldable() || !duckdb::ExpressionExecutor::TryEvaluateScalar(context_, argument, value)) return {};
  return value;
}

std::optional<duckdb::Value> Call::quoted(std::size_t index) const {
  const Expression& argument = *arguments_[index];
  if (argument.type != ExpressionType::VALUE_CONSTANT || !is(index, LogicalTypeId::VARCHAR)) return std::nullopt;
  return argument.Cast<duckdb::BoundConstantExpression>().value;
}

void Call::read_as_decimal(std::size_t index) {
  const std::optional<duckdb::Value> text = constant(index);
  if (!text) return;
  const std::string number = text->IsNull() ? "0" : text->ToString();
  if (number.find_first_of("eE") != std::string::npos) return convert(index, LogicalType::DOUBLE);
  const int precision = std::clamp<int>(std::ssize(number), 1, duckdb::Decimal::MAX_WIDTH_DECIMAL);
  const int scale = number.contains('.') ? static_cast<int>(number.size() - number.find('.') - 1) : 0;
  convert(index, LogicalType::DECIMAL(precision, std::min(scale, precision)));
}

void Call::read_super_as_number(std::size_t index) {
  if (is(index, LogicalTypeId::VARIANT)) arguments_[index] = apply(function_of("super_number"), take(index));
}

std::optional<std::string> Call::constant_text(std::size_t index) {
  convert(index, LogicalType::VARCHAR);
  if (arguments_[index]->HasParameter()) throw duckdb::ParameterNotResolvedException();
  const std::optional<duckdb::Value> value = constant(index);
  if (!value) throw duckdb::BinderException("argument %d of %s must be a constant", index + 1, std::string(name_));
  return value->IsNull() ? std::nullopt : std::optional(value->ToString());
}

ExpressionPtr Call::compute(const LogicalType& result, duckdb::scalar_function_t callback,
                            duckdb::init_local_state_t make_state) {
  duckdb::vector<LogicalType> types;
  for (const ExpressionPtr& argument : arguments_) types.push_back(argument->return_type);
  duckdb::ScalarFunction function(function_of(name_), std::move(types), result, std::move(callback));
  function.SetInitStateCallback(make_state);
  // Keeps the optimizer from running it on rows that a filter before it would have removed.
  function.SetFallible();
  return make_uniq<duckdb::BoundFunctionExpression>(result, std::move(function), std::move(arguments_), nullptr);
}

void Call::refuse(std::string_view hint) const {
  const std::string types =
      join(arguments_, ", ", [](const ExpressionPtr& argument) { return argument->return_type.ToString(); });
  std::string message = std::format("function {}({}) does not exist", name_, duckdb::StringUtil::Lower(types));
  if (!hint.empty()) message += std::format("\n{}", hint);
  throw duckdb::Exception({{"error_subtype", "NO_MATCHING_FUNCTION"}}, duckdb::ExceptionType::BINDER, message);
}

}  // namespace frazil::engine::dialect
