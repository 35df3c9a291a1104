#include "table/partitioning.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "iceberg/next_number.h"
#include "table/columns.h"

namespace frazil::table {
namespace {

using iceberg::Field;
using iceberg::PartitionField;
using iceberg::PartitionSpec;
using iceberg::Schema;
using iceberg::TableMetadata;
using iceberg::Transform;
using Kind = Transform::Kind;

std::string term_text(const std::string& column, const Transform& transform) {
  if (transform.kind == Kind::Identity) return column;
  const std::string name = to_string(transform);
  const bool has_argument = transform.kind == Kind::Bucket || transform.kind == Kind::Truncate;
  return name.substr(0, name.find('[')) + "(" + (has_argument ? std::to_string(transform.argument) + ", " : "") +
         column + ")";
}

std::string full_name(const Schema& schema, int field_id) {
  std::string name;
  for (const Field* field : schema.path_to(field_id)) name += (name.empty() ? "" : ".") + field->name;
  return name;
}

// A member of a struct, written like "address.zip".
const Field* find_member(const std::vector<Field>& fields, std::string_view name) {
  for (const Field& field : fields) {
    if (equals_ignoring_case(field.name, name)) return &field;
    const std::string prefix = field.name + ".";
    if (field.type.id != iceberg::TypeId::Struct || !equals_ignoring_case(name.substr(0, prefix.size()), prefix))
      continue;
    if (const Field* member = find_member(field.type.fields, name.substr(prefix.size()))) return member;
  }
  return nullptr;
}

const Field& source_of(const PartitionTerm& term, const Schema& schema) {
  const Field* member = schema.find(term.column) == nullptr ? find_member(schema.fields, term.column) : nullptr;
  return member == nullptr ? existing_column(schema, term.column) : *member;
}

// The id of the term's source, if the term may join the spec.
int checked_source_id(const PartitionTerm& term, const PartitionSpec& spec, const Schema& schema) {
  const Field& source = source_of(term, schema);
  const Transform& transform = term.transform;
  const auto refuse = [&](const std::string& why, const char* hint = "") {
    throw Error(ErrorKind::InvalidDefinition, "cannot partition by " + term_text(term.column, transform) + ": " + why,
                hint);
  };
  if (transform.kind == Kind::Unknown || transform.kind == Kind::Void) refuse("the transform is not supported");
  if (transform.kind == Kind::Bucket && transform.argument < 1) refuse("the number of buckets must be positive");
  if (transform.kind == Kind::Truncate && transform.argument < 1) refuse("the width must be positive");
  if (!can_transform(transform, source.type))
    refuse("column " + quote_name(term.column) + " is of type " + to_string(source.type));
  for (const PartitionField& other : spec.fields) {
    if (other.source_id != source.id) continue;
    if (other.transform == transform) refuse("it is a partition field already");
    if (other.transform.is_time() && transform.is_time()) {
      refuse("it is redundant beside " + term_text(term.column, other.transform),
             "Keep the finer one. REPLACE PARTITION FIELD exchanges one for another.");
    }
  }
  return source.id;
}

std::string name_suffix(const Transform& transform, bool with_argument) {
  const std::string argument = with_argument ? "_" + std::to_string(transform.argument) : "";
  if (transform.kind == Kind::Bucket) return "_bucket" + argument;
  if (transform.kind == Kind::Truncate) return "_trunc" + argument;
  return transform.kind == Kind::Identity ? "" : "_" + to_string(transform);
}

bool is_name_taken(const PartitionField& field, const Schema& schema, const std::vector<PartitionSpec>& specs) {
  const Field* column = schema.find(field.name);
  if (column == nullptr) column = find_member(schema.fields, field.name);
  if (column != nullptr && (column->id != field.source_id || field.transform.kind != Kind::Identity)) return true;
  return std::ranges::any_of(specs, [&](const PartitionSpec& spec) {
    return std::ranges::any_of(spec.fields, [&](const PartitionField& other) {
      return other.field_id != field.field_id && equals_ignoring_case(other.name, field.name);
    });
  });
}

// Users do not choose these names, so a clash is avoided rather than refused.
PartitionField with_free_name(PartitionField field, const Schema& schema, const std::vector<PartitionSpec>& specs) {
  while (is_name_taken(field, schema, specs)) field.name += "_" + std::to_string(field.field_id);
  return field;
}

const PartitionField* find_earlier(const TableMetadata& table, int source_id, const Transform& transform) {
  for (const PartitionSpec& spec : table.partition_specs) {
    for (const PartitionField& field : spec.fields) {
      if (field.source_id == source_id && field.transform == transform) return &field;
    }
  }
  return nullptr;
}

}  // namespace

PartitionSpec first_spec(const Schema& schema, const std::vector<PartitionTerm>& terms) {
  PartitionSpec spec;
  int last_id = TableMetadata{}.last_partition_id;
  for (const PartitionTerm& term : terms) {
    const int source_id = checked_source_id(term, spec, schema);
    const std::string name = full_name(schema, source_id) + name_suffix(term.transform, false);
    spec.fields.push_back(with_free_name(
        {.source_id = source_id, .field_id = ++last_id, .name = name, .transform = term.transform}, schema, {spec}));
  }
  return spec;
}

PartitionSpec with_field(PartitionSpec spec, const PartitionTerm& term, const TableMetadata& table) {
  const Schema& schema = table.schema();
  const int source_id = checked_source_id(term, spec, schema);
  PartitionField field{.source_id = source_id,
                       .field_id = iceberg::next_number(table.last_partition_id, "partition field ids"),
                       .name = full_name(schema, source_id) + name_suffix(term.transform, true),
                       .transform = term.transform};
  if (const PartitionField* earlier = find_earlier(table, source_id, term.transform)) {
    // Under v1, a dropped field stayed in the spec as a void one, and specs could give one id different meanings.
    std::erase_if(spec.fields, [&](const PartitionField& other) {
      return other.field_id == earlier->field_id && other.transform.kind == Kind::Void;
    });
    if (!std::ranges::contains(spec.fields, earlier->field_id, &PartitionField::field_id)) field = *earlier;
  }
  spec.fields.push_back(with_free_name(std::move(field), schema, table.partition_specs));
  return spec;
}

PartitionSpec without_field(PartitionSpec spec, const PartitionTerm& term, const Schema& schema) {
  const int source_id = source_of(term, schema).id;
  const auto is_term = [&](const PartitionField& field) {
    return field.source_id == source_id && field.transform == term.transform;
  };
  if (std::erase_if(spec.fields, is_term) == 0) {
    throw Error(ErrorKind::UndefinedObject,
                "partition field " + term_text(term.column, term.transform) + " does not exist");
  }
  return spec;
}

std::vector<PartitionTerm> partition_terms(const TableMetadata& table) {
  std::vector<PartitionTerm> terms;
  for (const PartitionField& field : table.spec().fields) {
    if (field.transform.kind == Kind::Void) continue;
    terms.push_back({.column = full_name(table.schema(), field.source_id), .transform = field.transform});
  }
  return terms;
}

void check_no_partition_named_like(const Field& column, const TableMetadata& table) {
  for (const PartitionSpec& spec : table.partition_specs) {
    for (const PartitionField& field : spec.fields) {
      if (field.name == column.name && field.source_id != column.id &&
          table.schema().find(field.source_id) != nullptr) {
        throw Error(ErrorKind::DuplicateColumn,
                    "column name " + quote_name(column.name) +
                        " is taken by a present or past partition field on column " +
                        quote_name(full_name(table.schema(), field.source_id)),
                    "Give the column another name.");
      }
    }
  }
}

}  // namespace frazil::table
