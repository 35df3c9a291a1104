#include "table/foreign/foreign_definition.h"

#include <map>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/random.h"
#include "catalog/commit_evidence.h"
#include "table/foreign/foreign_rules.h"
#include "table/history/metadata_names.h"
#include "table/placement.h"
#include "table/typed_properties.h"

namespace frazil::table {
namespace {

void assign_fresh_ids(ForeignDefinition& definition) {
  const std::vector<iceberg::Field> given = definition.schema.fields;
  iceberg::assign_field_ids(definition.schema.fields, 0);
  std::map<int, int> fresh;
  for (const auto [from, to] : std::views::zip(all_fields(given), all_fields(definition.schema.fields))) {
    fresh.emplace(from->id, to->id);
  }
  const auto renumber = [&](int& id) {
    if (!fresh.contains(id)) throw Error(ErrorKind::InvalidArgument, "the schema has no field " + std::to_string(id));
    id = fresh[id];
  };
  const auto renumber_sources = [&](auto& field) {
    renumber(field.source_id);
    for (int& id : field.source_ids) renumber(id);
  };
  for (int& id : definition.schema.identifier_field_ids) renumber(id);
  for (iceberg::SortField& field : definition.order.fields) renumber_sources(field);
  int last_partition_id = iceberg::TableMetadata{}.last_partition_id;
  for (iceberg::PartitionField& field : definition.spec.fields) {
    renumber_sources(field);
    field.field_id = ++last_partition_id;
  }
}

catalog::TableCommit foreign_creation(Lake& lake, ForeignDefinition definition) {
  assign_fresh_ids(definition);
  auto [version, properties] = parse_properties(definition.properties, definition.schema, default_properties());
  // Only what Frazil created is maintained unasked.
  iceberg::Properties defaults = default_properties();
  std::erase_if(defaults, [](const auto& property) { return property.first.starts_with("frazil."); });
  properties.merge(defaults);

  const std::string uuid = random_uuid();
  const std::string location = definition.location.empty() ? default_location(lake, definition.name, uuid)
                                                           : checked_location(lake, definition.location, {});
  return {.name = definition.name,
          .requirements = {iceberg::AssertCreate{}},
          .updates = {iceberg::AssignUuid{uuid},
                      iceberg::UpgradeFormatVersion{version.value_or(iceberg::TableMetadata{}.format_version)},
                      iceberg::AddSchema{std::move(definition.schema)}, iceberg::SetCurrentSchema{},
                      iceberg::AddPartitionSpec{std::move(definition.spec)}, iceberg::SetDefaultSpec{},
                      iceberg::AddSortOrder{std::move(definition.order)}, iceberg::SetDefaultSortOrder{},
                      iceberg::SetLocation{location}, iceberg::SetProperties{std::move(properties)}}};
}

// The rules come first, since a catalog that cannot stage a table creates it here and now.
catalog::TableCommit staged_foreign_creation(Lake& lake, ForeignDefinition definition) {
  lake.catalog().check_writable();
  check_not_metadata_name(definition.name.table);
  const bool has_location = !definition.location.empty();
  catalog::TableCommit creation = foreign_creation(lake, std::move(definition));
  creation.updates = vetted_updates(lake, {.name = creation.name}, std::move(creation.updates));

  const auto location = [&]() -> std::string& {
    return catalog::first_of<iceberg::SetLocation>(creation.updates)->location;
  };
  const std::string usual = has_location ? "" : std::exchange(location(), {});
  creation = lake.catalog().stage(std::move(creation));
  if (location().empty()) location() = usual;
  return creation;
}

}  // namespace

catalog::Table create_foreign(Lake& lake, ForeignDefinition definition) {
  const catalog::TableCommit creation = staged_foreign_creation(lake, std::move(definition));
  return lake.catalog().commit({&creation, 1}).front();
}

iceberg::TableMetadata stage_foreign(Lake& lake, ForeignDefinition definition) {
  const catalog::TableCommit creation = staged_foreign_creation(lake, std::move(definition));
  if (catalog::first_of<iceberg::AssertTableUuid>(creation.requirements) != nullptr) {
    lake.catalog().drop_table(creation.name);
    throw Error(ErrorKind::Unsupported, "this catalog cannot stage a table", "Create the table, and then write to it.");
  }
  return iceberg::apply_updates(nullptr, {}, creation.updates, lake.clock().now_ms());
}

}  // namespace frazil::table
