#include "engine/types.h"

#include <duckdb/common/types/decimal.hpp>

#include "base/error.h"
#include "engine/hugeint.h"

namespace frazil::engine {
namespace {

using iceberg::TypeId;

duckdb::Value to_duck_decimal(const iceberg::Type& type, iceberg::Int128 unscaled) {
  const auto width = static_cast<std::uint8_t>(type.precision);
  const auto scale = static_cast<std::uint8_t>(type.scale);
  if (width > duckdb::Decimal::MAX_WIDTH_INT64) return duckdb::Value::DECIMAL(to_hugeint(unscaled), width, scale);
  return duckdb::Value::DECIMAL(static_cast<std::int64_t>(unscaled), width, scale);
}

iceberg::Field required(iceberg::Field field) {
  field.required = true;
  return field;
}

iceberg::Type to_iceberg_struct(const LogicalType& type) {
  if (duckdb::StructType::IsUnnamed(type)) {
    throw Error(ErrorKind::Unsupported, "the members of a struct need names", "Write it as {'name': value, ...}.");
  }
  iceberg::Type result{.id = TypeId::Struct};
  for (const auto& [name, member] : duckdb::StructType::GetChildTypes(type)) {
    result.fields.push_back(to_field(name, member));
  }
  return result;
}

iceberg::Type to_iceberg_type(const LogicalType& type) {
  using enum LogicalTypeId;
  // clang-format off
  switch (type.id()) {
    case BOOLEAN:       return {TypeId::Boolean};
    case TINYINT:
    case SMALLINT:
    case UTINYINT:
    case USMALLINT:
    case INTEGER:       return {TypeId::Int};
    case UINTEGER:
    case HUGEINT:       // a sum of integers, which is a bigint in Redshift
    case BIGINT:        return {TypeId::Long};
    case UBIGINT:       return {.id = TypeId::Decimal, .precision = 20};
    case FLOAT:         return {TypeId::Float};
    case DOUBLE:        return {TypeId::Double};
    case DECIMAL:       return {TypeId::Decimal, duckdb::DecimalType::GetWidth(type), duckdb::DecimalType::GetScale(type)};
    case DATE:          return {TypeId::Date};
    case TIME:          return {TypeId::Time};
    case TIMESTAMP_SEC:
    case TIMESTAMP_MS:
    case TIMESTAMP:     return {TypeId::Timestamp};
    case TIMESTAMP_NS:  return {TypeId::TimestampNs};
    case TIMESTAMP_TZ:  return {TypeId::Timestamptz};
    case SQLNULL:
    case ENUM:
    case VARCHAR:       return {TypeId::String};
    case UUID:          return {TypeId::Uuid};
    case BLOB:          return {TypeId::Binary};
    case VARIANT:       return {TypeId::Variant};
    case STRUCT:        return to_iceberg_struct(type);
    case LIST:          return {.id = TypeId::List, .fields = {to_field("element", duckdb::ListType::GetChildType(type))}};
    case ARRAY:         return {.id = TypeId::List, .fields = {to_field("element", duckdb::ArrayType::GetChildType(type))}};
    case MAP:           return {.id = TypeId::Map, .fields = {required(to_field("key", duckdb::MapType::KeyType(type))),
                                                              to_field("value", duckdb::MapType::ValueType(type))}};
    default:
      throw Error(ErrorKind::Unsupported, std::format("Iceberg has no type for {}", type.ToString()),
                  "Cast it to a type that a table can hold.");
  }
  // clang-format on
}

LogicalType to_duck_struct(const iceberg::Type& type) {
  duckdb::child_list_t<LogicalType> members;
  for (const auto& field : type.fields) members.emplace_back(field.name, to_duck_type(field.type));
  return LogicalType::STRUCT(std::move(members));
}

}  // namespace

LogicalType to_duck_type(const iceberg::Type& type) {
  // clang-format off
  switch (type.id) {
    case TypeId::Boolean:       return LogicalType::BOOLEAN;
    case TypeId::Int:           return LogicalType::INTEGER;
    case TypeId::Long:          return LogicalType::BIGINT;
    case TypeId::Float:         return LogicalType::FLOAT;
    case TypeId::Double:        return LogicalType::DOUBLE;
    case TypeId::Decimal:       return LogicalType::DECIMAL(type.precision, type.scale);
    case TypeId::Date:          return LogicalType::DATE;
    case TypeId::Time:          return LogicalType::TIME;
    case TypeId::Timestamp:     return LogicalType::TIMESTAMP;
    case TypeId::TimestampNs:   return LogicalType::TIMESTAMP_NS;
    case TypeId::Timestamptz:
    case TypeId::TimestamptzNs: return LogicalType::TIMESTAMP_TZ;
    case TypeId::String:        return LogicalType::VARCHAR;
    case TypeId::Uuid:          return LogicalType::UUID;
    case TypeId::Fixed:
    case TypeId::Binary:
    case TypeId::Geometry:
    case TypeId::Geography:     return LogicalType::BLOB;
    case TypeId::Variant:       return LogicalType::VARIANT();
    case TypeId::Unknown:       return LogicalType::SQLNULL;
    case TypeId::Struct:        return to_duck_struct(type);
    case TypeId::List:          return LogicalType::LIST(to_duck_type(type.fields[0].type));
    case TypeId::Map:           return LogicalType::MAP(to_duck_type(type.fields[0].type), to_duck_type(type.fields[1].type));
  }
  // clang-format on
  std::unreachable();
}

const iceberg::Type* find_inexact(const iceberg::Type& type) {
  if (type.id == TypeId::TimestamptzNs || type.id == TypeId::Geometry || type.id == TypeId::Geography) return &type;
  for (const auto& field : type.fields) {
    if (const auto* inexact = find_inexact(field.type)) return inexact;
  }
  return nullptr;
}

iceberg::Field to_field(const std::string& name, const LogicalType& type) {
  try {
    return {.name = name, .type = to_iceberg_type(type)};
  } catch (const Error& error) {
    throw error.in(std::format("column \"{}\"", name));
  }
}

iceberg::Field to_nearest_field(const std::string& name, const LogicalType& type) {
  try {
    return to_field(name, type);
  } catch (const Error&) {
    return {.name = name, .type = {TypeId::String}};
  }
}

duckdb::Value to_duck_value(const iceberg::Type& type, const iceberg::Value& value) {
  using duckdb::Value;
  if (iceberg::is_null(value)) return Value(to_duck_type(type));
  const auto integer = [&] { return std::get<std::int64_t>(value); };
  const auto bytes = [&]() -> const std::string& { return std::get<std::string>(value); };
  // clang-format off
  switch (type.id) {
    case TypeId::Boolean:     return Value::BOOLEAN(std::get<bool>(value));
    case TypeId::Int:         return Value::INTEGER(static_cast<std::int32_t>(integer()));
    case TypeId::Long:        return Value::BIGINT(integer());
    case TypeId::Float:       return Value::FLOAT(static_cast<float>(std::get<double>(value)));
    case TypeId::Double:      return Value::DOUBLE(std::get<double>(value));
    case TypeId::Decimal:     return to_duck_decimal(type, std::get<iceberg::Int128>(value));
    case TypeId::Date:        return Value::DATE(duckdb::date_t(static_cast<std::int32_t>(integer())));
    case TypeId::Time:        return Value::TIME(duckdb::dtime_t(integer()));
    case TypeId::Timestamp:   return Value::TIMESTAMP(duckdb::timestamp_t(integer()));
    case TypeId::TimestampNs: return Value::TIMESTAMPNS(duckdb::timestamp_ns_t(integer()));
    case TypeId::Timestamptz: return Value::TIMESTAMPTZ(duckdb::timestamp_tz_t(integer()));
    case TypeId::String:      return {bytes()};
    case TypeId::Uuid:        return Value::BLOB_RAW(bytes()).DefaultCastAs(LogicalType::UUID);
    case TypeId::Fixed:
    case TypeId::Binary:      return Value::BLOB_RAW(bytes());
    default:                  return Value(to_duck_type(type));  // no statement gets to see values of these
  }
  // clang-format on
}

iceberg::Value from_duck_value(const duckdb::Value& value) {
  if (value.IsNull()) return {};
  using enum LogicalTypeId;
  // clang-format off
  switch (value.type().id()) {
    case BOOLEAN: return duckdb::BooleanValue::Get(value);
    case FLOAT:   return double{duckdb::FloatValue::Get(value)};
    case DOUBLE:  return duckdb::DoubleValue::Get(value);
    case DECIMAL: return from_hugeint(duckdb::IntegralValue::Get(value));
    case UUID:    return duckdb::StringValue::Get(value.DefaultCastAs(LogicalType::BLOB));
    case VARCHAR:
    case BLOB:    return duckdb::StringValue::Get(value);
    default:      return static_cast<std::int64_t>(from_hugeint(duckdb::IntegralValue::Get(value)));
  }
  // clang-format on
}

}  // namespace frazil::engine
