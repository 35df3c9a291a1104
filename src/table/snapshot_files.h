#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "iceberg/predicate.h"
#include "iceberg/pruning.h"
#include "table/delete_index.h"
#include "table/lake.h"
#include "table/manifest_cache.h"
#include "table/scan_task.h"

namespace frazil::table {

// Where a table's files are read from.
struct FileSource {
  std::shared_ptr<storage::ObjectStore> store;  // null for the lake's own
  std::string name;                             // tells apart sources in which one path means different files
};

// The files of one snapshot of a table, read on demand through the lake's cache. Safe on many threads at once.
class SnapshotFiles {
 public:
  // Of the table's current snapshot.
  SnapshotFiles(Lake& lake, const catalog::Table& table);
  // `snapshot` is one of the table's, or null for a table with no rows yet.
  SnapshotFiles(Lake& lake, catalog::Table table, const iceberg::Snapshot* snapshot, FileSource source = {});

  Lake& lake() const { return *lake_; }
  const catalog::Table& table() const { return table_; }
  const iceberg::TableMetadata& metadata() const { return *table_.metadata; }
  const iceberg::Snapshot* snapshot() const { return snapshot_; }
  std::optional<std::int64_t> snapshot_id() const;
  storage::ObjectStore& store() const { return source_.store ? *source_.store : lake_->store(); }

  // Those with the oldest files come first.
  std::shared_ptr<const ManifestList> manifests() const;
  std::shared_ptr<const Manifest> read(const iceberg::ManifestFile& manifest) const;

  // The data files that may hold rows passing `filter`, oldest first.
  std::vector<ScanTask> plan(const iceberg::Predicate& filter) const;
  // Those of `files`, which may come from another snapshot, that are live in this one, as they are here.
  std::vector<ScanTask> find(const std::vector<EntryPtr>& files) const;
  // Every live file of one kind.
  std::vector<EntryPtr> live(iceberg::ManifestContent content) const;

 private:
  using ManifestFilter = std::function<bool(const iceberg::ManifestFile&)>;
  using EntryFilter = std::function<iceberg::Match(const iceberg::ManifestEntry&)>;

  ManifestList read_list() const;
  // If the manifest must be fetched, so most likely must the `next` ones, and the store is told.
  std::shared_ptr<const Manifest> read(const iceberg::ManifestFile& manifest,
                                       std::span<const iceberg::ManifestFile* const> next) const;
  // The live files of the wanted manifests that match, in order, with no deletes yet. `match` runs on many threads.
  std::vector<ScanTask> select(iceberg::ManifestContent content, const ManifestFilter& wanted,
                               const EntryFilter& match) const;
  DeleteIndex index_deletes(const ManifestFilter& wanted) const;

  Lake* lake_;
  catalog::Table table_;
  const iceberg::Snapshot* snapshot_;
  FileSource source_;
};

// False if the manifest's counts show that all its entries are DELETED ones.
bool may_hold_live_files(const iceberg::ManifestFile& manifest);

}  // namespace frazil::table
