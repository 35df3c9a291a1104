#include "iceberg/metadata_logs.h"

#include <algorithm>
#include <utility>

#include "base/number_text.h"

namespace frazil::iceberg {
namespace {

constexpr int kDefaultPreviousVersions = 100;

}  // namespace

// Only the snapshot that a commit ends on was ever current. A new one is so from its own time, an old one from now.
void log_current_snapshot(TableMetadata& table, const TableMetadata* base) {
  const Snapshot* current = table.current_snapshot();
  const Snapshot* previous = base == nullptr ? nullptr : base->current_snapshot();
  if (current == nullptr || (previous != nullptr && previous->snapshot_id == current->snapshot_id)) return;
  const bool existed = base != nullptr && base->find_snapshot(current->snapshot_id) != nullptr;
  std::int64_t since = existed ? table.last_updated_ms : current->timestamp_ms;
  if (!table.snapshot_log.empty()) since = std::max(since, table.snapshot_log.back().timestamp_ms);
  table.snapshot_log.push_back({.timestamp_ms = since, .snapshot_id = current->snapshot_id});
  table.last_updated_ms = std::max(table.last_updated_ms, since);
}

void log_previous_version(TableMetadata& table, MetadataLogEntry previous) {
  const auto wanted = table.property("write.metadata.previous-versions-max").and_then(parse_number<int>);
  const int kept = std::max(1, wanted.value_or(kDefaultPreviousVersions));
  auto& log = table.metadata_log;
  if (!log.empty()) previous.timestamp_ms = std::max(previous.timestamp_ms, log.back().timestamp_ms);
  table.last_updated_ms = std::max(table.last_updated_ms, previous.timestamp_ms);
  log.push_back(std::move(previous));
  if (std::ssize(log) > kept) log.erase(log.begin(), log.end() - kept);
}

}  // namespace frazil::iceberg
