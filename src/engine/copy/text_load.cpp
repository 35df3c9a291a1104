#include <duckdb/planner/expression_binder/constant_binder.hpp>

#include <atomic>
#include <mutex>

#include "base/text.h"
#include "engine/copy/load.h"
#include "engine/copy/nested_reader.h"
#include "engine/copy/record_cells.h"
#include "engine/errors.h"

// DuckDB's own readers of CSV and JSON cannot say on which line a row began, take one file's header for all, and pass
// JSON's numbers through floats. So a table function of ours reads the records, and DuckDB casts their values.
namespace frazil::engine {
namespace {

constexpr const char* kRowsFunction = "frazil_copy_rows";
constexpr std::size_t kPieceBytes = 1 << 18;

struct Bound final : duckdb::TableFunctionData {
  explicit Bound(const Load& running) : load(running) {}

  const Load& load;
  Expressions defaults;  // null for a column that has none
};

// Hands out the records of all files in order, a batch to each thread that asks.
class Feed final : public duckdb::GlobalTableFunctionState {
 public:
  Feed(ClientContext& context, const Load& load)
      : files_(duckdb::FileSystem::GetFileSystem(context)),
        load_(load),
        stream_(std::get_if<CopyInput>(&load.copy.source)) {}

  // A slow client would hold up every thread that waited on it.
  idx_t MaxThreads() const override { return stream_ != nullptr ? 1 : MAX_THREADS; }

  // Returns the batch's number, or nothing at the end.
  std::optional<idx_t> read(RecordBatch& batch) {
    const std::scoped_lock lock(mutex_);
    // After an error the statement is lost, and the source may be part way through a record.
    if (std::exchange(failed_, true)) return std::nullopt;
    bool found = false;
    while (!(found = source_ && source_->read(batch)) && open_next()) {
    }
    failed_ = false;
    return found ? std::optional(batches_++) : std::nullopt;
  }

  // In percent, or -1 if it is not known.
  double progress() const {
    return stream_ != nullptr ? -1 : 100 * files_read_ / static_cast<double>(load_.text_files.size());
  }

 private:
  bool open_next() {
    const std::size_t index = opened_;
    if (index == (stream_ != nullptr ? 1 : load_.text_files.size())) return false;
    ++opened_;
    if (stream_ != nullptr) {
      source_.emplace(kClientSource, client_bytes(), load_.copy.options, load_.target);
    } else {
      const std::string& path = load_.text_files[index];
      source_.emplace(path, file_bytes(index), options_for_file(load_.copy.options, path), load_.target);
    }
    return true;
  }

  CopyInput client_bytes() const {
    return [&stream = *stream_, ended = false]() mutable {
      std::string piece = ended ? std::string() : stream();
      ended = piece.empty();
      return piece;
    };
  }

  CopyInput file_bytes(std::size_t index) {
    const std::shared_ptr<duckdb::FileHandle> file(
        files_.OpenFile(load_.text_files[index], duckdb::FileFlags::FILE_FLAGS_READ).release());
    return [this, file, index, size = static_cast<double>(file->GetFileSize()), done = 0.0]() mutable {
      std::string piece(kPieceBytes, '\0');
      piece.resize(static_cast<std::size_t>(file->Read(piece.data(), piece.size())));
      done += static_cast<double>(piece.size());
      files_read_ = static_cast<double>(index) + (done < size ? done / size : 1);
      return piece;
    };
  }

  duckdb::FileSystem& files_;
  const Load& load_;
  const CopyInput* stream_;
  std::atomic<double> files_read_ = 0;

  std::mutex mutex_;  // guards the rest
  std::optional<TextSource> source_;
  std::size_t opened_ = 0;
  idx_t batches_ = 0;
  bool failed_ = false;
};

struct Worker final : duckdb::LocalTableFunctionState {
  RecordBatch batch;
  idx_t batch_number = 0;
  CellColumns cells;
};

duckdb::unique_ptr<duckdb::FunctionData> bind_rows(ClientContext& context, duckdb::TableFunctionBindInput& input,
                                                   duckdb::vector<LogicalType>& types,
                                                   duckdb::vector<std::string>& names) {
  auto bound = make_uniq<Bound>(*called_by_duckdb([&] { return &Load::of(context); }));
  for (const TargetColumn& column : bound->load.target.columns) {
    types.push_back(column.type);
    names.push_back(std::format("c{}", names.size()));
    bound->defaults.emplace_back();
    if (!column.default_value) continue;
    duckdb::ConstantBinder binder(*input.binder, context, "DEFAULT value");
    binder.target_type = column.type;
    auto expression = column.default_value->Copy();
    bound->defaults.back() = binder.Bind(expression);
  }
  return bound;
}

void fill_defaults(ClientContext& context, const Expression& default_value, std::span<const Cell> cells,
                   Vector& result) {
  if (!std::ranges::contains(cells, Cell::Kind::Absent, &Cell::kind)) return;
  DataChunk rows;
  rows.SetCardinality(cells.size());
  Vector defaults(result.GetType());
  duckdb::ExpressionExecutor(context, default_value).ExecuteExpression(rows, defaults);
  for (idx_t row = 0; row < cells.size(); ++row) {
    if (cells[row].kind == Cell::Kind::Absent) duckdb::VectorOperations::Copy(defaults, result, row + 1, row, row);
  }
}

void convert_records(ClientContext& context, const Bound& bound, Worker& worker, DataChunk& output) {
  const std::vector<TargetColumn>& columns = bound.load.target.columns;
  const idx_t count = worker.batch.entries.size();
  CellStore store;
  split_records(worker.batch, bound.load.target, store, worker.cells);
  std::optional<BadValue> first;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::optional<BadValue> bad = read_cells(bound.load.values, worker.cells[i], output.data[i], store);
    if (!bad && bound.defaults[i]) fill_defaults(context, *bound.defaults[i], worker.cells[i], output.data[i]);
    if (!bad && columns[i].required) bad = find_null(output.data[i], count);
    if (bad && (!first || bad->index < first->index)) {
      first = BadValue{bad->index, locate(bad->error, worker.batch, bad->index, columns[i].name)};
    }
  }
  if (first) throw Error(first->error);
  output.SetCardinality(count);
}

void scan(ClientContext& context, duckdb::TableFunctionInput& input, DataChunk& output) {
  called_by_duckdb([&] {
    auto& worker = input.local_state->Cast<Worker>();
    const std::optional<idx_t> number = input.global_state->Cast<Feed>().read(worker.batch);
    if (!number) return;
    worker.batch_number = *number;
    convert_records(context, input.bind_data->Cast<Bound>(), worker, output);
  });
}

}  // namespace

void register_text_load(duckdb::ExtensionLoader& loader) {
  duckdb::TableFunction function(kRowsFunction, {}, scan, bind_rows);
  function.init_global =
      [](ClientContext& context,
         duckdb::TableFunctionInitInput& input) -> duckdb::unique_ptr<duckdb::GlobalTableFunctionState> {
    return make_uniq<Feed>(context, input.bind_data->Cast<Bound>().load);
  };
  function.init_local = [](auto&, auto&, auto*) -> duckdb::unique_ptr<duckdb::LocalTableFunctionState> {
    return make_uniq<Worker>();
  };
  function.get_partition_data = [](ClientContext&, duckdb::TableFunctionGetPartitionInput& input) {
    return duckdb::OperatorPartitionData(input.local_state->Cast<Worker>().batch_number);
  };
  function.table_scan_progress = [](auto&, const auto*, const duckdb::GlobalTableFunctionState* feed) {
    return feed->Cast<Feed>().progress();
  };
  loader.RegisterFunction(std::move(function));
}

std::int64_t load_text(Connection& connection, const Load& load) {
  std::string names;
  for (const TargetColumn& column : load.target.columns) names += (names.empty() ? "" : ", ") + quote_name(column.name);
  return connection.execute(
      {std::format("INSERT INTO {} ({}) SELECT * FROM {}()", load.copy.table, names, kRowsFunction)});
}

}  // namespace frazil::engine
