#include "stream/delivery/ingest.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "stream/delivery/owed_letters.h"
#include "stream/delivery/progress.h"
#include "stream/delivery/pump.h"
#include "stream/delivery/schema_text.h"

namespace frazil::stream {
namespace {

constexpr std::int64_t kProgressMs = 100;
// Files have an end, and nobody waits for a part of them.
constexpr std::int64_t kFileFreshnessMs = 60'000;
constexpr std::int64_t kFirstTurnMs = 5000;

class LentReader final : public ShardReader {
 public:
  explicit LentReader(ShardReader& reader) : reader_(reader) {}

  SourceBatch read(std::int64_t timeout_ms) override { return reader_.read(timeout_ms); }

 private:
  ShardReader& reader_;
};

// Standard input as a source of one shard, which has no positions. Its one reader outlives each pump, since it may hold
// the start of a record.
class PipeSource final : public Source {
 public:
  explicit PipeSource(const Clock& clock) : reader_(read_pipe(STDIN_FILENO, "stdin", clock)) {}

  SourceLayout describe() override { return {.shards = {{.id = "pipe"}}}; }
  std::string resolve(const std::string& /*shard*/, Start /*start*/) override { return {}; }
  std::unique_ptr<ShardReader> open(const std::string& /*shard*/, const std::string& /*position*/) override {
    return std::make_unique<LentReader>(*reader_);
  }

 private:
  std::unique_ptr<ShardReader> reader_;
};

void check_agrees(const Environment& environment, const IngestRequest& request, const catalog::Table& table) {
  const Definition definition = read_definition(table);
  const std::string name = "streaming table " + quote_name(table.name.to_string());
  const std::string& column = definition.decoding.partition_column;
  if (!request.partition_column.empty() && !equals_ignoring_case(request.partition_column, column)) {
    throw Error(ErrorKind::InvalidArgument, name + " is partitioned by " + quote_name(column));
  }
  if (request.schema.empty() || request.schema == definition.registry) return;
  const std::string given = fetch_schema_text(environment, request.schema).json;
  parse_record_schema(given);
  if (is_same_json(given, definition.schema)) return;
  throw Error(ErrorKind::InvalidArgument, name + " has another JSON Schema",
              "Leave out --schema to use the table's, or change that with ALTER STREAMING TABLE ... SET JSON SCHEMA.");
}

// Returns whether it was this call that made the table.
bool create_if_missing(const Environment& environment, const IngestRequest& request) {
  if (!environment.lake.catalog().load_table(request.table)) {
    if (request.schema.empty()) {
      throw Error(ErrorKind::UndefinedTable, "table " + quote_name(request.table.to_string()) + " does not exist",
                  "Give --schema to create it.");
    }
    try {
      create_stream(environment,
                    {.name = request.table, .schema = request.schema, .partition_column = request.partition_column});
      return true;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::DuplicateTable) throw;
    }
  }
  check_agrees(environment, request, environment.lake.load(request.table));
  return false;
}

// What was read is committed even after a cancellation, since a pipe will not give it again. Returns false if the
// table was altered, so that the rest of a pipe needs another pump.
bool pump_to_end(const Environment& environment, const Decoding& decoding, Pump& pump, bool from_pipe,
                 const std::function<void(const IngestProgress&)>& on_progress) {
  for (bool goes_on = true; goes_on;) {
    bool altered = false;
    try {
      if (environment.stop.stop_requested()) throw Error(ErrorKind::Cancelled, "the ingest was cancelled");
      // A pipe's batches are not fenced, so a change of the table is looked for between them.
      altered = from_pipe && !decoding.serves(environment.lake.load(decoding.table().name));
    } catch (const Error&) {
      pump.drain();
      throw;
    }
    if (altered) {
      pump.drain();
      return false;
    }
    goes_on = pump.advance(kProgressMs);
    const PumpReport report = pump.report();
    on_progress({.records = report.records, .bytes = report.bytes, .bytes_left = report.lag.bytes});
  }
  return true;
}

// Returns whether it reached the end.
bool ingest_once(const Environment& environment, const IngestRequest& request, Source& pipe, std::int64_t commit_bytes,
                 IngestReport& report, const std::function<void(const IngestProgress&)>& on_progress) {
  const catalog::Table table = environment.lake.load(request.table);
  check_not_paused(table);
  const bool from_pipe = request.files.empty();
  const auto files = list_source(request.files, source_context(environment, *table.metadata));
  Source& source = from_pipe ? pipe : *files;
  const SourceLayout layout = source.describe();
  const auto decoding = std::make_shared<const Decoding>(environment, table);
  MemoryBudget budget;
  Pump pump(environment.lake, budget, source,
            {.decoding = decoding,
             .origin = from_pipe ? "stdin" : "file",
             .shards = shard_starts(source, layout, {layout.shards[0].id}, read_progress(table.metadata->properties)),
             .freshness_ms = from_pipe ? decoding->definition().freshness_ms : kFileFreshnessMs,
             .commit_bytes = commit_bytes,
             .is_ingest = true});
  try {
    const bool ended = pump_to_end(environment, *decoding, pump, from_pipe, on_progress);
    report.delivered.add(pump.report().committed);
    report.warning = pump.report().trouble;
    return ended;
  } catch (...) {
    report.delivered.add(pump.report().committed);
    throw;
  }
}

void take_turn(table::Lake& lake, const catalog::TableName& name, std::int64_t turn_ms) {
  const catalog::Table table = lake.load(name);
  if (!read_definition(table).source.starts_with("file:")) return;
  const auto amend = [&](const catalog::Table& current, std::int64_t /*snapshot_id*/) {
    read_definition(current);
    iceberg::Properties properties = current.metadata->properties;
    begin_turn(lake.clock().now_ms() + turn_ms, properties);
    return property_updates(current.metadata->properties, properties);
  };
  table::commit_managed(lake, {{.base = table, .amend = amend}});
}

}  // namespace

void ingest(const Environment& environment, const IngestRequest& request, IngestReport& report,
            const std::function<void(const IngestProgress&)>& on_progress) {
  environment.lake.catalog().check_writable();
  // A misspelled file should leave no table behind.
  list_source(request.files, source_context(environment, {}));
  report.created = create_if_missing(environment, request);
  pay_debts(environment.lake, environment.lake.load(request.table));
  PipeSource pipe(environment.lake.clock());
  constexpr int kMaxRaces = 1000;
  constexpr int kShortestAfterRaces = 4;
  std::int64_t turn_ms = kFirstTurnMs;
  for (int races = 0;;) {
    // All who deliver files to a table share one position. Shorter batches lose less, and win more often.
    const std::int64_t commit_bytes = kCommitBytes >> (2 * std::min(races, kShortestAfterRaces));
    const std::int64_t before = report.delivered.rows + report.delivered.dead_letters;
    try {
      if (ingest_once(environment, request, pipe, commit_bytes, report, on_progress)) return;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::Conflict || request.files.empty() || ++races == kMaxRaces) throw;
    }
    if (request.files.empty()) continue;
    const bool has_gained = report.delivered.rows + report.delivered.dead_letters > before;
    if (has_gained) races = std::min(races, kShortestAfterRaces);
    turn_ms = has_gained || races == 1 ? kFirstTurnMs : std::min(2 * turn_ms, kMaxTurnMs);
    take_turn(environment.lake, request.table, turn_ms);
  }
}

}  // namespace frazil::stream
