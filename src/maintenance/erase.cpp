// A deleted row lingers in its data file, in equality delete files, in the column bounds of manifest entries, DELETED
// ones included, and in whatever a writer that failed left behind. So the files with deletes are written again, then
// the manifests with DELETED entries, and then all that the result does not need is removed, whatever its age.

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "maintenance/compaction.h"
#include "maintenance/file_removal.h"
#include "maintenance/snapshot_expiry.h"
#include "maintenance/vacuum.h"
#include "storage/location.h"
#include "table/commit/metadata_commit.h"
#include "table/rewrite.h"

namespace frazil::maintenance {
namespace {

using iceberg::ManifestFile;

constexpr int kMaxErasePasses = 5;

std::string cannot_erase(const catalog::Table& table) {
  return "cannot erase the deleted rows of table " + quote_name(table.name.to_string()) + ": ";
}

[[noreturn]] void refuse_outside(const catalog::Table& table, std::string_view path) {
  throw Error(ErrorKind::PermissionDenied,
              cannot_erase(table) + quote_name(path) + " is outside its location, where nothing is ever removed");
}

void check_writes_stay_inside(const catalog::Table& table) {
  for (const char* key : iceberg::kWritePathProperties) {
    const auto path = table.metadata->property(key);
    if (path && !storage::contains(table.metadata->location, *path)) refuse_outside(table, *path);
  }
}

// The data files of the current snapshot of which no row is deleted.
std::set<std::string> whole_files(const table::SnapshotFiles& files) {
  std::set<std::string> paths;
  for (const table::ScanTask& task : files.plan({})) {
    if (task.deletes.empty()) paths.insert(task.data->file.path);
  }
  return paths;
}

bool names_only(const std::set<std::string>& paths, const table::SnapshotFiles& files) {
  const auto manifests = files.manifests();
  return std::ranges::all_of(*manifests, [&](const ManifestFile& manifest) {
    const auto entries = files.read(manifest);
    return std::ranges::all_of(*entries, [&](const auto& entry) { return paths.contains(entry.file.path); });
  });
}

// Only `main` moves on from here, so a ref is harmless only if all that it names is whole in `main`.
void check_no_ref_in_the_way(table::Lake& lake, const catalog::Table& table) {
  const std::set<std::string> whole = whole_files({lake, table});
  for (const auto& [name, ref] : table.metadata->refs) {
    if (name == iceberg::kMainBranch) continue;
    if (names_only(whole, {lake, table, table.metadata->find_snapshot(ref.snapshot_id)})) continue;
    const bool is_tag = ref.kind == iceberg::SnapshotRef::Kind::Tag;
    throw Error(
        ErrorKind::WrongState,
        cannot_erase(table) + (is_tag ? "tag " : "branch ") + quote_name(name) + " keeps files that may hold them",
        is_tag ? "Drop it with ALTER TABLE ... DROP TAG, and run this again."
               : "Drop it with the engine that made it, and run this again.");
  }
}

void rewrite_files_with_deletes(table::Lake& lake, engine::Connection& connection, const catalog::Table& table,
                                const table::CancelCheck& check_cancelled) {
  if (table::SnapshotFiles(lake, table).live(iceberg::ManifestContent::Deletes).empty()) return;
  const CompactionOptions options{.effort = Effort::DeletesOnly, .give_way = table::GiveWay::ToMadeChanges};
  for (int pass = 0; pass < kMaxErasePasses; ++pass) {
    if (compact(lake, connection, table.name, {}, check_cancelled, options).files_skipped == 0) return;
  }
  throw Error(ErrorKind::Conflict, cannot_erase(table) + "other writers are changing files that hold them",
              "Run it again once the open transactions have ended.");
}

void rewrite_manifests_of_removed_files(table::Lake& lake, const catalog::Table& table,
                                        const table::CancelCheck& check_cancelled) {
  const auto manifests = table::SnapshotFiles(lake, table).manifests();
  if (std::ranges::all_of(*manifests, [](const ManifestFile& manifest) { return manifest.deleted_files_count == 0; }))
    return;
  table::commit_rewrite(lake, table, {.forgets_removed_files = true}, check_cancelled);
}

// `clean` is a version whose current snapshot has no trace of the rows.
Expiry all_history(table::Lake& lake, const catalog::Table& table, const catalog::Table& clean) {
  const iceberg::Snapshot* current = table.metadata->current_snapshot();
  const iceberg::Snapshot* oldest_clean = clean.metadata->current_snapshot();
  if (current != nullptr && oldest_clean != nullptr && current->sequence_number < oldest_clean->sequence_number) {
    throw Error(ErrorKind::Conflict, cannot_erase(table) + "it was rolled back meanwhile");
  }
  check_no_ref_in_the_way(lake, table);
  Expiry expiry;
  for (const iceberg::Snapshot& snapshot : table.metadata->snapshots) expiry.snapshots.insert(snapshot.snapshot_id);
  for (const auto& [name, ref] : table.metadata->refs) expiry.snapshots.erase(ref.snapshot_id);
  return expiry;
}

}  // namespace

VacuumReport erase_deleted_rows(table::Lake& lake, engine::Connection& connection, const catalog::Table& table,
                                const table::CancelCheck& check_cancelled) {
  if (table.metadata->format_version < 2) table::refuse_v1(table);
  check_may_remove_files(lake, table);
  check_writes_stay_inside(table);
  check_no_ref_in_the_way(lake, table);
  const auto reload = [&] {
    catalog::Table current = lake.load(table.name);
    table::check_same_table(table, current);
    return current;
  };

  rewrite_files_with_deletes(lake, connection, table, check_cancelled);
  rewrite_manifests_of_removed_files(lake, reload(), check_cancelled);
  const catalog::Table clean = reload();
  const auto rule = [&](const catalog::Table& version) { return all_history(lake, version, clean); };
  VacuumReport report{.expiry = expire_snapshots(lake, clean, rule, check_cancelled)};
  report.garbage = remove_files(lake, clean, {.spare_open_work = false}, check_cancelled);
  if (!report.garbage.outside.empty()) refuse_outside(table, report.garbage.outside.front());
  return report;
}

}  // namespace frazil::maintenance
