#include "engine/dialect/super_value.h"

#include <duckdb/function/scalar/variant_utils.hpp>

#include "engine/hugeint.h"

namespace frazil::engine::dialect {
namespace {

duckdb::Value value_in(const Super& value) {
  return duckdb::VariantUtils::ConvertVariantToValue(value.values, value.row, value.index);
}

template <typename T>
T stored_in(const Super& value) {
  const auto* bytes = duckdb::const_data_ptr_cast(value.values.GetData(value.row).GetData());
  return duckdb::Load<T>(bytes + value.values.GetByteOffset(value.row, value.index));
}

SuperNumber whole_number(Int128 value) {
  const auto nearest = static_cast<double>(value);
  return {nearest, static_cast<std::int64_t>(value - static_cast<Int128>(nearest))};
}

}  // namespace

SuperKind kind_of(const Super& value) {
  using enum duckdb::VariantLogicalType;
  const duckdb::VariantLogicalType type = value.type();
  if (type == VARIANT_NULL) return SuperKind::Null;
  if (type == BOOL_TRUE || type == BOOL_FALSE) return SuperKind::Boolean;
  if (type >= INT8 && type <= DECIMAL) return SuperKind::Number;
  if (type == ARRAY) return SuperKind::Array;
  return type == OBJECT ? SuperKind::Object : SuperKind::String;
}

SuperNumber number_in(const Super& value) {
  using enum duckdb::VariantLogicalType;
  // clang-format off
  switch (value.type()) {
    case INT8:   return whole_number(stored_in<std::int8_t>(value));
    case INT16:  return whole_number(stored_in<std::int16_t>(value));
    case INT32:  return whole_number(stored_in<std::int32_t>(value));
    case INT64:  return whole_number(stored_in<std::int64_t>(value));
    case UINT64: return whole_number(stored_in<std::uint64_t>(value));
    case DOUBLE: return {stored_in<double>(value)};
    default:     break;
  }
  // clang-format on
  const duckdb::Value other = value_in(value);
  const auto nearest = other.GetValue<double>();
  const bool is_long = std::abs(nearest) >= 0x1p53 && std::abs(nearest) < 0x1p100;
  if (!is_long) return {nearest};
  const auto whole = other.DefaultCastAs(LogicalType::HUGEINT).GetValue<duckdb::hugeint_t>();
  return whole_number(from_hugeint(whole));
}

std::string text_in(const Super& value) {
  if (value.type() != duckdb::VariantLogicalType::VARCHAR) return value_in(value).ToString();
  return duckdb::VariantUtils::DecodeStringData(value.values, value.row, value.index).GetString();
}

}  // namespace frazil::engine::dialect
