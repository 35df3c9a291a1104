#include "table/commit/removal_fence.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "base/random.h"
#include "catalog/open_catalog.h"
#include "iceberg/next_number.h"
#include "table/cleanup_notes.h"
#include "table/commit/metadata_commit.h"
#include "table/file_names.h"

namespace frazil::table {
namespace {

// The REST protocol can assert nothing else that would stop a snapshot from landing, short of moving a branch.
std::vector<iceberg::Update> take_sequence_number(const iceberg::TableMetadata& table, std::int64_t now_ms) {
  const iceberg::Snapshot* current = table.current_snapshot();
  iceberg::Snapshot passing{
      .snapshot_id = static_cast<std::int64_t>(random_bits() >> 1),
      .parent_snapshot_id = current != nullptr ? std::optional(current->snapshot_id) : std::nullopt,
      .sequence_number = iceberg::next_number(table.last_sequence_number, "sequence numbers"),
      .timestamp_ms = std::max(now_ms, table.last_updated_ms),
      .manifest_list = current != nullptr ? current->manifest_list : "",
      .summary = {{"operation", "append"}},
      .schema_id = table.current_schema_id};
  if (passing.manifest_list.empty()) passing.manifest_list = new_metadata_location(table, ".avro");
  if (table.format_version >= 3) {
    passing.first_row_id = table.next_row_id;
    passing.added_rows = 0;
  }
  return {iceberg::AddSnapshot{passing}, iceberg::RemoveSnapshots{{passing.snapshot_id}}};
}

// Snapshots that have expired look the same, which costs only a needless check.
bool may_be_fenced(const Rebase& tables) {
  const std::int64_t pinned_at = tables.base().metadata().last_sequence_number;
  const iceberg::TableMetadata& table = tables.current.metadata();
  const auto is_later = [&](const iceberg::Snapshot& snapshot) { return snapshot.sequence_number > pinned_at; };
  return std::ranges::count_if(table.snapshots, is_later) != table.last_sequence_number - pinned_at;
}

Error lost_file(const Rebase& tables, const std::string& path) {
  return conflict(tables.pinned, "wrote " + path, "removed that file as unreferenced");
}

}  // namespace

bool can_fence(Lake& lake, const catalog::Table& table) {
  return table.metadata->current_snapshot() != nullptr || !catalog::is_remote(lake.catalog().in(table.name.database));
}

std::string fence_off(Lake& lake, const catalog::Table& table, std::set<std::string> names,
                      const CancelCheck& check_cancelled) {
  const std::string note =
      write_note(lake, *table.metadata, {.kind = CleanupNote::Kind::Removal, .files = std::move(names)});
  NewFiles unless_fenced(lake.store());
  unless_fenced.add(note);
  const auto plan = [&](const catalog::Table& current) {
    check_same_table(table, current);
    return catalog::TableCommit{.name = current.name,
                                .requirements = {iceberg::AssertTableUuid{table.metadata->table_uuid}},
                                .updates = take_sequence_number(*current.metadata, lake.clock().now_ms())};
  };
  commit_metadata(lake, table.name, plan, check_cancelled);
  unless_fenced.keep_all();
  return note;
}

void check_files_remain(const Rebase& tables) {
  const std::vector<EntryPtr>& added = tables.changes().added();
  // A transaction that a client keeps open may also have met another engine's clean-up, which sets no fence.
  if (added.empty()) return;
  const bool is_fenced = may_be_fenced(tables);
  if (!is_fenced && !tables.pinned.spans_statements) return;
  storage::ObjectStore& store = tables.current.store();
  // A removal whose fence is still to come has removed nothing, and that fence will make this attempt fail.
  const auto notes =
      is_fenced ? read_notes(store, tables.current.metadata(), CleanupNote::Kind::Removal) : std::vector<CleanupNote>{};
  for (const CleanupNote& note : notes) {
    for (const EntryPtr& entry : added) {
      if (note.files.contains(std::string(file_name(entry->file.path)))) throw lost_file(tables, entry->file.path);
    }
  }
  parallel_for(added.size(), [&](std::size_t index) {
    if (!store.exists(added[index]->file.path)) throw lost_file(tables, added[index]->file.path);
  });
}

}  // namespace frazil::table
