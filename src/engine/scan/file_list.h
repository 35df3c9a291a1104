#pragma once

#include "engine/scan/scan_source.h"

namespace frazil::engine {

// The data files that one scan reads. They are planned when first asked for, which is after the optimizer has
// pushed its filters down.
class FileList final : public duckdb::MultiFileList {
 public:
  explicit FileList(std::shared_ptr<ScanSource> source) : source_(std::move(source)) {}

  ScanSource& source() const { return *source_; }
  const std::vector<table::ScanTask>& tasks() const;

  // For a DELETE of the rows that pass `condition`: leaves out, and returns, the files that it provably empties.
  std::vector<table::ScanTask> skip_files_matching(const iceberg::Predicate& condition);

  duckdb::unique_ptr<MultiFileList> ComplexFilterPushdown(ClientContext& context,
                                                          const duckdb::MultiFileOptions& options,
                                                          duckdb::MultiFilePushdownInfo& info,
                                                          Expressions& filters) const override;
  // The filters of a scan that is about to start, which include what its joins have learnt.
  duckdb::unique_ptr<MultiFileList> DynamicFilterPushdown(ClientContext& context,
                                                          const duckdb::MultiFileOptions& options,
                                                          const duckdb::vector<std::string>& names,
                                                          const duckdb::vector<LogicalType>& types,
                                                          const duckdb::vector<column_t>& columns,
                                                          duckdb::TableFilterSet& filters) const override;

  duckdb::vector<duckdb::OpenFileInfo> GetAllFiles() const override;
  duckdb::FileExpandResult GetExpandResult() const override;
  idx_t GetTotalFileCount() const override { return tasks().size(); }
  duckdb::unique_ptr<duckdb::NodeStatistics> GetCardinality(ClientContext& context) const override;
  duckdb::unique_ptr<MultiFileList> Copy() const override;

 private:
  using Tasks = std::shared_ptr<const std::vector<table::ScanTask>>;

  duckdb::OpenFileInfo GetFile(idx_t index) const override;
  duckdb::unique_ptr<FileList> narrowed(iceberg::Predicate filter) const;

  std::shared_ptr<ScanSource> source_;
  iceberg::Predicate filter_;
  std::vector<table::ScanTask> skipped_;
  Tasks wider_;  // of a list that this one was narrowed from, if that had been planned

  mutable std::mutex mutex_;
  mutable Tasks tasks_;  // set once, under the mutex
};

}  // namespace frazil::engine
