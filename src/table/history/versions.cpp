#include "table/history/versions.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "iceberg/time_text.h"
#include "table/snapshot_files.h"

namespace frazil::table {
namespace {

using iceberg::Snapshot;

constexpr std::int64_t kMicrosPerMs = 1000;

[[noreturn]] void refuse_version(const catalog::Table& table, const std::string& missing, const std::string& listing) {
  throw Error(ErrorKind::UndefinedObject, "table " + quote_name(table.name.to_string()) + " has no " + missing,
              "See " + quote_name(table.name.table + listing) + " for those that it has.");
}

const Snapshot& find_named(const catalog::Table& table, const std::string& name) {
  const iceberg::TableMetadata& metadata = *table.metadata;
  const auto ref = metadata.refs.find(name);
  const auto id = ref != metadata.refs.end() ? ref->second.snapshot_id : parse_number<std::int64_t>(name);
  if (!id) refuse_version(table, "tag or branch " + quote_name(name), "$refs");
  const Snapshot* snapshot = metadata.find_snapshot(*id);
  if (snapshot == nullptr) refuse_version(table, "snapshot " + std::to_string(*id), "$snapshots");
  return *snapshot;
}

const Snapshot& find_current_at(const catalog::Table& table, AtTime time) {
  const auto& log = table.metadata->snapshot_log;
  for (const iceberg::SnapshotLogEntry& entry : std::views::reverse(log)) {
    if (entry.timestamp_ms > time.micros / kMicrosPerMs) continue;
    if (const Snapshot* snapshot = table.metadata->find_snapshot(entry.snapshot_id)) return *snapshot;
    refuse_version(table, "snapshot of that time: it has expired", "$history");
  }
  if (log.empty()) refuse_version(table, "snapshot of that time: its history is empty", "$history");
  // No entry is at or before the time, but the product must still fit.
  const std::int64_t first = std::clamp<std::int64_t>(log.front().timestamp_ms, 0, INT64_MAX / kMicrosPerMs);
  refuse_version(table,
                 "snapshot of that time: its history begins at " +
                     iceberg::to_iso_text(iceberg::TypeId::Timestamptz, first * kMicrosPerMs),
                 "$history");
}

bool names_branch(const iceberg::TableMetadata& table, const Version& version) {
  const auto* name = std::get_if<std::string>(&version);
  const auto ref = name == nullptr ? table.refs.end() : table.refs.find(*name);
  return ref != table.refs.end() && ref->second.kind == iceberg::SnapshotRef::Kind::Branch;
}

}  // namespace

const Snapshot& find_version(const catalog::Table& table, const Version& version) {
  const auto* name = std::get_if<std::string>(&version);
  return name != nullptr ? find_named(table, *name) : find_current_at(table, std::get<AtTime>(version));
}

std::shared_ptr<const SnapshotFiles> files_as_of(Lake& lake, const catalog::Table& table, const Version& version) {
  const Snapshot& snapshot = find_version(table, version);
  const int schema_id = snapshot.schema_id.value_or(table.metadata->current_schema_id);
  catalog::Table then = table;
  if (schema_id != table.metadata->current_schema_id && !names_branch(*table.metadata, version)) {
    // With this, pruning and partition values have the types of the schema that the rows are read in.
    auto metadata = std::make_shared<iceberg::TableMetadata>(*table.metadata);
    metadata->current_schema_id = schema_id;
    then.metadata = std::move(metadata);
  }
  return std::make_shared<const SnapshotFiles>(lake, then, then.metadata->find_snapshot(snapshot.snapshot_id));
}

std::set<std::int64_t> current_ancestors(const iceberg::TableMetadata& table) {
  std::set<std::int64_t> ids;
  const Snapshot* snapshot = table.current_snapshot();
  while (snapshot != nullptr && ids.insert(snapshot->snapshot_id).second) {
    const std::optional<std::int64_t> parent = snapshot->parent_snapshot_id;
    snapshot = parent ? table.find_snapshot(*parent) : nullptr;
  }
  return ids;
}

}  // namespace frazil::table
