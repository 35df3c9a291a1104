// A stream that commits every five seconds, and the server's maintenance beside it, with default settings on a
// simulated clock. Times are real.
//
//   maintenance_bench [COMMITS]

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <format>
#include <print>
#include <random>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/number_text.h"
#include "base/random.h"
#include "base/time_units.h"
#include "catalog/sql_catalog.h"
#include "iceberg/time_text.h"
#include "maintenance/scheduler.h"
#include "storage/local_store.h"
#include "storage/location.h"
#include "stream/delivery/push_group.h"
#include "table/check.h"
#include "table/snapshot_files.h"

namespace frazil {
namespace {

constexpr std::int64_t kCommitIntervalMs = 5000;
constexpr int kCommitsInRound = maintenance::Scheduler::kRoundMs / kCommitIntervalMs;
constexpr int kRecordsInCommit = 200;
constexpr int kReportRows = 10;
constexpr int kMostRewrites = 5;
constexpr const char* kSchema = R"({"type": "object", "properties": {"id": {"type": "integer"},
  "ts": {"type": "string", "format": "date-time"}, "visitor": {"type": "integer"}, "page": {"type": "string"}}})";

class SimulatedClock final : public Clock {
 public:
  std::int64_t now_ms() const override { return now_ms_; }
  void sleep_ms(std::int64_t duration) override { now_ms_ += duration; }

 private:
  std::atomic<std::int64_t> now_ms_ = SystemClock().now_ms();
};

double milliseconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double take_median(std::vector<double>& times) {
  std::ranges::sort(times);
  const double median = times.empty() ? 0 : times.at(times.size() / 2);
  times.clear();
  return median;
}

std::string time_text(std::int64_t time_ms) {
  return iceberg::to_iso_text(iceberg::TypeId::Timestamptz, time_ms * 1000);
}

class Benchmark {
 public:
  explicit Benchmark(const std::string& folder) : folder_(folder) {
    stream::create_stream(environment_, {.name = name_, .schema = kSchema});
  }

  // Whether the table came out whole, with no row rewritten too often.
  bool run(int commits) {
    std::println(
        "| Commits | Partitions | Live files | Snapshots | Metadata KB | Files on disk | Commit ms | Query ms | Round "
        "ms |");
    std::println("| ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (int commit = 1; commit <= commits; ++commit) {
      clock_.sleep_ms(kCommitIntervalMs);
      deliver();
      if (commit % kCommitsInRound == 0) {
        query_ms_.push_back(milliseconds_of([&] { query_last_hour(); }));
        maintain();
      }
      if (commit % std::max(1, commits / kReportRows) == 0) report(commit);
    }
    maintenance::WorkDone done;
    for (const maintenance::TableFigures& figures : scheduler_.figures()) done += figures.done;
    const int most = std::ranges::max(std::views::values(rewrites_));
    std::println(
        "\nNo row was rewritten more than {} times. Compaction wrote {:.2f} bytes for each that the stream did.", most,
        static_cast<double>(done.bytes_written) / static_cast<double>(delivered_bytes_));
    const std::vector<std::string> faults = table::check_table(lake_, name_);
    for (const std::string& fault : faults) std::println("{}", fault);
    return faults.empty() && done.failures == 0 && most <= kMostRewrites && summary("total-records") == records_;
  }

 private:
  std::int64_t summary(const std::string& key) {
    return std::stoll(lake_.load(name_).metadata->current_snapshot()->summary.at(key));
  }

  std::vector<table::ScanTask> live_files() { return table::SnapshotFiles(lake_, lake_.load(name_)).plan({}); }

  void deliver() {
    stream::PushRequest request;
    stream::SourceBatch& batch = request.records.emplace_back();
    for (int i = 0; i < kRecordsInCommit; ++i) {
      const std::uint64_t bits = random_();
      batch.add(std::format(R"({{"id":{},"ts":"{}","visitor":{},"page":"/item/{:x}"}})", records_++,
                            time_text(clock_.now_ms() - i), bits >> 44U, bits % 100'000),
                clock_.now_ms());
    }
    commit_ms_.push_back(milliseconds_of([&] { deliver_group(environment_, name_, std::array{&request}, decoding_); }));
    if (request.failure) std::rethrow_exception(request.failure);
    delivered_bytes_ += summary("added-files-size");
  }

  // Just before a round, when the files are most.
  void query_last_hour() {
    table::Transaction transaction(lake_, {.autocommit = true});
    engine::Connection connection(engine_);
    connection.begin(transaction);
    connection
        .query({std::format("SELECT sum(visitor), max(page) FROM events WHERE ts >= '{}'",
                            time_text(clock_.now_ms() - kHourMs))})
        ->next();
    connection.end(false);
  }

  // A new file's rows count as rewritten once more than those of any file that left its partition.
  void maintain() {
    const std::vector<table::ScanTask> before = live_files();
    round_ms_.push_back(milliseconds_of([&] { scheduler_.run_round({}); }));
    const std::vector<table::ScanTask> after = live_files();
    const auto path_of = [](const table::ScanTask& task) { return task.data->file.path; };
    std::map<iceberg::Partition, int, iceberg::PartitionLess> most_in_sources;
    for (const table::ScanTask& task : before) {
      const int count = rewrites_[path_of(task)];
      int& most = most_in_sources[task.data->file.partition];
      if (!std::ranges::contains(after, path_of(task), path_of)) most = std::max(most, count);
    }
    for (const table::ScanTask& task : after)
      rewrites_.emplace(path_of(task), most_in_sources[task.data->file.partition] + 1);
    most_files_ = std::max(most_files_, before.size());
  }

  void report(int commit) {
    const catalog::Table table = lake_.load(name_);
    std::set<iceberg::Partition, iceberg::PartitionLess> partitions;
    for (const table::ScanTask& task : live_files()) partitions.insert(task.data->file.partition);
    std::int64_t stored = 0;
    store_.list(table.metadata->location, [&](const storage::ObjectInfo& /*file*/) { return ++stored > 0; });
    std::println("| {} | {} | {} | {} | {} | {} | {:.1f} | {:.1f} | {:.1f} |", commit, partitions.size(),
                 std::exchange(most_files_, 0), table.metadata->snapshots.size(),
                 store_.open(table.metadata_location)->size() / 1000, stored, take_median(commit_ms_),
                 take_median(query_ms_), take_median(round_ms_));
  }

  std::string folder_;
  catalog::TableName name_{catalog::kDefaultSchema, "events"};
  SimulatedClock clock_;
  storage::LocalStore store_;
  catalog::SqlCatalog catalog_{folder_, store_, clock_};
  table::Lake lake_{folder_, catalog_, store_, clock_};
  engine::Engine engine_{lake_, {}};
  maintenance::Scheduler scheduler_{lake_, {}};
  stream::Environment environment_{lake_};
  std::shared_ptr<const stream::Decoding> decoding_;
  std::mt19937_64 random_{kRecordsInCommit};

  std::int64_t records_ = 0;
  std::int64_t delivered_bytes_ = 0;
  std::map<std::string, int> rewrites_;  // by path
  // Since the last row of the report.
  std::size_t most_files_ = 0;
  std::vector<double> commit_ms_;
  std::vector<double> query_ms_;
  std::vector<double> round_ms_;
};

}  // namespace
}  // namespace frazil

int main(int argc, char** argv) try {
  const std::optional<int> commits = argc > 1 ? frazil::parse_number<int>(std::span(argv, 2).back()) : 10'000;
  if (!commits || *commits < frazil::kCommitsInRound) throw std::invalid_argument("usage: maintenance_bench [COMMITS]");
  const auto folder = std::filesystem::temp_directory_path() / ("frazil-bench-" + frazil::random_uuid());
  const bool is_sound = frazil::Benchmark(frazil::storage::absolute_uri(folder.native())).run(*commits);
  std::filesystem::remove_all(folder);
  return is_sound ? 0 : 1;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 1;
}
