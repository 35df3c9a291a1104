#include "table/foreign/foreign_rules.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/time_units.h"
#include "storage/location.h"
#include "table/check/metadata_check.h"
#include "table/columns.h"
#include "table/managed.h"
#include "table/placement.h"
#include "table/typed_properties.h"

namespace frazil::table {
namespace {

using iceberg::TableMetadata;
using iceberg::Update;

// The stream's positions say which records the table holds, so main may only go on by snapshots that change no row.
void check_only_compacts(const catalog::Table& table, const std::vector<Update>& updates) {
  const iceberg::Snapshot* current = table.metadata->current_snapshot();
  std::optional<std::int64_t> head = current == nullptr ? std::nullopt : std::optional(current->snapshot_id);
  const auto compacts = [&](const Update& update) {
    if (const auto* move = std::get_if<iceberg::SetSnapshotRef>(&update)) {
      return move->name == iceberg::kMainBranch && move->ref.snapshot_id == head;
    }
    const auto* add = std::get_if<iceberg::AddSnapshot>(&update);
    if (add == nullptr || !add->snapshot.summary.contains("operation")) return false;
    if (add->snapshot.summary.at("operation") != "replace") return false;
    if (add->snapshot.parent_snapshot_id != std::exchange(head, add->snapshot.snapshot_id))
      throw Error(ErrorKind::LostRace, "the compaction does not follow the table's current snapshot");
    return true;
  };
  if (std::ranges::all_of(updates, compacts)) return;
  throw Error(ErrorKind::PermissionDenied,
              "cannot change " + quote_name(table.name.to_string()) +
                  ": it is a streaming table, which other engines may only compact",
              "Use ALTER STREAMING TABLE, whose DETACH leaves an ordinary table.");
}

// Only what is new to the table and stays in it. A format version is returned, since it is no property.
std::optional<int> vet_properties(Lake& lake, const catalog::Table& base, const TableMetadata& next,
                                  iceberg::Properties& properties) {
  iceberg::Properties changed;
  for (const auto& [key, value] : properties) {
    const bool is_new = !base.metadata || base.metadata->property(key) != value;
    if (is_new && next.property(key) == value) changed.emplace(key, value);
  }
  std::erase_if(properties, [&](const auto& property) { return changed.contains(property.first); });
  auto [version, stored] = parse_properties(changed, next.schema(), next.properties);
  check_write_paths(lake, base.name, stored);
  stored.merge(properties);
  properties = std::move(stored);
  return version;
}

std::string vetted_location(Lake& lake, const catalog::Table& base, const TableMetadata& next) {
  std::string location = storage::absolute_uri(next.location);
  if (base.metadata && location == storage::absolute_uri(base.metadata->location)) return base.metadata->location;
  if (location == default_location(lake, base.name, next.table_uuid)) return location;
  // Files that are there already are the table's only if it is new, or is replaced together with its rows.
  const bool brings_files = !base.metadata || next.last_sequence_number != base.metadata->last_sequence_number;
  return brings_files ? checked_staged_location(lake, base.name, location)
                      : checked_location(lake, location, base.name);
}

// Every later snapshot would have to be as late, and none would ever expire.
void check_not_in_future(Lake& lake, const TableMetadata* base, const iceberg::Snapshot& snapshot) {
  const std::int64_t latest_ms = std::max(lake.clock().now_ms(), base == nullptr ? 0 : base->last_updated_ms);
  if (snapshot.timestamp_ms <= latest_ms || snapshot.timestamp_ms - latest_ms <= kDayMs) return;
  throw Error(ErrorKind::InvalidArgument, "the snapshot's timestamp-ms lies more than a day in the future");
}

void check_columns(const TableMetadata* base, const TableMetadata& next) {
  if (next.schema().fields.empty()) throw Error(ErrorKind::InvalidDefinition, "a table needs at least one column");
  std::vector<iceberg::Field> added;
  std::vector<iceberg::Field> kept;
  for (const iceberg::Field& column : next.schema().fields) {
    const iceberg::Field* before = base == nullptr ? nullptr : base->schema().find(column.id);
    (before != nullptr && full_names({*before}) == full_names({column}) ? kept : added).push_back(column);
  }
  check_names(added, kept);
}

// Manifests know a partition field by its id alone. Only v1 numbers the fields of each spec afresh.
void check_partition_ids(const TableMetadata* base, const TableMetadata& next) {
  if (base == nullptr || next.format_version == 1) return;
  const auto means_other = [](const iceberg::PartitionField& a, const iceberg::PartitionField& b) {
    constexpr auto kVoid = iceberg::Transform::Kind::Void;
    if (a.field_id != b.field_id || a.transform.kind == kVoid || b.transform.kind == kVoid) return false;
    return a.source_id != b.source_id || a.transform != b.transform;
  };
  for (const iceberg::PartitionSpec& spec : next.partition_specs) {
    if (std::ranges::contains(base->partition_specs, spec)) continue;
    for (const iceberg::PartitionField& field : spec.fields) {
      for (const iceberg::PartitionSpec& other : next.partition_specs) {
        if (std::ranges::none_of(other.fields, [&](const auto& each) { return means_other(field, each); })) continue;
        throw Error(ErrorKind::InvalidArgument, "partition field " + quote_name(field.name) + " has the id " +
                                                    std::to_string(field.field_id) + ", which another field has");
      }
    }
  }
}

void check_no_new_fault(const TableMetadata* base, const TableMetadata& next) {
  const std::vector<std::string> faults = check_metadata(next);
  if (faults.empty()) return;
  const std::vector<std::string> old = base == nullptr ? std::vector<std::string>{} : check_metadata(*base);
  for (const std::string& fault : faults) {
    if (!std::ranges::contains(old, fault)) throw Error(ErrorKind::InvalidArgument, fault);
  }
}

}  // namespace

std::vector<Update> vetted_updates(Lake& lake, const catalog::Table& base, std::vector<Update> updates) {
  const TableMetadata* before = base.metadata.get();
  if (before != nullptr && is_streaming(*before)) check_only_compacts(base, updates);
  const TableMetadata next = iceberg::apply_updates(before, {}, updates, lake.clock().now_ms());
  check_columns(before, next);
  check_partition_ids(before, next);
  check_no_new_fault(before, next);

  std::optional<int> version;
  for (Update& update : updates) {
    if (auto* move = std::get_if<iceberg::SetLocation>(&update)) move->location = vetted_location(lake, base, next);
    if (auto* add = std::get_if<iceberg::AddSnapshot>(&update)) check_not_in_future(lake, before, add->snapshot);
    if (auto* set = std::get_if<iceberg::SetProperties>(&update))
      version = std::max(version, vet_properties(lake, base, next, set->updates));
  }
  if (version && version != next.format_version) {
    throw Error(ErrorKind::InvalidArgument, "table property 'format-version' is not the table's format version",
                "Change that with the action upgrade-format-version.");
  }
  return updates;
}

}  // namespace frazil::table
