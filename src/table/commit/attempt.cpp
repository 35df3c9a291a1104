#include "table/commit/attempt.h"

#include <algorithm>
#include <utility>

#include "base/random.h"
#include "iceberg/manifest_list_avro.h"
#include "iceberg/next_number.h"
#include "table/commit/manifest_writer.h"
#include "table/commit/rebase.h"
#include "table/commit/removal_fence.h"
#include "table/commit/staged_store.h"
#include "table/commit/summary.h"
#include "table/file_names.h"
#include "table/rewrite.h"

namespace frazil::table {
namespace {

using iceberg::Snapshot;

std::int64_t new_snapshot_id(const iceberg::TableMetadata& table) {
  while (true) {
    const auto id = static_cast<std::int64_t>(random_bits() >> 1);
    if (id != 0 && table.find_snapshot(id) == nullptr) return id;
  }
}

Snapshot write_snapshot(const SnapshotFiles& parent, const FileChanges& changes, std::int64_t id, NewFiles& written) {
  const iceberg::TableMetadata& table = parent.metadata();
  Snapshot snapshot{.snapshot_id = id,
                    .parent_snapshot_id = parent.snapshot_id(),
                    .sequence_number = iceberg::next_number(table.last_sequence_number, "sequence numbers"),
                    // History must stay in order, even if another writer's clock is ahead of ours.
                    .timestamp_ms = std::max(parent.lake().clock().now_ms(), table.last_updated_ms),
                    .summary = summarize(parent, changes),
                    .schema_id = table.current_schema_id};
  if (table.format_version >= 3) snapshot.first_row_id = table.next_row_id;
  const NextManifests next = write_manifests(parent, changes, snapshot, written);
  if (table.format_version >= 3) snapshot.added_rows = next.assigned_rows;
  snapshot.manifest_list = new_manifest_list_location(table, snapshot.snapshot_id);
  written.stage(snapshot.manifest_list, iceberg::write_manifest_list(next.manifests, table.format_version, snapshot));
  return snapshot;
}

// All that the conflict rules and the snapshot were based on.
catalog::TableCommit commit_on_top_of(const SnapshotFiles& current) {
  const iceberg::TableMetadata& table = current.metadata();
  return {.name = current.table().name,
          .requirements = {iceberg::AssertTableUuid{table.table_uuid},
                           iceberg::AssertRefSnapshotId{iceberg::kMainBranch, current.snapshot_id()},
                           iceberg::AssertCurrentSchemaId{table.current_schema_id},
                           iceberg::AssertFormatVersion{table.format_version}}};
}

// The branch keeps its retention settings.
iceberg::SetSnapshotRef move_main(const iceberg::TableMetadata& table, std::int64_t snapshot_id) {
  const auto main = table.refs.find(iceberg::kMainBranch);
  iceberg::SnapshotRef ref = main != table.refs.end() ? main->second : iceberg::SnapshotRef{};
  ref.snapshot_id = snapshot_id;
  return {iceberg::kMainBranch, std::move(ref)};
}

FileChanges rebase_transaction(const Rebase& tables, NewFiles& written) {
  FileChanges changes = write_deletes(tables.current, rebase(tables), written);
  for (const EntryPtr& entry : tables.changes().added()) changes.added.push_back(entry->file);
  return changes;
}

// Whatever stops a rider here, it will meet again in its own turn, and report.
bool can_ride(const Rebase& tables) try {
  // Tables that were registered from one another have one UUID, and so one queue.
  if (tables.pinned.name() != tables.current.table().name) return false;
  check_files_remain(tables);
  check_files_fit(tables);
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace

Attempt::Attempt(Lake& lake, std::span<PinnedTable* const> tables, std::span<Rider* const> riders)
    : lake_(lake), tables_(tables), written_(lake.store()) {
  for (const PinnedTable* pinned : tables) {
    const SnapshotFiles current = pinned->creation ? *pinned->base : SnapshotFiles(lake, load_current(lake, *pinned));
    prepare(*pinned, current);
    take_along(riders, current);
  }
  written_.write_staged();
}

void Attempt::prepare(const PinnedTable& pinned, const SnapshotFiles& current) {
  const std::int64_t snapshot_id = new_snapshot_id(current.metadata());
  const auto amendments = pinned.amend ? pinned.amend(current.table(), snapshot_id) : std::vector<iceberg::Update>{};
  check_files_remain({pinned, current});
  const bool rewrites = pinned.rewrite != nullptr;
  const FileChanges changes =
      rewrites ? rebase_rewrite({pinned, current}, written_) : rebase_transaction({pinned, current}, written_);
  for (const iceberg::DataFile& file : changes.added) added_paths_.push_back(file.path);

  catalog::TableCommit& commit = commits_.emplace_back(pinned.creation ? *pinned.creation : commit_on_top_of(current));
  Trace trace{commit.name, pinned.uuid()};
  if (pinned.amend || (rewrites && lacks_row_ids(current)) || changes.forgets_removed_files || !changes.added.empty() ||
      !changes.removed.empty()) {
    const Snapshot& snapshot = trace.snapshot.emplace(write_snapshot(current, changes, snapshot_id, written_));
    commit.updates.emplace_back(iceberg::AddSnapshot{snapshot});
    const iceberg::SetSnapshotRef tagging{pinned.tag, {snapshot_id, iceberg::SnapshotRef::Kind::Tag}};
    commit.updates.emplace_back(pinned.tag.empty() ? move_main(current.metadata(), snapshot_id) : tagging);
  }
  commit.updates.insert(commit.updates.end(), amendments.begin(), amendments.end());
  if (!commit.updates.empty()) traces_.push_back(std::move(trace));
}

// Each rider's snapshot is the child of the one before it, in the table as the commit so far would leave it.
void Attempt::take_along(std::span<Rider* const> riders, const SnapshotFiles& current) {
  const FileSource staged{std::make_shared<StagedStore>(lake_.store(), written_)};
  std::vector<iceberg::Update>& updates = commits_.back().updates;
  catalog::Table ahead = current.table();
  std::size_t applied = 0;
  for (Rider* rider : riders) {
    if (!can_ride({rider->table, current})) continue;
    const auto pending = std::span(updates).subspan(std::exchange(applied, updates.size()));
    ahead.metadata = std::make_shared<const iceberg::TableMetadata>(
        iceberg::apply_updates(ahead.metadata.get(), "", pending, lake_.clock().now_ms()));
    const SnapshotFiles parent(lake_, ahead, ahead.metadata->current_snapshot(), staged);

    FileChanges changes;
    for (const EntryPtr& entry : rider->table.changes->added()) changes.added.push_back(entry->file);
    rider->snapshot_id = new_snapshot_id(*ahead.metadata);
    updates.emplace_back(iceberg::AddSnapshot{write_snapshot(parent, changes, rider->snapshot_id, written_)});
    updates.emplace_back(move_main(*ahead.metadata, rider->snapshot_id));
    riders_.push_back(rider);
  }
  // They may all be of one millisecond, and some readers take the newest snapshot for the current one.
  if (!riders_.empty()) ++std::get<iceberg::AddSnapshot>(updates[updates.size() - 2]).snapshot.timestamp_ms;
}

void Attempt::send() const {
  if (!traces_.empty()) lake_.catalog().commit(commits_);
}

// The tables commit together, so proof about one is proof about all.
Outcome Attempt::look_up() const {
  for (const Trace& trace : traces_) {
    if (const Outcome outcome = look_up(trace); outcome != Outcome::Unknown) return outcome;
  }
  return Outcome::Unknown;
}

// That our snapshot is absent proves nothing: it may be on its way, or have expired. But a table gives out each
// sequence number once, so if another child of our parent has ours, we never landed and never will.
Outcome Attempt::look_up(const Trace& trace) const {
  const auto table = lake_.catalog().load_table(trace.name);
  if (!table || table->metadata->table_uuid != trace.uuid) return Outcome::Unknown;
  if (!trace.snapshot) return Outcome::Landed;
  const Snapshot& ours = *trace.snapshot;
  const iceberg::TableMetadata& now = *table->metadata;
  const auto shows_ours = [&](const Snapshot& snapshot) {
    return snapshot.snapshot_id == ours.snapshot_id || snapshot.parent_snapshot_id == ours.snapshot_id;
  };
  if (std::ranges::any_of(now.snapshots, shows_ours)) return Outcome::Landed;
  if (!ours.parent_snapshot_id && !can_fence(lake_, *table)) return Outcome::Unknown;
  if (std::ranges::contains(now.snapshots, ours.sequence_number, &Snapshot::sequence_number)) return Outcome::Lost;
  // Clean-up takes a number for no snapshot. Then the proof is a history that leads back to our parent without ours.
  if (now.last_sequence_number < ours.sequence_number) return Outcome::Unknown;
  const Snapshot* step = now.current_snapshot();
  if (!ours.parent_snapshot_id) return step == nullptr ? Outcome::Lost : Outcome::Unknown;
  for (std::size_t left = now.snapshots.size(); step != nullptr && left > 0; --left) {
    if (step->snapshot_id == ours.parent_snapshot_id) return Outcome::Lost;
    step = step->parent_snapshot_id ? now.find_snapshot(*step->parent_snapshot_id) : nullptr;
  }
  return Outcome::Unknown;
}

std::string Attempt::describe() const {
  const Trace& trace = traces_.front();
  if (trace.snapshot) return describe_snapshot(trace.snapshot->snapshot_id, trace.name);
  return "table \"" + trace.name.to_string() + "\" with UUID " + trace.uuid;
}

void Attempt::settle(Outcome outcome) {
  written_.keep_all();
  for (PinnedTable* pinned : tables_) {
    for (const std::string& path : added_paths_) pinned->data_files.keep(path);
  }
  for (Rider* rider : riders_) {
    for (const EntryPtr& entry : rider->table.changes->added()) rider->table.data_files.keep(entry->file.path);
    rider->outcome = outcome;
  }
}

std::string describe_snapshot(std::int64_t snapshot_id, const catalog::TableName& table) {
  return "snapshot " + std::to_string(snapshot_id) + " of table \"" + table.to_string() + "\"";
}

}  // namespace frazil::table
