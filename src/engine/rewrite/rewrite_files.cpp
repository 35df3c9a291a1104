#include "engine/rewrite/rewrite_files.h"

#include <deque>

#include "engine/errors.h"
#include "engine/rewrite/rewrite_query.h"
#include "engine/write/change_collector.h"
#include "engine/write/plan_writes.h"

namespace frazil::engine {
namespace {

// Follows each row from its old file to its new one.
class OriginTracker {
 public:
  explicit OriginTracker(const std::vector<table::ScanTask>& sources) : firsts_(table::first_places(sources)) {}

  // Before these rows are written. Their last two columns are the file's number and the position.
  void read(DataChunk& rows) {
    const auto from_end = [&](idx_t back) {
      Vector& column = rows.data[rows.ColumnCount() - back];
      column.Flatten(rows.size());
      return duckdb::FlatVector::GetData<std::int64_t>(column);
    };
    const std::int64_t* files = from_end(2);
    const std::int64_t* positions = from_end(1);
    chunk_.clear();
    for (idx_t row = 0; row < rows.size(); ++row) {
      chunk_.push_back(firsts_.at(files[row]) + static_cast<table::RowPlace>(positions[row]));
    }
  }

  void place(const iceberg::Partition& partition, std::span<const std::int32_t> rows) {
    auto& origins = by_partition_[partition];
    for (const std::int32_t row : rows) origins.push_back(chunk_[row]);
  }

  // Fills in where the rows are in the rewrite's files.
  void map_rows(table::Rewrite& rewrite) {
    std::vector<table::RowPlace>& places = rewrite.new_places;
    places.assign(firsts_.back(), table::kLeftOut);
    table::RowPlace next = 0;
    for (const iceberg::DataFile& file : rewrite.files) {
      auto& origins = by_partition_[file.partition];
      for (std::int64_t row = 0; row < file.record_count && !origins.empty(); ++row, origins.pop_front()) {
        // A file may have more rows than its manifest says, which the commit's count then finds.
        if (origins.front() < places.size()) places[origins.front()] = next;
        ++next;
      }
    }
    for (const auto& [first, end] : std::views::pairwise(firsts_)) {
      rewrite.rows_left_out.push_back(std::count(places.begin() + first, places.begin() + end, table::kLeftOut));
    }
  }

 private:
  std::vector<table::RowPlace> firsts_;
  std::vector<table::RowPlace> chunk_;
  std::map<iceberg::Partition, std::deque<table::RowPlace>, iceberg::PartitionLess> by_partition_;
};

// The executor's threads read and sort. This one alone writes, which keeps the rows in order.
void copy_rows(ClientContext& context, duckdb::QueryResult& result, OriginTracker& origins, table::DataWriter& writer,
               const table::CancelCheck& check_cancelled) {
  Expressions columns;
  for (idx_t column = 0; column + 2 < result.types.size(); ++column) {
    columns.push_back(make_uniq<duckdb::BoundReferenceExpression>(result.types[column], column));
  }
  columns = exportable(std::move(columns));
  duckdb::vector<LogicalType> types;
  for (const auto& column : columns) types.push_back(column->return_type);
  duckdb::ExpressionExecutor executor(context, columns);
  DataChunk written;
  written.Initialize(context, types);

  while (const auto rows = result.Fetch()) {
    check_cancelled();
    origins.read(*rows);
    written.Reset();
    executor.Execute(*rows, written);
    write_chunk(context, written, writer);
  }
  if (result.HasError()) throw to_error(result.GetErrorObject());
}

}  // namespace

table::Rewrite rewrite_files(Connection& connection, const std::shared_ptr<const table::TableView>& view,
                             const table::CancelCheck& check_cancelled) {
  ClientContext& context = connection.context();
  std::vector<table::ScanTask> sources = view->plan({});
  const auto scanned = std::make_shared<ScanSource>(view, nullptr);
  for (const table::ScanTask& task : sources) scanned->number_file(task);
  OriginTracker origins(sources);
  table::WriteOptions options = writer_options(context);
  options.with_row_id = options.with_last_updated = view->metadata().format_version >= 3;
  options.on_placed = std::bind_front(&OriginTracker::place, &origins);
  table::DataWriter writer(view->store(), view->table().metadata, options);
  const std::optional<int> sort_order_id = calling_duckdb([&] {
    const RewriteRows query = query_for_rewrite(context, scanned);
    copy_rows(context, *query.rows, origins, writer, check_cancelled);
    return query.sort_order_id;
  });

  table::Rewrite rewrite{.sources = std::move(sources), .files = writer.finish()};
  for (iceberg::DataFile& file : rewrite.files) file.sort_order_id = sort_order_id;
  origins.map_rows(rewrite);
  return rewrite;
}

}  // namespace frazil::engine
