#include "engine/duck_result.h"

#include <duckdb/execution/executor.hpp>
#include <duckdb/main/stream_query_result.hpp>

#include <utility>

#include "engine/duck_column.h"
#include "engine/errors.h"

namespace frazil::engine {
namespace {

// DuckDB has no accessor for it, but an explicit instantiation may name a private member.
duckdb::BufferedData& buffer_of(duckdb::StreamQueryResult& stream);
template <auto Member>
struct BufferAccess {
  friend duckdb::BufferedData& buffer_of(duckdb::StreamQueryResult& stream) { return *(stream.*Member); }
};
template struct BufferAccess<&duckdb::StreamQueryResult::buffered_data>;

class DuckResult final : public Result {
 public:
  DuckResult(duckdb::ClientContext& context, duckdb::unique_ptr<duckdb::QueryResult> rows)
      : context_(context), rows_(std::move(rows)) {
    if (rows_->HasError()) throw to_error(rows_->GetErrorObject());
    for (const auto& [name, type] : std::views::zip(rows_->names, rows_->types)) {
      columns_.push_back(to_column(name, type));
    }
  }

  const std::vector<Column>& columns() const override { return columns_; }

  std::optional<Batch> next() override {
    if (!rows_) return std::nullopt;
    return calling_duckdb([&]() -> std::optional<Batch> {
      const auto chunk = fetch();
      // A stream that fails looks like one that ends.
      if (rows_->HasError()) throw to_error(rows_->GetErrorObject());
      if (!chunk || chunk->size() == 0) {
        rows_.reset();
        return std::nullopt;
      }
      Batch batch{.rows = chunk->size()};
      for (duckdb::Vector& vector : chunk->data)
        batch.columns.push_back(to_column_values(context_, vector, batch.rows));
      return batch;
    });
  }

 private:
  // A thread that fails interrupts the others. `Fetch` would report that interruption, and discard its cause. So while
  // any may still fail, chunks are taken from the buffer behind it.
  duckdb::unique_ptr<duckdb::DataChunk> fetch() {
    if (rows_->type == duckdb::QueryResultType::STREAM_RESULT) {
      auto& stream = rows_->Cast<duckdb::StreamQueryResult>();
      if (auto chunk = await_chunk(stream) ? buffer_of(stream).Scan() : nullptr) {
        chunk->Flatten();
        return chunk;
      }
    }
    return rows_->HasError() ? nullptr : rows_->Fetch();
  }

  // Returns false if the query has ended instead, in whatever way.
  bool await_chunk(duckdb::StreamQueryResult& stream) {
    if (!stream.IsOpen()) return false;
    try {
      auto state = stream.ExecuteTask();
      for (; !duckdb::StreamQueryResult::IsChunkReady(state); state = stream.ExecuteTask()) {
        if (state == duckdb::StreamExecutionResult::BLOCKED) stream.WaitForTask();
      }
      return state == duckdb::StreamExecutionResult::CHUNK_READY && !stream.HasError();
    } catch (const duckdb::InterruptException&) {
      if (context_.GetExecutor().HasError()) throw to_error(context_.GetExecutor().GetError());
      return false;
    }
  }

  duckdb::ClientContext& context_;
  duckdb::unique_ptr<duckdb::QueryResult> rows_;  // null at the end
  std::vector<Column> columns_;
};

}  // namespace

Column to_column(std::string name, const duckdb::LogicalType& type) {
  Column column{std::move(name), to_sql_type(type)};
  if (type.id() == duckdb::LogicalTypeId::DECIMAL) {
    column.precision = duckdb::DecimalType::GetWidth(type);
    column.scale = duckdb::DecimalType::GetScale(type);
  }
  return column;
}

std::unique_ptr<Result> to_result(duckdb::ClientContext& context, duckdb::unique_ptr<duckdb::QueryResult> rows) {
  return std::make_unique<DuckResult>(context, std::move(rows));
}

}  // namespace frazil::engine
