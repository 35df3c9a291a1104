#include <algorithm>

#include "table/commit/rebase.h"

namespace frazil::table {
namespace {

using iceberg::Field;
using iceberg::TypeId;

// Whether a reader of type `now` can read what was written as `then`. The members of nested types are not compared.
bool reads_as(const iceberg::Type& then, const iceberg::Type& now) {
  switch (then.id) {
    case TypeId::Unknown:
      return true;
    case TypeId::Int:
      return now.id == TypeId::Int || now.id == TypeId::Long;
    case TypeId::Float:
      return now.id == TypeId::Float || now.id == TypeId::Double;
    case TypeId::Date:
      return now.id == TypeId::Date || now.id == TypeId::Timestamp || now.id == TypeId::TimestampNs;
    case TypeId::Decimal:
      return now.id == TypeId::Decimal && now.scale == then.scale && now.precision >= then.precision;
    default:
      return then.is_nested() ? now.id == then.id : now == then;
  }
}

bool has_no_nulls(const ChangeSet& changes, int field_id) {
  return std::ranges::all_of(changes.added(), [&](const EntryPtr& entry) {
    const auto* metrics = entry->file.find_metrics(field_id);
    return metrics != nullptr && metrics->null_count == 0;
  });
}

// Fields are matched by id, so a rename or a drop is no conflict.
void check_fields_fit(const PinnedTable& pinned, const std::vector<Field>& written, const std::vector<Field>& current,
                      const std::string& parent) {
  for (const Field& now : current) {
    const std::string column = "column \"" + parent + now.name + "\"";
    const auto then = std::ranges::find(written, now.id, &Field::id);
    if (then == written.end()) {
      if (!now.required || !iceberg::is_null(now.initial_default)) continue;
      throw conflict(pinned, "wrote rows without " + column, "added it as required, with no default");
    }
    if (!reads_as(then->type, now.type)) {
      throw conflict(pinned, "wrote " + column + " as " + iceberg::to_string(then->type),
                     "changed its type to " + iceberg::to_string(now.type));
    }
    if (now.required && !then->required && !has_no_nulls(*pinned.changes, now.id)) {
      throw conflict(pinned, "may have written NULL to " + column, "made it required");
    }
    if (then->type.is_nested()) check_fields_fit(pinned, then->type.fields, now.type.fields, parent + now.name + ".");
  }
}

// Files keep the spec that they were written with, whichever is the default now.
void check_spec_exists(const Rebase& tables) {
  const iceberg::PartitionSpec& written = tables.base().metadata().spec();
  const auto& specs = tables.current.metadata().partition_specs;
  const auto now = std::ranges::find(specs, written.spec_id, &iceberg::PartitionSpec::spec_id);
  const auto same_field = [](const iceberg::PartitionField& a, const iceberg::PartitionField& b) {
    return a.source_id == b.source_id && a.transform == b.transform;
  };
  if (now != specs.end() && std::ranges::equal(now->fields, written.fields, same_field)) return;
  throw conflict(tables.pinned, "wrote files with partition spec " + std::to_string(written.spec_id),
                 "removed that spec");
}

}  // namespace

void check_files_fit(const Rebase& tables) {
  if (tables.changes().added().empty()) return;
  // The next column to be added would take an id that these files hold, and show their values.
  if (tables.current.metadata().last_column_id < tables.base().metadata().last_column_id) {
    throw conflict(tables.pinned, "wrote rows", "put back a version from before some of their columns");
  }
  check_fields_fit(tables.pinned, tables.base().metadata().schema().fields, tables.current.metadata().schema().fields,
                   "");
  check_spec_exists(tables);
}

}  // namespace frazil::table
