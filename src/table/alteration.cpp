#include "table/alteration.h"

#include "base/error.h"
#include "base/overloaded.h"
#include "base/text.h"
#include "iceberg/calendar.h"
#include "table/column_changes.h"
#include "table/columns.h"
#include "table/commit/metadata_commit.h"
#include "table/managed.h"
#include "table/partitioning.h"
#include "table/placement.h"
#include "table/typed_properties.h"

namespace frazil::table {
namespace {

using iceberg::TableMetadata;

Updates set_properties(Lake& lake, const catalog::Table& table, const SetTableProperties& change) {
  const TableMetadata& metadata = *table.metadata;
  auto [chosen_version, properties] = parse_properties(change.properties, metadata.schema(), metadata.properties);
  const int version = chosen_version.value_or(metadata.format_version);
  Updates updates;
  if (version != metadata.format_version) updates.emplace_back(iceberg::UpgradeFormatVersion{version});
  if (version >= 3 && metadata.format_version < 3) {
    for (const iceberg::Field& column : metadata.schema().fields) check_not_reserved(column.name);
  }
  if (properties.empty()) return updates;
  if (version == 1 && metadata.format_version == 1) refuse_v1(table);
  check_write_paths(lake, table.name, properties);
  updates.emplace_back(iceberg::SetProperties{std::move(properties)});
  return updates;
}

// The column by which records expire: the first date or timestamp that the spec keeps in order.
const iceberg::Field* expiry_column(const iceberg::PartitionSpec& spec, const iceberg::Schema& schema) {
  using enum iceberg::Transform::Kind;
  for (const iceberg::PartitionField& field : spec.fields) {
    const auto kind = field.transform.kind;
    const iceberg::Field* source = schema.find(field.source_id);
    if (source == nullptr || (kind != Identity && kind != Year && kind != Month && kind != Day && kind != Hour))
      continue;
    if (source->type.id == iceberg::TypeId::Date || iceberg::is_timestamp(source->type.id)) return source;
  }
  return nullptr;
}

// For a table that has no such column now: one other than `next` that it once had, even if that has been dropped.
const iceberg::Field* former_expiry_column(const TableMetadata& table, const iceberg::Field& next) {
  for (const iceberg::PartitionSpec& spec : table.partition_specs) {
    for (const iceberg::Schema& schema : table.schemas) {
      const iceberg::Field* column = expiry_column(spec, schema);
      if (column != nullptr && column->id != next.id) return column;
    }
  }
  return nullptr;
}

void check_retention_keeps_its_column(const TableMetadata& table, const iceberg::PartitionSpec& spec) {
  if (equals_ignoring_case(table.property("frazil.record-retention").value_or("none"), "none")) return;
  const iceberg::Field* after = expiry_column(spec, table.schema());
  if (after == nullptr) return;
  const iceberg::Field* before = expiry_column(table.spec(), table.schema());
  if (before == nullptr) before = former_expiry_column(table, *after);
  if (before == nullptr || before->id == after->id) return;
  throw Error(
      ErrorKind::InvalidDefinition,
      "with this partitioning, 'frazil.record-retention' would delete rows by column " + quote_name(after->name) +
          " instead of " + quote_name(before->name),
      "It goes by the first date or time partition field. Drop the others first, or set it to 'none' for the change.");
}

Updates change_spec(const TableMetadata& table, iceberg::PartitionSpec spec) {
  if (spec == table.spec()) return {};
  check_retention_keeps_its_column(table, spec);
  return {iceberg::AddPartitionSpec{std::move(spec)}, iceberg::SetDefaultSpec{}};
}

// All that the plan was checked against. Changes to rows race only with DROP COLUMN, which looks at delete files.
std::vector<iceberg::Requirement> requirements(const TableMetadata& table, const Alteration& alteration) {
  std::vector<iceberg::Requirement> all = {iceberg::AssertTableUuid{table.table_uuid},
                                           iceberg::AssertFormatVersion{table.format_version},
                                           iceberg::AssertCurrentSchemaId{table.current_schema_id},
                                           iceberg::AssertLastAssignedFieldId{table.last_column_id},
                                           iceberg::AssertDefaultSpecId{table.default_spec_id},
                                           iceberg::AssertLastAssignedPartitionId{table.last_partition_id}};
  if (std::holds_alternative<DropColumn>(alteration)) {
    const iceberg::Snapshot* current = table.current_snapshot();
    all.emplace_back(iceberg::AssertRefSnapshotId{
        .ref = iceberg::kMainBranch,
        .snapshot_id = current == nullptr ? std::nullopt : std::optional(current->snapshot_id)});
  }
  return all;
}

}  // namespace

Updates plan_alteration(Lake& lake, const catalog::Table& table, const Alteration& alteration) {
  const TableMetadata& metadata = *table.metadata;
  if (metadata.format_version == 1 && !std::holds_alternative<SetTableProperties>(alteration)) refuse_v1(table);
  const auto spec_without = [&](const PartitionTerm& term) {
    return without_field(metadata.spec(), term, metadata.schema());
  };
  return std::visit(
      Overloaded{
          [&](const RenameColumn& change) { return rename_column(metadata, change); },
          [&](const AddColumn& change) { return add_column(metadata, change); },
          [&](const DropColumn& change) { return drop_column(lake, table, change); },
          [&](const WidenColumn& change) { return widen_column(metadata, change); },
          [&](const SetDefault& change) { return set_default(metadata, change); },
          [&](const DropDefault& change) { return drop_default(metadata, change); },
          [&](const SetTableProperties& change) { return set_properties(lake, table, change); },
          [&](const AddPartitionField& change) {
            return change_spec(metadata, with_field(metadata.spec(), change.field, metadata));
          },
          [&](const DropPartitionField& change) { return change_spec(metadata, spec_without(change.field)); },
          [&](const ReplacePartitionField& change) {
            return change_spec(metadata, with_field(spec_without(change.from), change.to, metadata));
          },
      },
      alteration);
}

void alter_table(Lake& lake, const catalog::TableName& name, const Alteration& alteration,
                 const CancelCheck& check_cancelled) {
  const auto plan = [&](const catalog::Table& table) -> catalog::TableCommit {
    check_may_alter(table);
    return {.name = table.name,
            .requirements = requirements(*table.metadata, alteration),
            .updates = plan_alteration(lake, table, alteration)};
  };
  commit_metadata(lake, name, plan, check_cancelled);
}

}  // namespace frazil::table
