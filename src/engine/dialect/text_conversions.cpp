// Casts from and to text, whether the user wrote them or the binder added them.

#include <duckdb/common/types/decimal.hpp>
#include <duckdb/function/cast/cast_function_set.hpp>

#include "base/text.h"
#include "engine/dialect/bound_forms.h"
#include "engine/dialect/date_spellings.h"
#include "engine/dialect/kernel.h"
#include "engine/duck_column.h"
#include "engine/system/inventory.h"
#include "engine/text_form.h"

namespace frazil::engine::dialect {
namespace {

bool is_time_of_day(const LogicalType& type) {
  return type.id() == LogicalTypeId::TIME || type.id() == LogicalTypeId::TIME_TZ;
}

// MDY, DMY or YMD.
std::string date_order(ClientContext& context) {
  try {
    const std::string style = Inventory::of(context).directory().settings().at("DateStyle");
    return style.substr(style.size() - 3);
  } catch (const Error&) {
    return "MDY";  // the connection serves no session
  }
}

// The second argument is the order.
template <auto Respell>
ExpressionPtr resolve_iso(Call& call) {
  return run_kernel(call, [respelled = std::string()](std::string_view text, std::string_view order) mutable {
    return is_iso_moment(text) ? text : std::string_view(respelled = Respell(text, order));
  });
}

// What `now`, `today` and their like stand for, or null.
ExpressionPtr named_moment(ClientContext& context, const std::string& word) {
  const std::optional<int> days = days_from_today(word);
  if (!days && !equals_ignoring_case(word, "now")) return nullptr;
  const Call call(context, "now", {});
  ExpressionPtr now = call.apply("now");
  return days ? call.apply("+", call.cast(std::move(now), LogicalType::DATE), bound_constant(*days)) : std::move(now);
}

void respell_literal(ClientContext& context, duckdb::BoundCastExpression& cast) {
  duckdb::Value& literal = cast.child->Cast<duckdb::BoundConstantExpression>().value;
  if (literal.IsNull()) return;
  const std::string& text = duckdb::StringValue::Get(literal);
  if (cast.return_type.id() == LogicalTypeId::INTERVAL) {
    literal = duckdb::Value(as_plain_interval(text));
  } else if (ExpressionPtr moment = named_moment(context, text)) {
    const bool needs_local = cast.return_type.id() != LogicalTypeId::TIMESTAMP_TZ;
    cast.child = lax_cast(context, std::move(moment), needs_local ? LogicalType::TIMESTAMP : LogicalType::TIMESTAMP_TZ);
    duckdb::GetCastFunctionInput input(context);
    cast.bound_cast =
        duckdb::CastFunctionSet::Get(context).GetCastFunction(cast.child->return_type, cast.return_type, input);
  } else if (!is_iso_moment(text)) {
    literal =
        duckdb::Value((is_time_of_day(cast.return_type) ? as_iso_time : as_iso_moment)(text, date_order(context)));
  }
}

void write_floats(DataChunk& input, duckdb::ExpressionState& state, Vector& result) {
  const SqlType type = to_sql_type(input.data[0].GetType());
  const ColumnValues numbers = to_column_values(state.GetContext(), input.data[0], input.size());
  std::string text;
  for (idx_t row = 0; row < input.size(); ++row) {
    text.clear();
    if (!numbers.nulls[row]) append_text(text, type, numbers, row);
    store_result(result, row, numbers.nulls[row] ? std::nullopt : std::optional<std::string_view>(text));
  }
  if (input.AllConstant()) result.SetVectorType(duckdb::VectorType::CONSTANT_VECTOR);
}

ExpressionPtr resolve_float_text(Call& call) {
  if (!call.is(0, LogicalTypeId::FLOAT)) call.convert(0, LogicalType::DOUBLE);
  return call.compute(LogicalType::VARCHAR, write_floats, nullptr);
}

constexpr auto kTextCastRules = std::to_array<Rule>({
    {"iso_moment", 2, 2, resolve_iso<as_iso_moment>},
    {"iso_time", 2, 2, resolve_iso<as_iso_time>},
    {"float_text", 1, 1, resolve_float_text},
});

}  // namespace

std::span<const Rule> text_cast_rules() { return kTextCastRules; }

void read_moment_as_redshift(ClientContext& context, duckdb::BoundCastExpression& cast) {
  const bool is_interval = cast.return_type.id() == LogicalTypeId::INTERVAL;
  if ((!cast.return_type.IsTemporal() && !is_interval) || cast.child->return_type != LogicalType::VARCHAR) return;
  if (cast.child->type == ExpressionType::VALUE_CONSTANT) return respell_literal(context, cast);
  if (is_interval) return;
  const Call call(context, "cast", {});
  cast.child = call.apply(function_of(is_time_of_day(cast.return_type) ? "iso_time" : "iso_moment"),
                          std::move(cast.child), bound_constant(date_order(context)));
}

void write_number_as_redshift(ClientContext& context, ExpressionPtr& cast) {
  if (cast->return_type != LogicalType::VARCHAR) return;
  ExpressionPtr& number = cast->Cast<duckdb::BoundCastExpression>().child;
  const LogicalType type = number->return_type;
  const Call call(context, "cast", {});
  std::string alias = cast->alias;
  if (type.id() == LogicalTypeId::VARIANT) {
    cast = call.cast(std::move(number), LogicalType::VARCHAR);
  } else if (type.IsFloating()) {
    cast = call.apply(function_of("float_text"), std::move(number));
  } else if (type.id() == LogicalTypeId::DECIMAL) {
    // DuckDB writes no zero before the point if the type has no room for one.
    const int scale = duckdb::DecimalType::GetScale(type);
    if (scale != duckdb::DecimalType::GetWidth(type) || scale == duckdb::Decimal::MAX_WIDTH_DECIMAL) return;
    cast = call.cast(call.cast(std::move(number), LogicalType::DECIMAL(scale + 1, scale)), LogicalType::VARCHAR);
  }
  cast->alias = std::move(alias);
}

}  // namespace frazil::engine::dialect
