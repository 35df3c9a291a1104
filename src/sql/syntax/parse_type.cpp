#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "sql/syntax/grammar.h"

namespace frazil::sql {
namespace {

using iceberg::Field;
using iceberg::Type;
using iceberg::TypeId;

struct Spelling {
  std::string_view words;
  TypeId id;
};

// A spelling comes before any that it starts with.
constexpr auto kSpellings = std::to_array<Spelling>({
    {"boolean", TypeId::Boolean},
    {"bool", TypeId::Boolean},
    {"smallint", TypeId::Int},
    {"tinyint", TypeId::Int},
    {"int2", TypeId::Int},
    {"int", TypeId::Int},
    {"integer", TypeId::Int},
    {"int4", TypeId::Int},
    {"bigint", TypeId::Long},
    {"int8", TypeId::Long},
    {"long", TypeId::Long},
    {"real", TypeId::Float},
    {"float4", TypeId::Float},
    {"double precision", TypeId::Double},
    {"double", TypeId::Double},
    {"float8", TypeId::Double},
    {"date", TypeId::Date},
    {"datetime", TypeId::Timestamp},
    {"timestamp_ns", TypeId::TimestampNs},
    {"uuid", TypeId::Uuid},
    {"variant", TypeId::Variant},
    {"super", TypeId::Variant},
    {"national character varying", TypeId::String},
    {"national character", TypeId::String},
    {"character varying", TypeId::String},
    {"character", TypeId::String},
    {"char varying", TypeId::String},
    {"char", TypeId::String},
    {"nchar varying", TypeId::String},
    {"nchar", TypeId::String},
    {"varchar", TypeId::String},
    {"nvarchar", TypeId::String},
    {"bpchar", TypeId::String},
    {"text", TypeId::String},
    {"string", TypeId::String},
    {"binary varying", TypeId::Binary},
    {"binary", TypeId::Binary},
    {"varbyte", TypeId::Binary},
    {"varbinary", TypeId::Binary},
    {"bytea", TypeId::Binary},
    {"blob", TypeId::Binary},
});

constexpr int kBareDecimalPrecision = 18;
constexpr int kRealBits = 24;
constexpr int kDoubleBits = 53;
constexpr int kMicrosecondDigits = 6;
constexpr int kMaxLength = 1 << 30;

Type parse_type(Cursor& in, int depth);

int parse_bounded(Cursor& in, std::string_view what, int lowest, int highest) {
  const Cursor start = in;
  const int value = in.integer();
  if (value < lowest || value > highest) {
    throw start.error(ErrorKind::InvalidArgument,
                      std::format("{} {} must be between {} and {}", what, value, lowest, highest));
  }
  return value;
}

// A number in parentheses, which is `highest` if it is left out.
int parse_modifier(Cursor& in, std::string_view what, int lowest, int highest) {
  if (!in.accept("(")) return highest;
  const int value = parse_bounded(in, what, lowest, highest);
  in.expect(")");
  return value;
}

Type parse_decimal(Cursor& in) {
  Type type{.id = TypeId::Decimal, .precision = kBareDecimalPrecision};
  if (!in.accept("(")) return type;
  type.precision = parse_bounded(in, "decimal precision", 1, iceberg::kMaxDecimalPrecision);
  if (in.accept(",")) type.scale = parse_bounded(in, "decimal scale", 0, type.precision);
  in.expect(")");
  return type;
}

Type parse_time(Cursor& in) {
  const Cursor start = in;
  const std::string& word = in.next().value;
  parse_modifier(in, word + " precision", 0, kMicrosecondDigits);
  const bool zoned = word.ends_with("tz") || (!in.accept("without time zone") && in.accept("with time zone"));
  if (word.starts_with("timestamp")) return {.id = zoned ? TypeId::Timestamptz : TypeId::Timestamp};
  if (zoned) throw start.unsupported("type timetz", "Iceberg has no time with a zone. Use time or timestamptz.");
  return {.id = TypeId::Time};
}

Type parse_struct(Cursor& in, int depth) {
  Type type{.id = TypeId::Struct};
  type.fields = in.list([depth](Cursor& member) {
    Field field{.name = member.name(), .type = parse_type(member, depth + 1)};
    field.required = member.accept("not null");
    return field;
  });
  in.expect(")");
  return type;
}

Type parse_map(Cursor& in, int depth) {
  Type type{.id = TypeId::Map};
  type.fields.push_back({.name = "key", .type = parse_type(in, depth + 1), .required = true});
  in.expect(",");
  type.fields.push_back({.name = "value", .type = parse_type(in, depth + 1), .required = in.accept("not null")});
  in.expect(")");
  return type;
}

Error unknown_type(const Cursor& in) {
  if (!in.peek().is_name()) return in.unexpected("a type");
  if (in.peek().is_any({"timestamptz_ns", "geometry", "geography", "unknown", "interval", "hllsketch", "json"})) {
    return in.unsupported("type " + in.peek().value);
  }
  return in.error(ErrorKind::UndefinedObject, "type \"" + in.peek().value + "\" does not exist",
                  "Nested types are written struct(a int), int[] and map(varchar, int).");
}

Type parse_element_type(Cursor& in, int depth) {
  if (in.accept("struct (")) return parse_struct(in, depth);
  if (in.accept("map (")) return parse_map(in, depth);
  if (in.accept_any({"decimal", "numeric", "dec"})) return parse_decimal(in);
  if (in.peek().is_any({"time", "timetz", "timestamp", "timestamptz"})) return parse_time(in);
  if (in.accept("float")) {
    return {.id = parse_modifier(in, "float precision", 1, kDoubleBits) <= kRealBits ? TypeId::Float : TypeId::Double};
  }
  if (in.at("fixed (") && in.accept("fixed")) {
    return {.id = TypeId::Fixed, .length = parse_modifier(in, "length", 1, kMaxLength)};
  }
  for (const auto& [words, id] : kSpellings) {
    if (!in.accept(words)) continue;
    const bool has_length = id == TypeId::String || id == TypeId::Binary;
    if (has_length && !in.accept("( max )")) parse_modifier(in, "length", 1, kMaxLength);
    return {.id = id};
  }
  throw unknown_type(in);
}

int height(const Type& type) {
  int tallest = 0;
  for (const Field& field : type.fields) tallest = std::max(tallest, 1 + height(field.type));
  return tallest;
}

void limit_nesting(const Cursor& in, int depth) {
  if (depth > kMaxNesting) {
    throw in.error(ErrorKind::LimitExceeded, std::format("the type is nested more than {} deep", kMaxNesting));
  }
}

Type parse_type(Cursor& in, int depth) {
  limit_nesting(in, depth);
  Type type = parse_element_type(in, depth);
  while (in.at("[") || in.at("not null [")) {
    const bool required = in.accept("not null");
    in.expect("[");
    in.expect("]");
    Type list{.id = TypeId::List};
    list.fields.push_back({.name = "element", .type = std::move(type), .required = required});
    type = std::move(list);
    limit_nesting(in, depth + height(type));
  }
  return type;
}

}  // namespace

iceberg::Type parse_column_type(Cursor& in) { return parse_type(in, 0); }

}  // namespace frazil::sql
