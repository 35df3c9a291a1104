// Super values: navigation, casts, and the functions that make and inspect them.

#include <duckdb/function/scalar/variant_utils.hpp>

#include "engine/copy/json_cells.h"
#include "engine/copy/variant_cells.h"
#include "engine/dialect/bound_forms.h"
#include "engine/dialect/super_value.h"
#include "engine/duck_json.h"

namespace frazil::engine::dialect {
namespace {

template <typename Kernel>
ExpressionPtr run_on_super(Call& call, Kernel kernel) {
  call.convert(0, LogicalType::VARIANT());
  return run_kernel(call, kernel);
}

std::optional<double> super_number(Super value) {
  if (kind_of(value) != SuperKind::Number) return std::nullopt;
  const SuperNumber number = number_in(value);
  if (number.rest == 0) return number.nearest;
  throw Error(ErrorKind::OutOfRange, std::format("the super value {} is too long for a float", text_in(value)),
              "Cast it to bigint or decimal.");
}

std::optional<std::string> super_text(Super value) {
  return kind_of(value) < SuperKind::Array ? std::optional(text_in(value)) : std::nullopt;
}

// The argument is a cast that the user wrote.
ExpressionPtr resolve_lax_cast(Call& call) {
  if (call[0]->type != ExpressionType::OPERATOR_CAST) return call.take(0);
  auto& cast = call[0]->Cast<duckdb::BoundCastExpression>();
  if (may_be_rounded_to_fit(cast.child->return_type, cast.return_type)) cast.child->alias = kCastByUser;
  // DuckDB may work out a TRY_CAST while it binds, and keep the null.
  if (cast.try_cast) read_moment_as_redshift(call.context(), cast);
  if (cast.child->return_type.id() != LogicalTypeId::VARIANT || cast.return_type.IsNested()) return call.take(0);
  return call.cast(std::move(cast.child), cast.return_type);
}

// A list of a super array's elements. DuckDB's cast gives up on all rows if one holds no array.
void list_elements(DataChunk& input, duckdb::ExpressionState& /*state*/, Vector& result) {
  const Argument values(input.data[0], input.size());
  duckdb::SelectionVector arrays(input.size());
  duckdb::SelectionVector places(input.size());
  idx_t count = 0;
  const auto is_array = [&](idx_t row) {
    return values.has(row) && kind_of(values.get<Super>(row)) == SuperKind::Array;
  };
  for (idx_t row = 0; row < input.size(); ++row) {
    places.set_index(row, is_array(row) ? count : 0);
    if (is_array(row)) arrays.set_index(count++, row);
  }
  if (count == 0) return result.Reference(duckdb::Value(result.GetType()));
  Vector chosen(input.data[0], arrays, count);
  chosen.Flatten(count);
  Vector lists(result.GetType(), count);
  duckdb::VectorOperations::DefaultCast(chosen, lists, count);
  duckdb::VectorOperations::Copy(lists, result, places, input.size(), 0, 0);
  for (idx_t row = 0; row < input.size(); ++row) {
    if (!is_array(row)) duckdb::FlatVector::SetNull(result, row, true);
  }
  if (input.AllConstant()) result.SetVectorType(duckdb::VectorType::CONSTANT_VECTOR);
}

// The list that `FROM t, t.items x` goes through.
ExpressionPtr resolve_elements(Call& call) {
  call.need_type(0);
  if (call.is(0, LogicalTypeId::VARIANT))
    return call.compute(LogicalType::LIST(LogicalType::VARIANT()), list_elements, nullptr);
  if (call.is(0, LogicalTypeId::MAP)) return call.forward("map_entries");
  if (call.is(0, LogicalTypeId::LIST) || call.is(0, LogicalTypeId::ARRAY) || call.is(0, LogicalTypeId::SQLNULL))
    return call.take(0);
  throw duckdb::BinderException("a value of type %s is not an array, a map or a super value", call.type(0).ToString());
}

// DuckDB counts from 1, and from the end if the number is negative.
std::optional<std::int64_t> count_from_one(std::int64_t index) {
  return index < 0 || index >= INT32_MAX ? std::nullopt : std::optional(index + 1);
}

ExpressionPtr resolve_subscript(Call& call) {
  call.need_type(0);
  if (call.is(0, LogicalTypeId::MAP)) return call.forward("map_extract_value");
  if (call.type(0).IsJSONType()) return call.forward("json_extract");
  if (call.is(1, LogicalTypeId::VARCHAR) && call.is(0, LogicalTypeId::STRUCT)) return call.forward("struct_extract");
  if (call.is(1, LogicalTypeId::VARCHAR) && call.is(0, LogicalTypeId::VARIANT)) return call.forward("variant_extract");
  call[1] = call.apply(function_of("count_from_one"), call.take(1));
  if (!call.is(0, LogicalTypeId::VARIANT)) return call.forward("array_extract");
  // DuckDB's variant_extract keeps only the low byte of an item's place, and so finds the wrong one in a long array.
  return call.apply("list_extract", call.apply(function_of("elements"), call.take(0)), call.take(1));
}

ExpressionPtr resolve_subarray(Call& call) {
  const bool is_super = call.is(0, LogicalTypeId::VARIANT);
  call.complete(2, {INT32_MAX});
  // A slice's end depends on its start, which can be taken only once: so the front goes first, and then the rest.
  ExpressionPtr rest = call.apply("list_slice", call.apply(function_of("elements"), call.take(0)),
                                  call.apply(function_of("count_from_one"), call.take(1)), bound_constant(INT32_MAX));
  ExpressionPtr length = call.apply("greatest", call.take(2, LogicalType::BIGINT), bound_constant(0));
  ExpressionPtr part = call.apply("list_slice", std::move(rest), bound_constant(1), std::move(length));
  return is_super ? call.cast(std::move(part), LogicalType::VARIANT()) : std::move(part);
}

ExpressionPtr resolve_array(Call& call) {
  if (call.size() == 0)
    return call.cast(bound_constant(duckdb::Value::LIST(LogicalType::INTEGER, {})), LogicalType::VARIANT());
  for (std::size_t index = 0; index < call.size(); ++index) call.convert(index, LogicalType::VARIANT());
  return call.cast(call.forward("list_value"), LogicalType::VARIANT());
}

ExpressionPtr resolve_array_concat(Call& call) {
  const auto is_super = [&](std::size_t index) { return call.is(index, LogicalTypeId::VARIANT); };
  if (call.size() != 2 || !is_super(0) || !is_super(1)) return call.forward("array_concat");
  const auto elements = [&](std::size_t index) { return call.apply(function_of("elements"), call.take(index)); };
  return call.cast(call.apply("||", elements(0), elements(1)), LogicalType::VARIANT());
}

ExpressionPtr resolve_array_length(Call& call) {
  if (!call.is(0, LogicalTypeId::VARIANT)) return call.cast(call.forward("array_length"), LogicalType::INTEGER);
  return run_kernel(call, [](Super value) {
    if (kind_of(value) != SuperKind::Array) return std::optional<std::int32_t>();
    return std::optional<std::int32_t>(duckdb::VariantUtils::DecodeNestedData(value.values, value.row, 0).child_count);
  });
}

ExpressionPtr resolve_split_to_array(Call& call) {
  call.complete(1, {","});
  ExpressionPtr parts =
      call.apply("string_split", call.take(0, LogicalType::VARCHAR), call.take(1, LogicalType::VARCHAR));
  return call.cast(std::move(parts), LogicalType::VARIANT());
}

// DuckDB's cast from JSON would pass a decimal through a double.
void parse_documents(DataChunk& input, duckdb::ExpressionState& /*state*/, Vector& result) {
  const Argument texts(input.data[0], input.size());
  CellStore store;
  std::vector<Cell> cells(input.size());
  try {
    for (idx_t row = 0; row < input.size(); ++row) {
      if (texts.has(row)) cells[row] = parse_json(texts.get<std::string_view>(row), store);
    }
  } catch (const Error& error) {
    throw_into_duckdb({ErrorKind::InvalidValue, error.message()});
  }
  read_variants(cells, result);
  if (input.AllConstant()) result.SetVectorType(duckdb::VectorType::CONSTANT_VECTOR);
}

ExpressionPtr resolve_json_parse(Call& call) {
  call.convert(0, LogicalType::VARCHAR);
  return call.compute(LogicalType::VARIANT(), parse_documents, nullptr);
}

// As a client would be sent the value.
void serialize_values(DataChunk& input, duckdb::ExpressionState& state, Vector& result) {
  const ColumnValues texts =
      called_by_duckdb([&] { return to_json_values(state.GetContext(), input.data[0], input.size()); });
  for (idx_t row = 0; row < input.size(); ++row) {
    store_result(result, row, texts.nulls[row] ? std::nullopt : std::optional(value_at<std::string>(texts, row)));
  }
  if (input.AllConstant()) result.SetVectorType(duckdb::VectorType::CONSTANT_VECTOR);
}

ExpressionPtr resolve_json_serialize(Call& call) {
  if (!call.type(0).IsNested()) call.convert(0, LogicalType::VARIANT());
  return call.compute(LogicalType::VARCHAR, serialize_values, nullptr);
}

constexpr std::array<std::string_view, 5> kKindNames{"boolean", "number", "string", "array", "object"};

std::string_view json_typeof(Super value) { return kKindNames.at(std::to_underlying(kind_of(value))); }

// False for null too.
template <SuperKind... Kinds>
ExpressionPtr resolve_is_kind(Call& call) {
  auto among = make_uniq<duckdb::BoundOperatorExpression>(ExpressionType::COMPARE_IN, LogicalType::BOOLEAN);
  among->children.push_back(call.forward(function_of("json_typeof")));
  (among->children.push_back(bound_constant(std::string(kKindNames[std::to_underlying(Kinds)]))), ...);
  return make_uniq<duckdb::BoundComparisonExpression>(ExpressionType::COMPARE_NOT_DISTINCT_FROM, std::move(among),
                                                      bound_constant(duckdb::Value::BOOLEAN(true)));
}

constexpr auto kSuperRules = std::to_array<Rule>({
    {"lax_cast", 1, 1, resolve_lax_cast},
    {"super_number", 1, 1, [](Call& call) { return run_on_super(call, super_number); }},
    {"super_text", 1, 1, [](Call& call) { return run_on_super(call, super_text); }},
    {"elements", 1, 1, resolve_elements},
    {"count_from_one", 1, 1, kernel_rule<count_from_one>},
    {"subscript", 2, 2, resolve_subscript},
    {"subarray", 2, 3, resolve_subarray},
    {"array", 0, kAnyNumber, resolve_array},
    {"array_concat", 1, kAnyNumber, resolve_array_concat},
    {"get_array_length", 1, 1, resolve_array_length},
    {"split_to_array", 1, 2, resolve_split_to_array},
    {"json_parse", 1, 1, resolve_json_parse},
    {"json_serialize", 1, 1, resolve_json_serialize},
    {"json_typeof", 1, 1, [](Call& call) { return run_on_super(call, json_typeof); }},
    {"is_array", 1, 1, resolve_is_kind<SuperKind::Array>},
    {"is_object", 1, 1, resolve_is_kind<SuperKind::Object>},
    {"is_boolean", 1, 1, resolve_is_kind<SuperKind::Boolean>},
    {"is_varchar", 1, 1, resolve_is_kind<SuperKind::String>},
    {"is_scalar", 1, 1, resolve_is_kind<SuperKind::Boolean, SuperKind::Number, SuperKind::String>},
});

}  // namespace

std::span<const Rule> super_rules() { return kSuperRules; }

}  // namespace frazil::engine::dialect
