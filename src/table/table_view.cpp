#include "table/table_view.h"

#include "base/error.h"
#include "iceberg/pruning.h"
#include "table/commit/change_set.h"
#include "table/commit/read_log.h"
#include "table/snapshot_files.h"

namespace frazil::table {
namespace {

void check_readable(const iceberg::DataFile& file) {
  using iceberg::FileFormat;
  if (file.format != FileFormat::Avro && file.format != FileFormat::Orc) return;
  const char* format = file.format == FileFormat::Avro ? "Avro" : "ORC";
  throw Error(ErrorKind::Unsupported, file.path + " is an " + format + " file, and only Parquet files can be read",
              "Rewrite the table's files as Parquet with the engine that wrote them.");
}

}  // namespace

TableView::TableView(std::shared_ptr<const SnapshotFiles> files, std::shared_ptr<const ChangeSet> changes,
                     std::shared_ptr<ReadLog> reads)
    : files_(std::move(files)), changes_(std::move(changes)), reads_(std::move(reads)) {}

TableView::TableView(std::shared_ptr<const SnapshotFiles> files, std::vector<ScanTask> only)
    : files_(std::move(files)), only_(std::move(only)) {}

const catalog::Table& TableView::table() const { return files_->table(); }

const iceberg::Schema& TableView::schema() const { return metadata().schema(); }

storage::ObjectStore& TableView::store() const { return files_->store(); }

std::vector<ScanTask> TableView::plan(const iceberg::Predicate& filter) const {
  if (reads_) reads_->note(filter);
  was_read_ = true;
  auto tasks = only_ ? narrow(*only_, filter) : files_->plan(filter);
  if (changes_) changes_->lay_over(tasks, metadata(), filter);
  for (const ScanTask& task : tasks) {
    check_readable(task.data->file);
    for (const EntryPtr& deletes : task.deletes) check_readable(deletes->file);
  }
  return tasks;
}

std::vector<ScanTask> TableView::narrow(const std::vector<ScanTask>& wider, const iceberg::Predicate& filter) const {
  const iceberg::Pruner pruner(metadata(), filter);
  std::vector<ScanTask> kept;
  for (const ScanTask& task : wider) {
    const iceberg::Match match = pruner.match(*task.data);
    if (match != iceberg::Match::None) kept.emplace_back(task).matches_all = match == iceberg::Match::All;
  }
  return kept;
}

}  // namespace frazil::table
