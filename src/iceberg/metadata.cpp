#include "iceberg/metadata.h"

#include <algorithm>

#include "base/error.h"

namespace frazil::iceberg {

const Schema& TableMetadata::schema(int schema_id) const {
  const auto found = std::ranges::find(schemas, schema_id, &Schema::schema_id);
  if (found == schemas.end())
    throw Error(ErrorKind::Corrupt, "the table has no schema with id " + std::to_string(schema_id));
  return *found;
}

const PartitionSpec& TableMetadata::spec(int spec_id) const {
  const auto found = std::ranges::find(partition_specs, spec_id, &PartitionSpec::spec_id);
  if (found == partition_specs.end()) {
    throw Error(ErrorKind::Corrupt, "the table has no partition spec with id " + std::to_string(spec_id));
  }
  return *found;
}

const Snapshot* TableMetadata::current_snapshot() const {
  const auto main = refs.find(kMainBranch);
  return main == refs.end() ? nullptr : find_snapshot(main->second.snapshot_id);
}

const Snapshot* TableMetadata::find_snapshot(std::int64_t snapshot_id) const {
  // The recent ones, which are asked for most, come last.
  const auto found = std::ranges::find(snapshots.rbegin(), snapshots.rend(), snapshot_id, &Snapshot::snapshot_id);
  return found == snapshots.rend() ? nullptr : &*found;
}

const Field* TableMetadata::find_field(int field_id) const {
  if (const Field* field = schema().find(field_id)) return field;
  const Schema* newest = nullptr;
  for (const Schema& old : schemas) {
    if ((newest == nullptr || old.schema_id > newest->schema_id) && old.find(field_id) != nullptr) newest = &old;
  }
  return newest == nullptr ? nullptr : newest->find(field_id);
}

std::vector<Type> TableMetadata::partition_types(const PartitionSpec& spec) const {
  std::vector<Type> types;
  types.reserve(spec.fields.size());
  for (const PartitionField& field : spec.fields) {
    // Early v1 tables keep one schema only, so the source of a void field may be lost. The spec allows int for it.
    const Field* source = find_field(field.source_id);
    const Type lost{.id = field.transform.kind == Transform::Kind::Void ? TypeId::Int : TypeId::Unknown};
    types.push_back(result_type(field.transform, source == nullptr ? lost : source->type));
  }
  return types;
}

std::optional<std::string_view> TableMetadata::property(std::string_view key) const {
  return find_property(properties, key);
}

}  // namespace frazil::iceberg
