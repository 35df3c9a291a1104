#include "table/definition.h"

#include <functional>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "catalog/commit_evidence.h"
#include "catalog/metadata_pointers.h"
#include "catalog/open_catalog.h"
#include "iceberg/metadata_json.h"
#include "storage/location.h"
#include "table/columns.h"
#include "table/history/metadata_names.h"
#include "table/managed.h"
#include "table/partitioning.h"
#include "table/placement.h"
#include "table/typed_properties.h"

namespace frazil::table {
namespace {

using iceberg::Field;
using iceberg::TableMetadata;

constexpr int kDefaultFormatVersion = 2;

// `name` with its schema as the catalog spells it, if a table can be made under it.
catalog::TableName free_name(Lake& lake, const catalog::TableName& name) {
  check_not_metadata_name(name.table);
  lake.catalog().check_writable();
  const auto schema = lake.catalog().in(name.database).find_schema(name.schema);
  if (!schema)
    throw Error(ErrorKind::UndefinedSchema, "schema " + quote_name(name.parent().to_string()) + " does not exist");
  if (name.table.empty()) throw Error(ErrorKind::InvalidDefinition, "a table's name cannot be empty");
  if (const auto taken = lake.catalog().load_table(name)) {
    throw Error(ErrorKind::DuplicateTable, "table " + quote_name(taken->name.to_string()) + " already exists");
  }
  return {.schema = *schema, .table = name.table, .database = name.database};
}

// Leaves out what only has meaning in the table that the fields come from.
std::vector<Field> as_defined(std::vector<Field> fields) {
  for (Field& field : fields) {
    field.initial_default = iceberg::Null{};
    field.unknown.clear();
    field.type.unknown.clear();
    field.type.fields = as_defined(std::move(field.type.fields));
  }
  return fields;
}

// A table that was copied or moved still names its files by their old paths.
void check_files_are_there(Lake& lake, const TableMetadata& table) {
  const iceberg::Snapshot* snapshot = table.current_snapshot();
  if (snapshot == nullptr) return;
  try {
    if (!snapshot->manifest_list.empty()) lake.store().open_latest(snapshot->manifest_list);
    for (const std::string& manifest : snapshot->manifests) lake.store().open_latest(manifest);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::FileNotFound) throw;
    throw Error(error.kind(), error.message(),
                "Read a table that was copied or moved with iceberg_scan and its old_prefix and new_prefix.");
  }
}

TableMetadata read_foreign_metadata(Lake& lake, const std::string& location) {
  const std::string bytes = lake.store().get(location);
  try {
    TableMetadata table = iceberg::parse_metadata(bytes);
    check_files_are_there(lake, table);
    return table;
  } catch (const Error& error) {
    throw error.in("metadata file " + quote_name(location));
  }
}

// The file keeps its version number, which later ones count on from.
std::string adopted_location(Lake& lake, const catalog::TableName& name, const std::string& original) {
  const std::size_t name_at = original.rfind('/') + 1;
  const std::string stem = original.substr(name_at, original.find('.', name_at) - name_at);
  // The other users of a service cannot read this machine's disk.
  if (catalog::is_remote(lake.catalog().in(name.database)) && !storage::is_s3(lake.location())) {
    return original.substr(0, name_at) + stem + "-" + random_uuid() + ".metadata.json";
  }
  return default_location(lake, name, random_uuid()) + "/metadata/" + stem + ".metadata.json";
}

// The catalog never points at a version with gc on: the next version is written first, and that is registered. It
// goes in the warehouse, so that merely reading a table leaves nothing in the other catalog's folders. Returns the
// original.
TableMetadata adopt(Lake& lake, const catalog::TableName& name, const std::string& metadata_file,
                    const std::function<void(const std::string&)>& point_at) {
  const std::string original = storage::absolute_uri(metadata_file);
  TableMetadata base = read_foreign_metadata(lake, original);
  // Its maintenance and its stream go on in the original alone.
  iceberg::RemoveProperties left_behind{{kMaintenanceProperty}};
  for (const auto& [key, value] : base.properties) {
    if (is_stream_property(key)) left_behind.keys.push_back(key);
  }
  const std::vector<iceberg::Update> updates = {iceberg::SetProperties{{{iceberg::kGcEnabledProperty, "false"}}},
                                                left_behind};
  const TableMetadata adopted = iceberg::apply_updates(&base, original, updates, lake.clock().now_ms());

  const std::string location = adopted_location(lake, name, original);
  lake.store().put(location, to_json_text(adopted));
  try {
    point_at(location);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::CommitUnknown) lake.store().remove(location);
    throw;
  }
  return base;
}

}  // namespace

catalog::TableCommit plan_create(Lake& lake, const TableDefinition& definition) {
  const catalog::TableName name = free_name(lake, definition.name);
  if (definition.columns.empty()) throw Error(ErrorKind::InvalidDefinition, "a table needs at least one column");
  iceberg::Schema schema{.fields = as_defined(definition.columns)};
  iceberg::assign_field_ids(schema.fields, 0);

  auto [chosen_version, properties] = parse_properties(definition.properties, schema, default_properties());
  // A catalog that owns its tables' files maintains them too.
  if (lake.catalog().in(name.database).owns_files()) properties.emplace(kMaintenanceProperty, "off");
  properties.merge(default_properties());
  const int version = chosen_version.value_or(kDefaultFormatVersion);
  if (version < kDefaultFormatVersion)
    throw Error(ErrorKind::InvalidArgument, "table property 'format-version' must be 2 or 3 for a new table");
  for (const Field& column : schema.fields) check_column(column, version);
  check_names(schema.fields, {});
  iceberg::PartitionSpec spec = first_spec(schema, definition.partitioning);

  const std::string uuid = random_uuid();
  const std::string location =
      definition.location.empty() ? "" : checked_location(lake, definition.location, {.database = name.database});
  check_write_paths(lake, name, properties);
  catalog::TableCommit creation = lake.catalog().stage(
      {.name = name,
       .requirements = {iceberg::AssertCreate{}},
       .updates = {iceberg::AssignUuid{uuid}, iceberg::UpgradeFormatVersion{version},
                   iceberg::AddSchema{std::move(schema)}, iceberg::SetCurrentSchema{},
                   iceberg::AddPartitionSpec{std::move(spec)}, iceberg::SetDefaultSpec{}, iceberg::AddSortOrder{},
                   iceberg::SetDefaultSortOrder{}, iceberg::SetLocation{location},
                   iceberg::SetProperties{std::move(properties)}}});
  std::string& chosen = catalog::first_of<iceberg::SetLocation>(creation.updates)->location;
  if (chosen.empty()) chosen = default_location(lake, name, uuid);
  return creation;
}

TableDefinition describe(const catalog::Table& table) {
  const TableMetadata& metadata = *table.metadata;
  return {.name = table.name,
          .columns = as_defined(metadata.schema().fields),
          .partitioning = partition_terms(metadata),
          .location = has_default_location(metadata) ? "" : metadata.location,
          .properties = typed_properties(metadata)};
}

bool register_table(Lake& lake, const catalog::TableName& name, const std::string& metadata_file) {
  const catalog::TableName new_name = free_name(lake, name);
  const TableMetadata original = adopt(lake, new_name, metadata_file, [&](const std::string& location) {
    lake.catalog().register_table(new_name, location);
  });
  return gc_enabled(original) && maintenance_enabled(original);
}

void register_over(Lake& lake, const catalog::TableName& name, const std::string& metadata_file) {
  lake.catalog().check_writable();
  catalog::MetadataPointers* pointers = catalog::pointers_of(lake.catalog().in(name.database));
  if (pointers == nullptr) throw Error(ErrorKind::Unsupported, "this catalog cannot replace a table", "Drop it first.");
  const std::string replaced = pointers->find_pointer(name).value_or("");
  check_may_drop(lake, name);
  adopt(lake, name, metadata_file,
        [&](const std::string& location) { pointers->move_pointer(name, replaced, location); });
}

}  // namespace frazil::table
