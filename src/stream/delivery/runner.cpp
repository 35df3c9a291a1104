#include "stream/delivery/runner.h"

#include <algorithm>
#include <utility>

#include "catalog/open_catalog.h"
#include "stream/delivery/owed_letters.h"

namespace frazil::stream {
namespace {

constexpr std::int64_t kStepMs = 200;
constexpr std::int64_t kSurveyIntervalMs = 3000;
// A service throttles requests, or charges for them. Each commit checks for itself that the stream is unchanged.
constexpr std::int64_t kCostlyLoadIntervalMs = 3000;
constexpr std::int64_t kSettledMs = 1000;
constexpr std::int64_t kFirstRestMs = 50;
constexpr std::int64_t kMaxRestMs = 5000;
// Losing a race is usual while servers come and go. Losing this many in a row is worth showing.
constexpr int kQuietRaces = 3;

std::vector<std::string> shards_in(Portion portion, const std::vector<std::string>& readable) {
  std::vector<std::string> shards;
  for (std::size_t i = portion.index; i < readable.size(); i += portion.count) shards.push_back(readable[i]);
  return shards;
}

}  // namespace

Runner::Runner(Environment environment, MemoryBudget& budget, catalog::TableName name, Connect connect)
    : environment_(std::move(environment)),
      budget_(budget),
      name_(std::move(name)),
      connect_(std::move(connect)),
      load_interval_ms_(catalog::is_remote(environment_.lake.catalog().in(name_.database)) ? kCostlyLoadIntervalMs
                                                                                           : 0) {}

std::int64_t Runner::step(Portion portion) {
  try {
    if (deliver(portion)) return 0;
    failures_ = 0;
    error_.clear();
    return std::max(kStepMs, load_interval_ms_);
  } catch (const Error& error) {
    return recover(error.message(), error.kind() == ErrorKind::Conflict);
  } catch (const std::exception& error) {
    return recover(error.what(), false);
  }
}

void Runner::finish() {
  try {
    if (pump_) pump_->drain();
  } catch (const std::exception& error) {
    recover(error.what(), false);
  }
}

std::int64_t Runner::recover(const std::string& message, bool is_race) {
  pump_.reset();
  layout_.reset();
  ++failures_;
  if (!is_race || failures_ > kQuietRaces) error_ = message;
  return std::min(kMaxRestMs, kFirstRestMs << std::min(failures_, 10));
}

// Returns false if there is nothing to do for now.
bool Runner::deliver(Portion portion) {
  const std::int64_t now_ms = environment_.lake.clock().now_ms();
  if (pump_ && std::abs(now_ms - loaded_ms_) < load_interval_ms_) {
    advance_pump(*pump_);
    return true;
  }
  const catalog::Table table = environment_.lake.load(name_);
  loaded_ms_ = now_ms;
  if (!decoding_ || !decoding_->serves(table)) {
    pump_.reset();
    layout_.reset();
    survey_error_.clear();
    if (decoding_ && decoding_->table().metadata->table_uuid != table.metadata->table_uuid) source_.reset();
    environment_.lake.catalog().check_writable();
    decoding_ = std::make_shared<const Decoding>(environment_, table);
  }
  if (std::string debts = debts_in(table.metadata->properties); debts != paid_debts_) {
    pay_debts(environment_.lake, table);
    paid_debts_ = std::move(debts);
  }
  const Definition& definition = decoding_->definition();
  if (definition.source.empty() || definition.paused || !definition.stopped.empty()) return false;
  if (!survey(table) || !layout_) return true;

  const Progress progress = read_progress(table.metadata->properties);
  const std::vector<std::string> shards = shards_in(portion, readable_shards(*layout_, progress));
  if (pump_ && shards != shards_) {
    pump_->drain();
    pump_.reset();
    return true;
  }
  if (shards.empty()) return false;
  if (!pump_) start_pump(table, *layout_, shards);
  advance_pump(*pump_);
  return true;
}

// Keeps the layout fresh. Returns false if the table has changed since it was loaded.
bool Runner::survey(const catalog::Table& table) {
  const Clock& clock = environment_.lake.clock();
  if (layout_ && std::abs(clock.now_ms() - surveyed_ms_) < kSurveyIntervalMs) return true;
  try {
    if (!source_) source_ = connect_(table);
    layout_ = source_->describe();
    survey_error_.clear();
  } catch (const Error& error) {
    survey_error_ = error.message();
    if (!pump_) throw;
    surveyed_ms_ = clock.now_ms();
    return true;
  }
  surveyed_ms_ = clock.now_ms();
  // What was read from a source that is gone can never be read again.
  if (pump_ && read_progress(table.metadata->properties).is_of_another_source(layout_->identity)) pump_->drain();
  return !reconcile(environment_.lake, table, *source_, *layout_);
}

void Runner::start_pump(const catalog::Table& table, const SourceLayout& layout,
                        const std::vector<std::string>& shards) {
  const Definition& definition = decoding_->definition();
  pump_ = std::make_unique<Pump>(
      environment_.lake, budget_, *source_,
      PumpPlan{.decoding = decoding_,
               .origin = definition.source,
               .identity = layout.identity,
               .shards = shard_starts(*source_, layout, shards, read_progress(table.metadata->properties)),
               .freshness_ms = definition.freshness_ms,
               .outlasts_outages = true});
  shards_ = shards;
  pump_started_ms_ = environment_.lake.clock().now_ms();
}

void Runner::advance_pump(Pump& pump) {
  bool goes_on = false;
  try {
    goes_on = pump.advance(kStepMs);
  } catch (const Error& error) {
    const std::optional<ShardStart> shard = pump.trimmed_shard();
    if (!shard) throw;
    revise(environment_.lake, decoding_->table(), [&](Revision& next) {
      check_revision(next.current, decoding_->definition().revision);
      if (read_progress(next.properties).position(shard->id) != shard->stored) {
        throw Error(ErrorKind::Conflict, "another process has read the shard further");
      }
      next.definition.stopped = storable(error.message());
    });
  }
  // Reading alone does not show that the trouble is over, unless there turns out to be nothing to commit.
  const PumpReport report = pump.report();
  const bool is_idle = report.records == 0 && environment_.lake.clock().now_ms() - pump_started_ms_ > kSettledMs;
  if (is_idle || report.committed.rows + report.committed.dead_letters > 0) {
    failures_ = 0;
    error_.clear();
  }
  if (goes_on) return;
  pump_.reset();
  layout_.reset();  // a shard that ends has children
}

RunnerReport Runner::report() const {
  const PumpReport pumped = pump_ ? pump_->report() : PumpReport{};
  RunnerReport report{.reaches_source = survey_error_.empty(), .lag = pumped.lag, .error = error_};
  for (const std::string& trouble : {survey_error_, pumped.trouble}) {
    if (report.error.empty()) report.error = trouble;
  }
  return report;
}

}  // namespace frazil::stream
