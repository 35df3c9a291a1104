#include "engine/scan/file_list.h"

#include "engine/errors.h"
#include "engine/scan/predicates.h"
#include "engine/scan/store_file_system.h"

namespace frazil::engine {

const std::vector<table::ScanTask>& FileList::tasks() const {
  const std::scoped_lock lock(mutex_);
  if (tasks_) return *tasks_;

  auto planned = called_by_duckdb(
      [&] { return wider_ ? source_->view().narrow(*wider_, filter_) : source_->view().plan(filter_); });
  if (!skipped_.empty()) {
    std::unordered_set<std::string_view> paths;
    for (const auto& task : skipped_) paths.insert(task.data->file.path);
    std::erase_if(planned, [&](const table::ScanTask& task) { return paths.contains(task.data->file.path); });
  }
  tasks_ = std::make_shared<const std::vector<table::ScanTask>>(std::move(planned));
  return *tasks_;
}

std::vector<table::ScanTask> FileList::skip_files_matching(const iceberg::Predicate& condition) {
  // Such a condition proves nothing, and planning with it would count as reading the whole table.
  if (condition.op == iceberg::Predicate::Op::Opaque) return {};
  skipped_ = source_->view().plan(condition);
  std::erase_if(skipped_, [](const table::ScanTask& task) { return !task.matches_all; });
  return skipped_;
}

duckdb::unique_ptr<FileList> FileList::narrowed(iceberg::Predicate filter) const {
  auto list = make_uniq<FileList>(source_);
  list->filter_ = iceberg::all_of({filter_, std::move(filter)});
  list->skipped_ = skipped_;
  const std::scoped_lock lock(mutex_);
  list->wider_ = tasks_ ? tasks_ : wider_;
  return list;
}

duckdb::unique_ptr<duckdb::MultiFileList> FileList::ComplexFilterPushdown(ClientContext& context,
                                                                          const duckdb::MultiFileOptions& /*options*/,
                                                                          duckdb::MultiFilePushdownInfo& info,
                                                                          Expressions& filters) const {
  if (filters.empty()) return nullptr;
  return narrowed(to_predicate(context, *source_, info.table_index, info.column_ids, filters));
}

duckdb::unique_ptr<duckdb::MultiFileList> FileList::DynamicFilterPushdown(ClientContext& context,
                                                                          const duckdb::MultiFileOptions& /*options*/,
                                                                          const duckdb::vector<std::string>& /*names*/,
                                                                          const duckdb::vector<LogicalType>& types,
                                                                          const duckdb::vector<column_t>& columns,
                                                                          duckdb::TableFilterSet& filters) const {
  Expressions conditions;
  for (const auto& [index, filter] : filters.filters) {
    const column_t column = columns[index];
    const LogicalType type = duckdb::IsVirtualColumn(column) ? LogicalType::BIGINT : types[column];
    conditions.push_back(filter->ToExpression(duckdb::BoundColumnRefExpression(type, {0, index})));
  }
  if (conditions.empty()) return nullptr;
  return narrowed(to_predicate(context, *source_, 0, columns, conditions));
}

duckdb::OpenFileInfo FileList::GetFile(idx_t index) const {
  if (index >= tasks().size()) return {};
  return stored_file(source_->view().store(), tasks()[index].data->file.path);
}

duckdb::vector<duckdb::OpenFileInfo> FileList::GetAllFiles() const {
  duckdb::vector<duckdb::OpenFileInfo> files;
  for (idx_t index = 0; index < tasks().size(); ++index) files.push_back(GetFile(index));
  return files;
}

// A single file is reported as several, or DuckDB would give it as many threads as the row groups of a file that
// it opened while binding, and it opened none.
duckdb::FileExpandResult FileList::GetExpandResult() const {
  return tasks().empty() ? duckdb::FileExpandResult::NO_FILES : duckdb::FileExpandResult::MULTIPLE_FILES;
}

duckdb::unique_ptr<duckdb::NodeStatistics> FileList::GetCardinality(ClientContext& /*context*/) const {
  idx_t rows = 0;
  for (const auto& task : tasks()) rows += task.data->file.record_count;
  return make_uniq<duckdb::NodeStatistics>(rows, rows);
}

duckdb::unique_ptr<duckdb::MultiFileList> FileList::Copy() const { return narrowed({}); }

}  // namespace frazil::engine
