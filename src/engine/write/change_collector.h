#pragma once

#include "engine/write/change_rows.h"
#include "table/data_writer.h"

namespace frazil::engine {

// How much memory and how many threads a data writer may take, as the executor is set up.
table::WriteOptions writer_options(ClientContext& context);

// Passes on rows whose values are `exportable`.
void write_chunk(ClientContext& context, DataChunk& rows, table::DataWriter& writer);

// Gathers one statement's deleted positions and written files from all its threads.
class ChangeCollector {
 public:
  // Both outlive the collector.
  ChangeCollector(ClientContext& context, const ChangePlan& plan);

  // Marks the target rows of an input chunk as deleted. A join may bring one row several times: MERGE refuses
  // that, and for UPDATE and DELETE only the first stays in `rows`.
  void delete_rows(DataChunk& rows);
  // Leaves in `rows` those whose column values no earlier call has seen.
  void drop_repeated_values(DataChunk& rows);
  void write_rows(DataChunk& rows);
  void count(idx_t rows) { rows_affected_ += static_cast<std::int64_t>(rows); }

  // Once every thread is done.
  table::StatementChanges finish();
  std::int64_t rows_affected() const { return rows_affected_; }

 private:
  ClientContext& context_;
  const ChangePlan& plan_;
  std::optional<table::DataWriter> writer_;  // only if an action writes: any table can be deleted from
  std::atomic<std::int64_t> rows_affected_ = 0;

  std::mutex mutex_;                                      // guards the two below
  std::map<std::int64_t, iceberg::PositionSet> deleted_;  // by file number
  std::unordered_set<std::string> seen_values_;
};

}  // namespace frazil::engine
