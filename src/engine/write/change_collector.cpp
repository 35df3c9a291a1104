#include "engine/write/change_collector.h"

#include <duckdb/common/arrow/arrow_converter.hpp>
#include <duckdb/function/create_sort_key.hpp>
#include <duckdb/parallel/task_scheduler.hpp>
#include <duckdb/storage/buffer_manager.hpp>

#include "base/error.h"
#include "engine/write/multiple_matches.h"

namespace frazil::engine {
namespace {

// The writer's buffers are not DuckDB's, so they come on top of the memory limit.
constexpr std::int64_t kWriterShareOfMemory = 4;

template <typename Keep>
void keep_rows(DataChunk& rows, Keep keep) {
  duckdb::SelectionVector kept(rows.size());
  idx_t count = 0;
  for (idx_t row = 0; row < rows.size(); ++row) {
    if (keep(row)) kept.set_index(count++, row);
  }
  if (count < rows.size()) rows.Slice(kept, count);
}

const std::int64_t* flat_integers(DataChunk& rows, idx_t column) {
  rows.data[column].Flatten(rows.size());
  return duckdb::FlatVector::GetData<std::int64_t>(rows.data[column]);
}

std::int64_t live_rows(const ScanSource& source, const table::ScanTask& task) {
  const std::int64_t rows = task.data->file.record_count;
  if (!task.has_deletes()) return rows;
  return rows - static_cast<std::int64_t>(source.deletes().deleted_positions(task).count_range(0, rows));
}

bool inserts(const Action& action) { return !action.deletes && !action.values.empty(); }

}  // namespace

table::WriteOptions writer_options(ClientContext& context) {
  const auto limit = static_cast<std::int64_t>(duckdb::BufferManager::GetBufferManager(context).GetMaxMemory());
  return {.memory_bytes = std::min(table::WriteOptions().memory_bytes, limit / kWriterShareOfMemory),
          .adds_threads = duckdb::TaskScheduler::GetScheduler(context).NumberOfThreads() > 1};
}

void write_chunk(ClientContext& context, DataChunk& rows, table::DataWriter& writer) {
  duckdb::ClientProperties layout;
  layout.client_context = context;
  ArrowArray array;
  duckdb::ArrowConverter::ToArrowArray(rows, &array, layout, {});
  writer.write(array);
}

ChangeCollector::ChangeCollector(ClientContext& context, const ChangePlan& plan) : context_(context), plan_(plan) {
  if (std::ranges::all_of(plan.actions, [](const Action& action) { return action.values.empty(); })) return;
  table::WriteOptions options = writer_options(context);
  options.with_row_id = plan.keeps_row_ids;
  writer_.emplace(plan.target->view().store(), plan.target->view().table().metadata, options);
}

void ChangeCollector::delete_rows(DataChunk& rows) {
  const std::int64_t* files = flat_integers(rows, plan_.file_column);
  const std::int64_t* positions = flat_integers(rows, plan_.position_column);
  const idx_t offered = rows.size();
  {
    const std::scoped_lock lock(mutex_);
    iceberg::PositionSet* deleted = nullptr;
    keep_rows(rows, [&](idx_t row) {
      if (row == 0 || files[row] != files[row - 1]) deleted = &deleted_[files[row]];
      return deleted->insert(positions[row]);
    });
  }
  if (rows.size() < offered && plan_.operation == table::Operation::Merge) {
    throw multiple_matches(plan_.target->view().table().name.to_string());
  }
}

void ChangeCollector::drop_repeated_values(DataChunk& rows) {
  const idx_t columns = plan_.target->view().schema().fields.size();
  duckdb::vector<LogicalType> types = rows.GetTypes();
  types.resize(columns);
  DataChunk values;
  values.InitializeEmpty(types);
  for (idx_t column = 0; column < columns; ++column) values.data[column].Reference(rows.data[column]);
  values.SetCardinality(rows);

  Vector keys(LogicalType::BLOB);
  const duckdb::OrderModifiers any_order(duckdb::OrderType::ASCENDING, duckdb::OrderByNullType::NULLS_LAST);
  duckdb::CreateSortKeyHelpers::CreateSortKey(values, duckdb::vector<duckdb::OrderModifiers>(columns, any_order), keys);
  keys.Flatten(rows.size());
  const auto* key = duckdb::FlatVector::GetData<duckdb::string_t>(keys);

  const std::scoped_lock lock(mutex_);
  keep_rows(rows, [&](idx_t row) { return seen_values_.insert(key[row].GetString()).second; });
}

void ChangeCollector::write_rows(DataChunk& rows) {
  if (rows.size() > 0 && writer_) write_chunk(context_, rows, *writer_);
}

table::StatementChanges ChangeCollector::finish() {
  table::StatementChanges changes{.operation = plan_.operation, .removed_files = plan_.removed_files};
  changes.merge_may_insert = plan_.operation == table::Operation::Merge && std::ranges::any_of(plan_.actions, inserts);
  for (const auto& task : plan_.removed_files) rows_affected_ += live_rows(*plan_.target, task);
  for (auto& [file, positions] : deleted_) {
    changes.deleted_rows.push_back({plan_.target->numbered_file(file), std::move(positions)});
  }
  // Last, since nothing may fail between the writer giving up its files and the transaction taking them.
  if (writer_) changes.added_files = writer_->finish();
  return changes;
}

}  // namespace frazil::engine
