#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "iceberg/predicate.h"
#include "table/lake.h"
#include "table/scan_task.h"

namespace frazil::table {

class ChangeSet;
class ReadLog;
class SnapshotFiles;

// A table's rows at one moment: a snapshot, with a transaction's changes so far laid over it. It never changes,
// so a statement does not see its own writes. Safe on many threads at once.
class TableView {
 public:
  // Outside a transaction, `changes` and `reads` are null.
  TableView(std::shared_ptr<const SnapshotFiles> files, std::shared_ptr<const ChangeSet> changes,
            std::shared_ptr<ReadLog> reads);
  // Of only these data files of the snapshot, in this order.
  TableView(std::shared_ptr<const SnapshotFiles> files, std::vector<ScanTask> only);

  const catalog::Table& table() const;
  const iceberg::TableMetadata& metadata() const { return *table().metadata; }
  // The table's current schema or, for a snapshot asked for by id, that snapshot's.
  const iceberg::Schema& schema() const;
  // Where its files are read from.
  storage::ObjectStore& store() const;

  // The data files that may hold rows passing `filter`, oldest first. Under serializable isolation, this is what
  // records that the transaction read them. Throws Unsupported if one needs a file that is not Parquet.
  std::vector<ScanTask> plan(const iceberg::Predicate& filter) const;
  // The same, from the plan for a filter that `filter` implies.
  std::vector<ScanTask> narrow(const std::vector<ScanTask>& wider, const iceberg::Predicate& filter) const;
  // Whether `plan` has been called.
  bool was_read() const { return was_read_; }

 private:
  std::shared_ptr<const SnapshotFiles> files_;
  std::shared_ptr<const ChangeSet> changes_;
  std::shared_ptr<ReadLog> reads_;
  std::optional<std::vector<ScanTask>> only_;
  mutable std::atomic<bool> was_read_ = false;
};

// How to read a table that no catalog knows.
struct InPlace {
  std::string path;  // a metadata file, or a table's folder
  std::optional<std::int64_t> snapshot_id;
  // For a table that was copied: files recorded under the old prefix are opened under the new one.
  std::string old_prefix;
  std::string new_prefix;
};

std::shared_ptr<const TableView> view_in_place(Lake& lake, const InPlace& source);

}  // namespace frazil::table
