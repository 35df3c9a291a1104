#include "engine/scan/projection.h"

#include "base/error.h"
#include "engine/errors.h"
#include "engine/types.h"
#include "iceberg/absent_value.h"

namespace frazil::engine {
namespace {

using duckdb::StructVector;

// How to make a field's values from a file's column.
struct Conversion {
  bool unchanged = false;
  idx_t source = 0;                       // of a struct's member: its place in the file's struct
  std::optional<duckdb::Value> constant;  // of a struct's member that the file lacks
  std::function<void(Vector& groups, idx_t count, Vector& variants)> decode;
  std::vector<Conversion> children;  // a struct's members, or the one element of a list or entry of a map
};

Conversion plan_decoding(const iceberg::Field& field, const iceberg::DataFile& file, Nanoseconds nanoseconds) {
  const std::string place = std::format("column \"{}\" of the data file {}", field.name, file.path);
  return {.decode = [=](Vector& groups, idx_t count, Vector& variants) {
    try {
      decode_variants(groups, count, nanoseconds, variants);
    } catch (const Error& error) {
      throw_into_duckdb(error.in(place));
    }
  }};
}

Conversion plan_conversion(const FileColumn& column, const iceberg::Field& field, const iceberg::DataFile& file,
                           const iceberg::TableMetadata& table, Nanoseconds nanoseconds) {
  if (field.type.id == iceberg::TypeId::Variant) return plan_decoding(field, file, nanoseconds);
  const LogicalType type = to_duck_type(field.type);
  Conversion conversion{.unchanged = column.type == type};
  if (!type.IsNested() && !column.type.IsNested()) return conversion;
  if (column.type.id() != type.id()) {
    throw Error(ErrorKind::Corrupt, std::format("column \"{}\" is {}, but the data file {} stores it as {}", field.name,
                                                iceberg::to_string(field.type), file.path, column.type.ToString()));
  }

  const bool is_map = field.type.id == iceberg::TypeId::Map;
  const FileColumns& stored = is_map ? column.children[0].children : column.children;
  for (const auto& member : field.type.fields) {
    const idx_t place = conversion.children.size();
    const auto source = field.type.id == iceberg::TypeId::Struct ? find_column(stored, member.id) : place;
    Conversion child = source ? plan_conversion(stored[*source], member, file, table, nanoseconds)
                              : Conversion{.constant = absent_value(member, file, table)};
    child.source = source.value_or(0);
    conversion.unchanged = conversion.unchanged && child.unchanged && child.source == place;
    conversion.children.push_back(std::move(child));
  }
  if (is_map) conversion.children = {{.children = std::move(conversion.children)}};
  return conversion;
}

void convert(const Conversion& conversion, Vector& source, Vector& result, idx_t count);

void convert_struct(const Conversion& conversion, Vector& source, Vector& result, idx_t count) {
  const auto& members = StructVector::GetEntries(result);
  for (const auto& [child, member] : std::views::zip(conversion.children, members)) {
    if (child.constant) {
      member->Reference(*child.constant);
    } else {
      convert(child, *StructVector::GetEntries(source)[child.source], *member, count);
    }
    member->Flatten(count);
  }
  for (idx_t row = 0; row < count; ++row) {
    if (duckdb::FlatVector::IsNull(source, row)) duckdb::FlatVector::SetNull(result, row, true);
  }
}

void convert_list(const Conversion& conversion, Vector& source, Vector& result, idx_t count) {
  using duckdb::ListVector;
  std::copy_n(ListVector::GetData(source), count, ListVector::GetData(result));
  duckdb::FlatVector::SetValidity(result, duckdb::FlatVector::Validity(source));
  const idx_t elements = ListVector::GetListSize(source);
  ListVector::Reserve(result, elements);
  convert(conversion.children[0], ListVector::GetEntry(source), ListVector::GetEntry(result), elements);
  ListVector::GetEntry(result).Flatten(elements);
  ListVector::SetListSize(result, elements);
}

// Old writers left out the annotation that tells text from bytes, and DuckDB's casts between the two would escape.
void convert_primitive(Vector& source, Vector& result, idx_t count) {
  const auto is_string = [](const Vector& vector) {
    return vector.GetType().InternalType() == duckdb::PhysicalType::VARCHAR;
  };
  if (!is_string(source) || !is_string(result)) return duckdb::VectorOperations::DefaultCast(source, result, count);
  const bool is_text = result.GetType().id() == LogicalTypeId::VARCHAR;
  duckdb::UnaryExecutor::Execute<duckdb::string_t, duckdb::string_t>(
      source, result, count, [&](duckdb::string_t bytes) {
        if (is_text && !duckdb::Value::StringIsValid(bytes.GetData(), bytes.GetSize())) {
          throw duckdb::InvalidInputException("a string is not UTF-8");
        }
        return bytes;
      });
  duckdb::StringVector::AddHeapReference(result, source);
}

void convert(const Conversion& conversion, Vector& source, Vector& result, idx_t count) {
  if (conversion.unchanged) return result.Reference(source);
  if (conversion.decode) return conversion.decode(source, count, result);
  if (conversion.children.empty()) return convert_primitive(source, result, count);
  source.Flatten(count);
  if (result.GetType().id() == LogicalTypeId::STRUCT) return convert_struct(conversion, source, result, count);
  convert_list(conversion, source, result, count);
}

struct BoundConversion final : duckdb::FunctionData {
  explicit BoundConversion(Conversion plan) : conversion(std::move(plan)) {}
  duckdb::unique_ptr<FunctionData> Copy() const override { return make_uniq<BoundConversion>(conversion); }
  bool Equals(const FunctionData& other) const override { return this == &other; }

  Conversion conversion;
};

void run_conversion(DataChunk& arguments, duckdb::ExpressionState& state, Vector& result) {
  const auto& bound = state.expr.Cast<duckdb::BoundFunctionExpression>().bind_info->Cast<BoundConversion>();
  convert(bound.conversion, arguments.data[0], result, arguments.size());
}

// The mapping names a list's element and a map's key and value by the spec's words, whatever the file calls them.
void map_children(const iceberg::NameMapping& mapping, FileColumn& column) {
  const auto descend = [&](std::string_view name, FileColumn& child) {
    if (const auto* mapped = iceberg::find_mapped(mapping, name)) map_children(mapped->fields, child);
  };
  if (column.type.id() == LogicalTypeId::STRUCT) {
    apply_name_mapping(mapping, column.children);
  } else if (column.type.id() == LogicalTypeId::LIST) {
    descend("element", column.children[0]);
  } else if (column.type.id() == LogicalTypeId::MAP) {
    descend("key", column.children[0].children[0]);
    descend("value", column.children[0].children[1]);
  }
}

}  // namespace

bool has_field_ids(const FileColumns& columns) {
  return std::ranges::any_of(columns, [](const FileColumn& column) { return !column.identifier.IsNull(); });
}

void apply_name_mapping(const iceberg::NameMapping& mapping, FileColumns& columns) {
  for (auto& column : columns) {
    const auto* mapped = iceberg::find_mapped(mapping, column.name);
    if (mapped == nullptr || !mapped->field_id) continue;
    column.identifier = duckdb::Value::INTEGER(*mapped->field_id);
    map_children(mapped->fields, column);
  }
}

std::optional<idx_t> find_column(const FileColumns& columns, int field_id) {
  for (idx_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].identifier.IsNull() && columns[i].GetIdentifierFieldId() == field_id) return i;
  }
  return std::nullopt;
}

duckdb::Value absent_value(const iceberg::Field& field, const iceberg::DataFile& file,
                           const iceberg::TableMetadata& table) {
  return to_duck_value(field.type, iceberg::absent_value(table, file, field));
}

ExpressionPtr project(ExpressionPtr stored, const FileColumn& column, const iceberg::Field& field,
                      const iceberg::DataFile& file, const iceberg::TableMetadata& table, Nanoseconds nanoseconds) {
  Conversion conversion = plan_conversion(column, field, file, table, nanoseconds);
  if (conversion.unchanged) return stored;
  const LogicalType type = to_duck_type(field.type);
  Expressions arguments;
  arguments.push_back(std::move(stored));
  return make_uniq<duckdb::BoundFunctionExpression>(
      type, duckdb::ScalarFunction("project", {column.type}, type, run_conversion), std::move(arguments),
      make_uniq<BoundConversion>(std::move(conversion)));
}

}  // namespace frazil::engine
