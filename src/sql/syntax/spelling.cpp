#include "sql/syntax/spelling.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "base/text.h"
#include "iceberg/value_text.h"

namespace frazil::sql {
namespace {

using iceberg::Field;
using iceberg::TypeId;

// The words that PostgreSQL or Frazil would take for something other than a name, each between spaces.
constexpr std::string_view kReserved =
    " all and any array as asc both case cast check collate column constraint create default desc distinct do else end"
    " except false for foreign from grant group having if in intersect into is join leading like limit not null offset"
    " on only or order primary references returning select some table then to trailing true union unique user using"
    " when where window with ";

std::string spell_field_type(const Field& field) {
  return spell_type(field.type) + (field.required ? " NOT NULL" : "");
}

std::string spell_member(const Field& field) { return spell_name(field.name) + " " + spell_field_type(field); }

std::string spell_column(const Field& field) {
  std::string sql = spell_member(field);
  if (!iceberg::is_null(field.write_default)) sql += " DEFAULT " + spell_value(field.type, field.write_default);
  if (!field.doc.empty()) sql += " COMMENT " + quote_literal(field.doc);
  return sql;
}

std::string spell_partition_term(const table::PartitionTerm& term) {
  using Kind = iceberg::Transform::Kind;
  std::string column = spell_name(term.column);
  switch (term.transform.kind) {
    case Kind::Identity:
      return column;
    case Kind::Bucket:
      return std::format("bucket({}, {})", term.transform.argument, column);
    case Kind::Truncate:
      return std::format("truncate({}, {})", term.transform.argument, column);
    default:
      return std::format("{}({})", iceberg::to_string(term.transform), column);
  }
}

std::string spell_properties(const iceberg::Properties& properties) {
  const auto spell = [](const auto& entry) { return quote_literal(entry.first) + "=" + quote_literal(entry.second); };
  return properties.empty() ? "" : "\nTABLE PROPERTIES (" + join(properties, ", ", spell) + ")";
}

std::string spell_table_name(const catalog::TableName& name) {
  return (name.database == catalog::kMainDatabase ? "" : spell_name(name.database) + ".") + spell_name(name.schema) +
         "." + spell_name(name.table);
}

}  // namespace

std::string spell_name(const std::string& name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; };
  const bool plain = !name.empty() && is_letter(name.front()) &&
                     std::ranges::all_of(name, [&](char c) { return is_letter(c) || is_digit(c); });
  return plain && !kReserved.contains(" " + name + " ") ? name : quote_name(name);
}

std::string spell_type(const iceberg::Type& type) {
  switch (type.id) {
    case TypeId::Long:
      return "bigint";
    case TypeId::Float:
      return "real";
    case TypeId::Double:
      return "double precision";
    case TypeId::Decimal:
      return std::format("decimal({},{})", type.precision, type.scale);
    case TypeId::String:
      return "varchar";
    case TypeId::Fixed:
      return std::format("fixed({})", type.length);
    case TypeId::Struct:
      return "struct(" + join(type.fields, ", ", spell_member) + ")";
    case TypeId::List:
      return spell_field_type(type.fields.at(0)) + "[]";
    case TypeId::Map:
      return "map(" + spell_type(type.fields.at(0).type) + ", " + spell_field_type(type.fields.at(1)) + ")";
    default:
      return iceberg::to_string(type);
  }
}

std::string spell_value(const iceberg::Type& type, const iceberg::Value& value) {
  std::string text = iceberg::to_text(type, value);
  // ISO 8601 puts it before a year past 9999, and SQL does not.
  if (type.id != TypeId::String && text.starts_with('+')) text.erase(0, 1);
  switch (type.id) {
    case TypeId::Boolean:
    case TypeId::Int:
    case TypeId::Long:
    case TypeId::Decimal:
      return text;
    case TypeId::Float:
    case TypeId::Double:
      return std::isfinite(std::get<double>(value)) ? text : quote_literal(text);
    case TypeId::Binary:
    case TypeId::Fixed:
      return "X" + quote_literal(text);
    default:
      return quote_literal(text);
  }
}

std::string spell_create_table(const table::TableDefinition& definition) {
  std::string sql = std::format("CREATE TABLE {} (\n  {}\n)\nUSING ICEBERG", spell_table_name(definition.name),
                                join(definition.columns, ",\n  ", spell_column));
  if (!definition.location.empty()) sql += "\nLOCATION " + quote_literal(definition.location);
  if (!definition.partitioning.empty()) {
    sql += "\nPARTITIONED BY (" + join(definition.partitioning, ", ", spell_partition_term) + ")";
  }
  return sql + spell_properties(definition.properties) + ";";
}

std::string spell_create_stream(const stream::NewStream& stream) {
  std::string sql = std::format("CREATE STREAMING TABLE {}\nJSON SCHEMA {}", spell_table_name(stream.name),
                                quote_literal(stream.schema));
  if (!stream.source.empty()) sql += "\nFROM " + quote_literal(stream.source);
  sql += "\nPARTITIONED BY (hour(" + spell_name(stream.partition_column) + "))";
  if (!stream.location.empty()) sql += "\nLOCATION " + quote_literal(stream.location);
  sql += spell_properties(stream.properties);
  const auto spell_option = [](const auto& option) { return option.first + " = " + quote_literal(option.second); };
  if (!stream.options.empty()) sql += "\nWITH (" + join(stream.options, ", ", spell_option) + ")";
  return sql + ";";
}

std::string quote_table(const catalog::TableName& name) {
  if (name.schema.empty()) return quote_name(name.table);
  return (name.database.empty() ? "" : quote_name(name.database) + ".") + quote_name(name.schema) + "." +
         quote_name(name.table);
}

std::string select_sql(const catalog::TableName& name, const std::vector<std::string>& columns) {
  return "select " + (columns.empty() ? "*" : join(columns, ", ", quote_name)) + " from " + quote_table(name);
}

}  // namespace frazil::sql
