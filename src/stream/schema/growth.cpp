#include "stream/schema/growth.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "stream/schema/json_node.h"
#include "stream/schema/shape.h"
#include "stream/schema/table_columns.h"

namespace frazil::stream {
namespace {

using iceberg::Field;
using iceberg::TypeId;

Error refused_change(const std::string& path, const std::string& change) {
  return {ErrorKind::InvalidDefinition, "the new JSON Schema " + change + " at " + path,
          "A new schema may only add optional fields and widen types."};
}

void grow_field(Field& field, const Field& next, const std::string& path, int& last_id);

void grow_fields(std::vector<Field>& fields, TypeId parent, const std::vector<Field>& next, const std::string& path,
                 int& last_id) {
  const auto path_of = [&](const Field& field) {
    return path + (parent == TypeId::Struct ? member_step(field.name) : "[*]");
  };
  for (Field& field : fields) {
    const auto match = std::ranges::find(next, field.name, &Field::name);
    if (match == next.end()) throw refused_change(path_of(field), "removes the field");
    grow_field(field, *match, path_of(field), last_id);
  }
  std::vector<Field> added;
  for (const Field& field : next) {
    if (std::ranges::contains(fields, field.name, &Field::name)) continue;
    if (field.required) throw refused_change(path_of(field), "adds a required field");
    added.push_back(field);
  }
  last_id = iceberg::assign_field_ids(added, last_id);
  fields.append_range(added);
}

void grow_field(Field& field, const Field& next, const std::string& path, int& last_id) {
  if (next.required && !field.required) throw refused_change(path, "makes an optional field required");
  field.required = next.required;
  iceberg::Type& type = field.type;
  if (type.id == TypeId::Int && next.type.id == TypeId::Long) type.id = TypeId::Long;
  if (type.id != next.type.id || type.scale != next.type.scale) {
    throw refused_change(path, "changes the type from " + to_string(type) + " to " + to_string(next.type));
  }
  grow_fields(type.fields, type.id, next.type.fields, path, last_id);
}

void check_encoding(const Shape& current, const Shape& next, const std::string& path) {
  if ((current.storage == Storage::JsonText) != (next.storage == Storage::JsonText)) {
    throw refused_change(path, "changes between a plain string and JSON text");
  }
  for (const Shape& child : current.children) {
    const auto match = std::ranges::find(next.children, child.name, &Shape::name);
    if (match != next.children.end()) check_encoding(child, *match, path + child_step(current, child));
  }
}

}  // namespace

void check_same_encodings(const RecordSchema& current, const RecordSchema& next) {
  check_encoding(*current.shape, *next.shape, "$");
}

GrownSchema grow_schema(const iceberg::Schema& current, int last_column_id, const std::string& partition_column,
                        const RecordSchema& next) {
  const ColumnOptions options{partition_column, std::ranges::contains(current.fields, kArrivedAtName, &Field::name)};
  GrownSchema grown{current, last_column_id};
  grow_fields(grown.schema.fields, TypeId::Struct, table_columns(next, options).columns, "$", grown.last_column_id);
  return grown;
}

}  // namespace frazil::stream
