#include "sql/run/column_facts.h"

#include <format>

#include "base/text.h"
#include "sql/syntax/spelling.h"

namespace frazil::sql {
namespace {

using iceberg::TypeId;

struct TypeFacts {
  std::string data_type;
  std::string pg_type;
  std::optional<int> precision;  // of integers and floats, in bits
  std::optional<int> scale;
};

TypeFacts type_facts(const iceberg::Type& type) {
  // clang-format off
  switch (type.id) {
    case TypeId::Boolean:     return {"boolean", "bool"};
    case TypeId::Int:         return {"integer", "int4", 32, 0};
    case TypeId::Long:        return {"bigint", "int8", 64, 0};
    case TypeId::Float:       return {"real", "float4", 24};
    case TypeId::Double:      return {"double precision", "float8", 53};
    case TypeId::Decimal:     return {"numeric", "numeric", type.precision, type.scale};
    case TypeId::Date:        return {"date", "date"};
    case TypeId::Time:        return {"time without time zone", "time"};
    case TypeId::Timestamp:   return {"timestamp without time zone", "timestamp"};
    case TypeId::Timestamptz: return {"timestamp with time zone", "timestamptz"};
    case TypeId::String:      return {"character varying", "varchar"};
    case TypeId::Uuid:        return {"uuid", "uuid"};
    case TypeId::Fixed:
    case TypeId::Binary:      return {"binary varying", "bytea"};
    case TypeId::Variant:     return {"super", "json"};
    default:                  return {spell_type(type), type.is_nested() ? "json" : "varchar"};
  }
  // clang-format on
}

std::string glue_type(const iceberg::Type& type) {
  std::vector<std::string> members;
  for (const iceberg::Field& member : type.fields) {
    members.push_back((type.id == TypeId::Struct ? member.name + ":" : "") + glue_type(member.type));
  }
  // clang-format off
  switch (type.id) {
    case TypeId::Long:        return "bigint";
    case TypeId::Decimal:     return std::format("decimal({},{})", type.precision, type.scale);
    case TypeId::Timestamptz: return "timestamp";
    case TypeId::Fixed:       return "binary";
    case TypeId::Struct:      return "struct<" + join(members, ",") + ">";
    case TypeId::List:        return "array<" + join(members, ",") + ">";
    case TypeId::Map:         return "map<" + join(members, ",") + ">";
    default:                  return iceberg::to_string(type);
  }
  // clang-format on
}

}  // namespace

engine::ColumnFacts facts_of(const iceberg::Field& column) {
  TypeFacts type = type_facts(column.type);
  engine::ColumnFacts facts{.name = column.name,
                            .is_nullable = !column.required,
                            .data_type = std::move(type.data_type),
                            .external_type = glue_type(column.type),
                            .pg_type = std::move(type.pg_type),
                            .precision = type.precision,
                            .scale = type.scale};
  if (!iceberg::is_null(column.write_default)) facts.default_sql = spell_value(column.type, column.write_default);
  if (!column.doc.empty()) facts.remarks = column.doc;
  return facts;
}

}  // namespace frazil::sql
