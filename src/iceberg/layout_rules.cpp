#include "iceberg/layout_rules.h"

#include <string>

#include "base/error.h"
#include "base/text.h"

namespace frazil::iceberg {
namespace {

void check_source(const Schema& schema, int source_id, const Transform& transform, const std::string& user) {
  if (transform.kind == Transform::Kind::Void) return;
  const Field* source = schema.find(source_id);
  if (source == nullptr)
    throw Error(ErrorKind::InvalidArgument,
                user + " needs field " + std::to_string(source_id) + ", which the schema lacks");
  if (transform.kind != Transform::Kind::Unknown && !can_transform(transform, source->type)) {
    throw Error(ErrorKind::InvalidArgument,
                user + " cannot apply " + to_string(transform) + " to column " + quote_name(source->name));
  }
}

}  // namespace

bool layout_differs(const TableMetadata& a, const TableMetadata& b) {
  return a.current_schema_id != b.current_schema_id || a.default_spec_id != b.default_spec_id ||
         a.default_sort_order_id != b.default_sort_order_id;
}

void check_layout(const TableMetadata& table) {
  const Schema& schema = table.schema();
  for (const Field* field : all_fields(schema.fields)) {
    const int needed = is_null(field->initial_default) ? min_format_version(field->type) : 3;
    if (needed <= table.format_version) continue;
    const std::string what = is_null(field->initial_default) ? to_string(field->type) : "an initial default";
    throw Error(ErrorKind::InvalidArgument, "column " + quote_name(field->name) + " needs format version " +
                                                std::to_string(needed) + ": " + what + " is not supported until v" +
                                                std::to_string(needed));
  }
  for (const PartitionField& field : table.spec().fields)
    check_source(schema, field.source_id, field.transform, "the partition spec");
  for (const SortOrder& order : table.sort_orders) {
    if (order.order_id != table.default_sort_order_id) continue;
    for (const SortField& field : order.fields)
      check_source(schema, field.source_id, field.transform, "the sort order");
  }
}

}  // namespace frazil::iceberg
