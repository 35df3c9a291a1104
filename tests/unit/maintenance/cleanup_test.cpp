#include <filesystem>

#include "catalog/catalog_file.h"
#include "catalog/sql_board.h"
#include "maintenance/file_removal.h"
#include "maintenance/scheduler.h"
#include "maintenance/status.h"
#include "maintenance/vacuum.h"
#include "storage/location.h"
#include "table/commit/removal_fence.h"
#include "table/lake_fixture.h"

namespace frazil::maintenance {
namespace {

using namespace table::statements;
using table::Transaction;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::string_view kStrayBytes = "left behind";

class AheadClock final : public Clock {
 public:
  std::int64_t now_ms() const override { return SystemClock().now_ms() + ahead_ms; }
  void sleep_ms(std::int64_t /*duration*/) override {}

  std::int64_t ahead_ms = 0;
};

// `cleaner` is one more process, whose clock can be put forward.
class CleanupTest : public table::LakeFixture {
 public:
  VacuumReport clean(table::Lake& by) { return vacuum(by, by.load(named()), table::never_cancelled); }
  VacuumReport clean() { return clean(cleaner); }

  void keep_no_history() { set_property("history.expire.max-snapshot-age-ms", "0"); }
  void keep_nothing() {
    keep_no_history();
    set_property("frazil.unreferenced-file-age", "0 seconds");
  }

  std::string add_stray_file() {
    const std::string location = table::new_data_location(metadata(), ".parquet");
    store.put(location, kStrayBytes);
    return location;
  }

  bool exists(const std::string& location) { return store.exists(location); }

  Contents contents_as_of(const std::string& ref) {
    const catalog::Table table = rival.load(named());
    const auto* snapshot = table.metadata->find_snapshot(table.metadata->refs.at(ref).snapshot_id);
    return contents_of({std::make_shared<const table::SnapshotFiles>(rival, table, snapshot), nullptr, nullptr});
  }

  std::unique_ptr<catalog::ServerBoard> new_board() {
    return std::make_unique<catalog::SqlBoard>(
        std::make_shared<catalog::CatalogFile>(lake.location(), std::function<void(const std::string&)>{}));
  }

  AheadClock time;
  ScriptedCatalog cleaners_catalog{real_catalog};
  table::Lake cleaner{lake.location(), cleaners_catalog, store, time, new_board()};
};

INSTANTIATE_TEST_SUITE_P(Versions, CleanupTest, testing::Values(2, 3));

TEST_P(CleanupTest, FilesOfExpiredSnapshotsGoAfterAnHourAndStrayOnesAfterThreeDays) {
  run(insert({1}));
  const std::string old_file = row(1).task.data->file.path;
  run(update({1}));
  const std::string stray = add_stray_file();
  time.ahead_ms = 50 * kHourMs;
  keep_no_history();

  EXPECT_THAT(clean().expiry.snapshots, SizeIs(1));
  time.ahead_ms += 59 * kMinuteMs;
  EXPECT_EQ(clean().garbage.files(), 0);
  time.ahead_ms += kMinuteMs;
  clean();
  EXPECT_FALSE(exists(old_file));
  EXPECT_THAT(stray_files(), ElementsAre(stray));
  time.ahead_ms = 3 * kDayMs;
  clean();
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(CleanupTest, RefsHoldTheirSnapshotsUntilTheyAgeOut) {
  run(insert({1}));
  const iceberg::SnapshotRef tag{snapshot().snapshot_id, iceberg::SnapshotRef::Kind::Tag, {}, {}, kDayMs};
  run(insert({2}));
  foreign_commit({iceberg::SetSnapshotRef{"tag", tag}, iceberg::SetSnapshotRef{"branch", {snapshot().snapshot_id}}});
  run(truncate_table());
  run(insert({3}));
  keep_nothing();

  EXPECT_THAT(clean().expiry.snapshots, SizeIs(1));
  EXPECT_EQ(contents_as_of("tag"), (Contents{{1, 0}}));
  EXPECT_EQ(contents_as_of("branch"), (Contents{{1, 0}, {2, 0}}));
  time.ahead_ms = kDayMs;
  EXPECT_THAT(clean().expiry.refs, ElementsAre("tag"));
  EXPECT_EQ(contents_as_of("branch"), (Contents{{1, 0}, {2, 0}}));
  EXPECT_EQ(contents(), (Contents{{3, 0}}));
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(CleanupTest, ATagThatIsMadeDuringTheExpiryHolds) {
  run(insert({1}));
  const iceberg::SnapshotRef tag{snapshot().snapshot_id, iceberg::SnapshotRef::Kind::Tag};
  run(truncate_table());
  keep_nothing();
  cleaners_catalog.script.emplace_back([&](const auto& send) {
    foreign_commit({iceberg::SetSnapshotRef{"late", tag}});
    send();
  });
  EXPECT_TRUE(clean().expiry.empty());
  EXPECT_EQ(contents_as_of("late"), (Contents{{1, 0}}));
}

TEST_P(CleanupTest, StatisticsGoWithTheirSnapshotAndMetadataFilesWithTheLog) {
  set_property("write.metadata.previous-versions-max", "1");
  std::vector<std::string> statistics;
  for (const std::int64_t id : {1, 2}) {
    run(insert({id}));
    foreign_commit({iceberg::SetStatistics{
                        {snapshot().snapshot_id, statistics.emplace_back(add_stray_file()), std::ssize(kStrayBytes)}},
                    iceberg::SetPartitionStatistics{
                        {snapshot().snapshot_id, statistics.emplace_back(add_stray_file()), std::ssize(kStrayBytes)}}});
  }
  keep_no_history();
  clean();
  time.ahead_ms = kHourMs;
  clean();
  EXPECT_THAT(stray_files(), IsEmpty());
  EXPECT_EQ(std::ranges::count_if(statistics, [&](const std::string& file) { return exists(file); }), 2);
  EXPECT_TRUE(exists(statistics.back()));
}

TEST_P(CleanupTest, AnotherEnginesExpiryHasItsGraceToo) {
  run(insert({1}));
  const std::int64_t first = snapshot().snapshot_id;
  const std::string old_file = row(1).task.data->file.path;
  run(truncate_table());
  std::filesystem::last_write_time(storage::local_path(old_file),
                                   std::chrono::file_clock::now() - std::chrono::days(9));
  set_property("write.metadata.previous-versions-max", "1");
  foreign_commit({iceberg::RemoveSnapshots{{first}}});
  clean();
  EXPECT_TRUE(exists(old_file));
  time.ahead_ms = kHourMs;
  clean();
  EXPECT_FALSE(exists(old_file));
}

TEST_P(CleanupTest, AStaleVersionOfTheTableCostsNoFile) {
  keep_nothing();
  const catalog::Table stale = cleaner.load(named());
  run(insert({1}));
  EXPECT_EQ(remove_files(cleaner, stale, {}, table::never_cancelled).files(), 0);
  EXPECT_THAT(contents(), SizeIs(1));
}

TEST_P(CleanupTest, AFileWhoseWriterCommitsJustBeforeTheFenceStays) {
  keep_nothing();
  Transaction open(lake, {});
  insert({1})(open);
  cleaners_catalog.script.emplace_back([&](const auto& send) {
    open.commit();
    send();
  });
  EXPECT_EQ(clean().garbage.files(), 0);
  EXPECT_THAT(contents(), SizeIs(1));
}

TEST_P(CleanupTest, AWriterWhoseFileIsRemovedFailsWholeEvenInTheMiddleOfItsCommit) {
  keep_nothing();
  run(insert({1}));
  Transaction open(lake, {.autocommit = true});
  insert({2})(open);
  catalog.script.emplace_back([&](const auto& send) {
    EXPECT_EQ(clean().garbage.files(), 3);  // with its manifest and its manifest list
    send();
  });
  EXPECT_THAT([&] { open.commit(); }, fails_with(ErrorKind::Conflict, "removed that file"));
  EXPECT_THAT(contents(), SizeIs(1));
  EXPECT_THAT(metadata().snapshots, SizeIs(1));
}

TEST_P(CleanupTest, AWriterFailsOnlyIfItsOwnFileIsAboutToBeRemoved) {
  Transaction doomed(lake, {});
  Transaction other(lake, {});
  insert({1})(doomed);
  insert({2})(other);
  const std::string path = doomed.view(named())->plan({}).at(0).data->file.path;
  fence_off(cleaner, cleaner.load(named()), {std::string(table::file_name(path))}, table::never_cancelled);
  EXPECT_THAT([&] { doomed.commit(); }, fails_with(ErrorKind::Conflict, path));
  other.commit();
  EXPECT_EQ(contents(), (Contents{{2, 0}}));
}

TEST_P(CleanupTest, ACommitThatGotNoAnswerIsKnownToHaveLostToTheFence) {
  for (const int id : {1, 2}) {
    catalog.script.emplace_back([&](const auto& /*send*/) {
      fence_off(cleaner, cleaner.load(named()), {"stray.parquet"}, table::never_cancelled);
      throw Error(ErrorKind::CommitUnknown, "the catalog hung up");
    });
    run(insert({id}));
  }
  EXPECT_EQ(contents(), (Contents{{1, 0}, {2, 0}}));
}

TEST_P(CleanupTest, TheSameProcessesOpenWorkLosesNothing) {
  keep_nothing();
  run(insert({1}));
  {
    Transaction open(lake, {});
    insert({2})(open);
    run(truncate_table());
    EXPECT_EQ(clean(lake).garbage.files(), 0);
    EXPECT_EQ(contents_of(*open.view(named())), (Contents{{1, 0}, {2, 0}}));
    open.commit();
  }
  clean(lake);
  EXPECT_EQ(contents(), (Contents{{2, 0}}));
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(CleanupTest, ACleanupThatIsCancelledAnywhereIsFinishedByTheNext) {
  keep_nothing();
  set_property("write.metadata.previous-versions-max", "1");
  for (int at = 0;; ++at) {
    ASSERT_LT(at, 100);
    run(merge({1}));
    add_stray_file();
    int checks = 0;
    try {
      vacuum(cleaner, cleaner.load(named()), [&] {
        if (checks++ == at) throw Error(ErrorKind::Cancelled, "cancelled");
      });
      EXPECT_GE(at, 10);
      break;
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), ErrorKind::Cancelled);
    }
    EXPECT_THAT(contents(), SizeIs(1));
    time.ahead_ms += kDayMs;  // for the note of an abandoned removal to go too
    clean();
    EXPECT_THAT(stray_files(), IsEmpty());
  }
}

class SchedulerTest : public CleanupTest {
 public:
  void insert_small_files(const std::string& table = "t") {
    for (int file = 0; file < 8; ++file) run(insert({next_id++}, table));
  }

  void round(Scheduler& scheduler, std::int64_t after_ms = kMinuteMs) {
    time.ahead_ms += after_ms;
    scheduler.run_round({});
  }

  TableStatus status() { return table_statuses(cleaner, table::never_cancelled).at(0); }
  std::size_t live_files(const std::string& table = "t") { return view(table)->plan({}).size(); }

  std::int64_t next_id = 0;
};

INSTANTIATE_TEST_SUITE_P(Versions, SchedulerTest, testing::Values(2, 3));

TEST_P(SchedulerTest, CompactsThenExpiresThenRemovesAndSaysSo) {
  insert_small_files();
  EXPECT_EQ(status().next_reason, "compact 8 files");
  EXPECT_EQ(status().next_run_ms, std::nullopt);
  Scheduler scheduler(cleaner, {});
  round(scheduler);
  EXPECT_EQ(status().last_run.value_or(LastRun{}).result, "compacted 8 files");
  EXPECT_EQ(status().next_reason, "nothing is due");
  EXPECT_NE(status().next_run_ms, std::nullopt);

  round(scheduler, 5 * kDayMs);
  EXPECT_EQ(status().last_run.value_or(LastRun{}).result, "expired 8 snapshots");
  round(scheduler, kHourMs);
  EXPECT_THAT(stray_files(), IsEmpty());
  EXPECT_THAT(contents(), SizeIs(8));
  EXPECT_EQ(scheduler.figures().at(0).done.files_compacted, 8);
}

TEST_P(SchedulerTest, HonoursTheTablesSwitches) {
  insert_small_files();
  keep_nothing();
  set_property("frazil.maintenance", "off");
  Scheduler scheduler(cleaner, {});
  round(scheduler);
  EXPECT_EQ(live_files(), 8);
  set_property("frazil.maintenance", "on");
  set_property("gc.enabled", "false");
  round(scheduler);
  EXPECT_EQ(live_files(), 1);
  EXPECT_THAT(metadata().snapshots, SizeIs(9));
}

TEST_P(SchedulerTest, AChoreThatFailsIsShownAndHoldsUpNoOther) {
  insert_small_files();
  keep_no_history();
  cleaners_catalog.script.emplace_back([](const auto&) { throw Error(ErrorKind::Io, "the catalog is away"); });
  Scheduler scheduler(cleaner, {});
  round(scheduler);
  EXPECT_THAT(status().last_run.value_or(LastRun{}).error, HasSubstr("away"));
  EXPECT_THAT(metadata().snapshots, SizeIs(1));
  round(scheduler);
  EXPECT_THAT(status().last_run.value_or(LastRun{}).error, IsEmpty());
  EXPECT_EQ(live_files(), 1);
}

TEST_P(SchedulerTest, GivesWayToAnOpenTransactionOfV2ForAnHour) {
  insert_small_files();
  Transaction open(cleaner, {});
  open.view(named());
  Scheduler scheduler(cleaner, {});
  round(scheduler);
  EXPECT_EQ(live_files(), version == 2 ? 8 : 1);
  round(scheduler, kHourMs);
  EXPECT_EQ(live_files(), 1);
}

TEST_P(SchedulerTest, ServersShareTheTablesAndTakeOverFromOneThatStops) {
  for (const char* table : {"u", "v", "w"}) create(table);
  table::Lake other_lake(lake.location(), real_catalog, store, time, new_board());
  Scheduler first(cleaner, {});
  {
    Scheduler second(other_lake, {});
    round(first);
    round(second);
    round(first);
    EXPECT_EQ(first.figures().size() + second.figures().size(), 4);
  }
  round(first);
  EXPECT_THAT(first.figures(), SizeIs(4));
}

TEST_P(SchedulerTest, ServersWithNoBoardInCommonDoNoHarm) {
  insert_small_files();
  keep_nothing();
  Scheduler ours(cleaner, {});
  Scheduler theirs(rival, {});
  cleaners_catalog.script.emplace_back([&](const auto& send) {
    theirs.run_round({});
    send();
  });
  round(ours);
  EXPECT_EQ(live_files(), 1);
  EXPECT_THAT(contents(), SizeIs(8));
  EXPECT_THAT(stray_files(), IsEmpty());
}

}  // namespace
}  // namespace frazil::maintenance
