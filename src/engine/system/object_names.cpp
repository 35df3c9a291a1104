#include "engine/system/object_names.h"

#include <duckdb/parser/keyword_helper.hpp>

#include "base/number_text.h"
#include "base/text.h"
#include "engine/catalog/schema_names.h"
#include "engine/errors.h"
#include "engine/system/pg_types.h"

namespace frazil::engine {
namespace {

using duckdb::Value;

constexpr int kModifierHeader = 4;
constexpr int kPrecisionUnit = 0x10000;

// The tables of PostgreSQL's catalog that a description or a dependency can point into.
constexpr auto kCatalogClasses = std::to_array<std::pair<std::string_view, ObjectId>>({{"pg_type", 1247},
                                                                                       {"pg_attribute", 1249},
                                                                                       {"pg_proc", 1255},
                                                                                       {"pg_class", 1259},
                                                                                       {"pg_database", 1262},
                                                                                       {"pg_constraint", 2606},
                                                                                       {"pg_namespace", 2615},
                                                                                       {"pg_rewrite", 2618},
                                                                                       {"pg_extension", 3079}});

std::string quoted_if_needed(const std::string& name) { return duckdb::KeywordHelper::WriteOptionallyQuoted(name); }

std::string relation_name(Inventory& inventory, ObjectId id) {
  for (const auto& [name, class_id] : kCatalogClasses) {
    if (class_id == id) return std::string(name);
  }
  const Inventory::Relation* relation = inventory.find(id);
  if (relation == nullptr) return std::to_string(id);
  return (relation->is_visible ? "" : quoted_if_needed(relation->listed.schema) + ".") +
         quoted_if_needed(relation->listed.stored.table);
}

std::optional<ObjectId> schema_id(Inventory& inventory, const std::string& name) {
  const std::string wanted = name_from_text(name).name;
  for (const auto& [id, schema] : inventory.names().schemas) {
    if (equals_ignoring_case(schema.name, wanted)) return id;
  }
  return std::nullopt;
}

std::string schema_name(Inventory& inventory, ObjectId id) {
  const auto& schemas = inventory.names().schemas;
  return schemas.contains(id) ? quoted_if_needed(schemas.at(id).name) : std::to_string(id);
}

struct NameType {
  const char* name;
  const char* object;
  ErrorKind missing;
  std::optional<ObjectId> (*to_id)(Inventory&, const std::string&);
  std::string (*to_name)(Inventory&, ObjectId);
};

constexpr auto kNameTypes = std::to_array<NameType>({
    {"regclass", "relation", ErrorKind::UndefinedTable, relation_id, relation_name},
    {"regnamespace", "schema", ErrorKind::UndefinedSchema, schema_id, schema_name},
    {"regtype", "type", ErrorKind::UndefinedObject, type_id,
     [](Inventory&, ObjectId id) { return format_type(id, -1); }},
});

struct NameCast final : duckdb::BoundCastData {
  NameCast(ClientContext* context, const NameType& type) : context(context), type(type) {}
  duckdb::unique_ptr<BoundCastData> Copy() const override { return make_uniq<NameCast>(context, type); }

  Value convert(const Value& value) const {
    if (value.IsNull()) return Value();
    if (context == nullptr) throw Error(ErrorKind::Unsupported, std::format("{} is not supported here", type.name));
    Inventory& inventory = Inventory::of(*context);
    if (value.type().id() == LogicalTypeId::BIGINT) return type.to_name(inventory, duckdb::BigIntValue::Get(value));
    const std::string& name = duckdb::StringValue::Get(value);
    if (const auto id = parse_number<ObjectId>(name).or_else([&] { return type.to_id(inventory, name); })) return *id;
    throw Error(type.missing, std::format("{} \"{}\" does not exist", type.object, name));
  }

  ClientContext* context;
  const NameType& type;
};

bool cast_object_name(Vector& source, Vector& result, idx_t count, duckdb::CastParameters& parameters) {
  const auto& cast = parameters.cast_data->Cast<NameCast>();
  for (idx_t row = 0; row < count; ++row) {
    result.SetValue(row, called_by_duckdb([&] { return cast.convert(source.GetValue(row)); }));
  }
  if (source.GetVectorType() == duckdb::VectorType::CONSTANT_VECTOR) result.SetVectorType(source.GetVectorType());
  return true;
}

duckdb::BoundCastInfo bind_name_cast(duckdb::BindCastInput& input, const LogicalType& from, const LogicalType& to) {
  const std::string name = (is_object_name_type(from) ? from : to).GetAlias();
  const auto* type = std::ranges::find(kNameTypes, name, &NameType::name);
  return {cast_object_name, make_uniq<NameCast>(input.context.get(), *type)};
}

}  // namespace

std::optional<ObjectId> relation_id(Inventory& inventory, const std::string& name) {
  const auto wanted = name_from_text(name);
  for (const auto& [class_name, id] : kCatalogClasses) {
    if (class_name == wanted.name && (wanted.schema.empty() || wanted.schema == "pg_catalog")) return id;
  }
  for (const auto& [id, relation] : inventory.names().relations) {
    if (!equals_ignoring_case(relation.listed.stored.table, wanted.name)) continue;
    if (wanted.schema.empty() ? relation.is_visible : equals_ignoring_case(relation.listed.schema, wanted.schema))
      return id;
  }
  return std::nullopt;
}

std::optional<ObjectId> type_id(Inventory& /*inventory*/, const std::string& name) {
  for (const PgType& type : kPgTypes) {
    if (equals_ignoring_case(name, type.name) || equals_ignoring_case(name, type.long_name)) return type.id;
  }
  return std::nullopt;
}

std::string format_type(ObjectId id, std::int64_t modifier) {
  for (const PgType& type : kPgTypes) {
    if (id == type.array_id) return std::format("{}[]", type.long_name);
    if (id != type.id) continue;
    if (type.name != "numeric" || modifier < kModifierHeader) return std::string(type.long_name);
    return std::format("numeric({},{})", modifier / kPrecisionUnit, (modifier - kModifierHeader) % kPrecisionUnit);
  }
  return id == 0 ? "-" : "???";
}

std::int32_t type_modifier(const ColumnFacts& column) {
  if (column.pg_type != "numeric") return -1;
  return (column.precision.value_or(0) * kPrecisionUnit) + column.scale.value_or(0) + kModifierHeader;
}

void register_object_name_types(duckdb::ExtensionLoader& loader) {
  for (const NameType& kind : kNameTypes) {
    LogicalType type = LogicalType::BIGINT;
    type.SetAlias(kind.name);
    loader.RegisterType(kind.name, type);
    loader.RegisterCastFunction(LogicalType::VARCHAR, type, bind_name_cast);
    loader.RegisterCastFunction(type, LogicalType::VARCHAR, bind_name_cast);
  }
  for (const char* text : {"name", "regproc"}) loader.RegisterType(text, LogicalType::VARCHAR);
}

bool is_object_name_type(const LogicalType& type) {
  return type.HasAlias() && std::ranges::contains(kNameTypes, type.GetAlias(), &NameType::name);
}

}  // namespace frazil::engine
