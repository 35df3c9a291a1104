#include "maintenance/compaction.h"

#include <numeric>

#include "table/lake_fixture.h"

namespace frazil::maintenance {
namespace {

using namespace table::statements;
using iceberg::ManifestContent;
using table::Transaction;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class CompactionTest : public table::LakeFixture {
 public:
  ~CompactionTest() override { EXPECT_THAT(stray_files(), IsEmpty()); }

  CompactionReport optimize(const table::CancelCheck& check = table::never_cancelled) {
    Transaction transaction(lake, {});
    engine::Connection connection(executor);
    connection.begin(transaction);
    return compact(lake, connection, named(), {}, check);
  }

  void sql(const std::string& text) {
    engine::Connection connection(executor);
    run([&](Transaction& transaction) {
      connection.begin(transaction);
      connection.execute({.text = text});
      connection.end(true);
    });
  }

  // The next commit loses its race to this.
  void before_commit(const std::function<void()>& interloper) {
    catalog.script.emplace_back([interloper](const auto& send) {
      interloper();
      send();
    });
  }

  // Ids from 0 to 39.
  void insert_four_files() {
    for (std::int64_t first = 0; first < 40; first += 10) {
      std::vector<std::int64_t> ids(10);
      std::ranges::iota(ids, first);
      run(insert({ids.begin(), ids.end()}));
    }
  }

  // Every row, with its lineage.
  auto versions() {
    std::multiset<std::tuple<std::int64_t, std::int64_t, std::optional<std::int64_t>, std::optional<std::int64_t>>> all;
    for (const Row& row : select(*view())) all.emplace(row.id, row.n, row.row_id, row.last_updated);
    return all;
  }

  // Compacts while the interloper commits, and expects the rows that it left.
  CompactionReport optimize_around(const std::function<void()>& interloper) {
    decltype(versions()) expected;
    before_commit([&] {
      interloper();
      expected = versions();
    });
    const CompactionReport report = optimize();
    EXPECT_TRUE(versions() == expected);
    return report;
  }

  engine::Engine executor{lake, {.threads = 2}};
};

INSTANTIATE_TEST_SUITE_P(Versions, CompactionTest, testing::Values(2, 3));

TEST_P(CompactionTest, FoldsInEveryKindOfDeleteAndKeepsLineage) {
  insert_four_files();
  run(erase({3}));
  run(update({14}));
  delete_by_equality(25);
  const auto before = versions();
  const std::int64_t read_at = snapshot().sequence_number;

  EXPECT_EQ(optimize().deleted_rows_dropped, 3);
  EXPECT_EQ(versions(), before);
  EXPECT_EQ(snapshot().summary.at("operation"), "replace");
  EXPECT_THAT(entries(ManifestContent::Data),
              ElementsAre(testing::Field(&iceberg::ManifestEntry::sequence_number, read_at)));
  EXPECT_THAT(entries(ManifestContent::Deletes), IsEmpty());

  EXPECT_EQ(optimize().files_rewritten, 0);
  EXPECT_EQ(snapshot().sequence_number, read_at + 1);
}

TEST_P(CompactionTest, CarriesOverLateDeletesOnEveryRetry) {
  insert_four_files();
  run(erase({2}));
  before_commit([&] { rival_runs(erase({5})); });
  EXPECT_EQ(optimize_around([&] { rival_runs(update({6, 31})); }).files_rewritten, 4);
  EXPECT_THAT(contents(), SizeIs(38));
  EXPECT_THAT(entries(ManifestContent::Data), SizeIs(2));
}

TEST_P(CompactionTest, IsNotBlockedByOtherFilesDeletesOrByEqualityDeletes) {
  insert_four_files();
  const CompactionReport report = optimize_around([&] {
    rival_runs(insert({50, 51, 52}));
    rival_runs(erase({50}));
    rival_runs(erase({51}));
    delete_by_equality(7);
  });
  EXPECT_EQ(report.files_rewritten, 4);
  EXPECT_THAT(contents(), SizeIs(40));
}

TEST_P(CompactionTest, IsNotBlockedWhenTheDeletesOfAFileThatItLeavesAreReplacedTwice) {
  alter(table::AddPartitionField{{"id", iceberg::parse_transform("truncate[100]")}});
  run(insert({1, 2}));
  run(insert({3, 4}));
  run(insert({100, 101, 102, 103}));
  run(erase({100}));
  before_commit([&] {
    rival_runs(erase({101}));
    rival_runs(erase({102}));
    delete_by_equality(1);
  });

  Transaction transaction(lake, {});
  engine::Connection connection(executor);
  connection.begin(transaction);
  EXPECT_EQ(compact(lake, connection, named(), id_in({1}), table::never_cancelled).files_rewritten, 2);
  EXPECT_THAT(catalog.script, IsEmpty());
  EXPECT_EQ(contents(), (Contents{{2, 0}, {3, 0}, {4, 0}, {103, 0}}));
  EXPECT_THAT(row(103).task.deletes, SizeIs(1));
}

TEST_P(CompactionTest, DropsThePieceWhoseFileAnotherWriterRemoved) {
  run(insert({1}));
  run(insert({2, 3}));
  const CompactionReport report = optimize_around([&] { rival_runs(update({1})); });
  EXPECT_EQ(report.files_rewritten, 0);
  EXPECT_EQ(report.files_skipped, 2);
}

TEST_P(CompactionTest, KeepsRowsThatARollbackBroughtBack) {
  insert_four_files();
  const std::int64_t whole = snapshot().snapshot_id;
  run(erase({5}));
  optimize_around([&] { foreign_commit({iceberg::SetSnapshotRef{iceberg::kMainBranch, {.snapshot_id = whole}}}); });
  EXPECT_THAT(contents(), SizeIs(40));
}

TEST_P(CompactionTest, LeavesOutANewFileWhoseRowsAreAllGone) {
  run(insert({1}));
  run(insert({2}));
  optimize_around([&] {
    delete_by_equality(1);
    delete_by_equality(2);
  });
  EXPECT_THAT(entries(ManifestContent::Data), IsEmpty());
  EXPECT_THAT(entries(ManifestContent::Deletes), IsEmpty());
}

TEST_P(CompactionTest, FollowsRowsThroughASortIntoManyPartitionsAndFiles) {
  sql("INSERT INTO t SELECT i, i * 7919 % 10007 FROM range(12000) r(i)");
  alter(table::AddPartitionField{{"id", {iceberg::Transform::Kind::Bucket, 2}}});
  foreign_commit({iceberg::AddSortOrder{{.order_id = 1, .fields = {{.source_id = 2, .descending = true}}}},
                  iceberg::SetDefaultSortOrder{}});
  set_property("write.target-file-size-bytes", "4000");

  EXPECT_GT(optimize_around([&] { rival_runs(erase({0, 1, 4097, 9000, 11999})); }).files_written, 2);
  for (const table::ScanTask& task : view()->plan({})) {
    EXPECT_EQ(task.data->file.spec_id, metadata().default_spec_id);
    EXPECT_EQ(task.data->file.sort_order_id, 1);
    EXPECT_TRUE(std::ranges::is_sorted(read_file(*view(), task), std::greater{}, &Row::n));
  }
}

TEST_P(CompactionTest, AnOpenTransactionStillCommits) {
  insert_four_files();
  run(insert({50}));
  Transaction open(lake, {});
  update({5, 50})(open);
  run(insert({60}));
  run(insert({61}));
  EXPECT_EQ(optimize().files_skipped, version == 2 ? 5 : 0);
  EXPECT_THAT(entries(ManifestContent::Data), SizeIs(version == 2 ? 6 : 1));
  erase({25})(open);
  open.commit();
  EXPECT_THAT(contents(), SizeIs(42));
  EXPECT_EQ(row(5).n, 1);
  EXPECT_EQ(row(50).n, 1);
}

TEST_P(CompactionTest, AnotherProcessesUpdateRebasesOrFailsButNeverDoublesARow) {
  for (const Ids& file : {Ids{4, 5}, Ids{15}}) {
    run(insert(file));
    run(insert({*file.begin() + 100}));
    const std::int64_t id = *file.rbegin();
    Transaction open(rival, {});
    update({id})(open);
    optimize();
    if (version == 2) {
      EXPECT_THAT([&] { open.commit(); }, fails_with(ErrorKind::Conflict, "rewrote"));
    } else {
      open.commit();
    }
    EXPECT_THAT(select(*view(), {id}), ElementsAre(testing::Field(&Row::n, version == 2 ? 0 : 1)));
  }
}

TEST_P(CompactionTest, ATransactionThatStartsDuringItStillCommits) {
  insert_four_files();
  Transaction open(lake, {});
  before_commit([&] {
    rival_runs(insert({50}));
    erase({5})(open);
  });
  EXPECT_EQ(optimize().files_rewritten, version == 2 ? 0 : 4);
  open.commit();
  EXPECT_THAT(select(*view(), {5}), IsEmpty());
}

TEST_P(CompactionTest, RowIdsOfAnUpgradedTableNeverMove) {
  insert_four_files();
  optimize();
  run(insert({40}));
  set_property("format-version", "3");
  optimize();
  const auto before = versions();
  EXPECT_EQ(row(0).last_updated, version == 2 ? 4 : 1);
  EXPECT_EQ(row(40).last_updated, 6);

  set_property("commit.manifest.min-count-to-merge", "2");
  for (const std::int64_t id : {41, 42, 43}) run(insert({id}));
  optimize();
  EXPECT_TRUE(std::ranges::includes(versions(), before));
  Ids row_ids;
  for (const Row& row : select(*view())) row_ids.insert(row.row_id.value_or(0));
  EXPECT_THAT(row_ids, SizeIs(44));
  EXPECT_LT(*row_ids.rbegin(), metadata().next_row_id);
}

TEST_P(CompactionTest, RemovesADeleteFileThatAppliesToNothing) {
  delete_by_equality(1);
  run(insert({1}));
  optimize();
  EXPECT_THAT(entries(ManifestContent::Deletes), IsEmpty());
  EXPECT_THAT(contents(), SizeIs(1));
}

TEST_P(CompactionTest, LeavesNothingBehindWhereverItIsCancelled) {
  insert_four_files();
  const auto before = versions();
  int cancellations = 0;
  for (bool done = false; !done;) {
    int checks = 0;
    try {
      optimize([&] {
        if (checks++ == cancellations) throw Error(ErrorKind::Cancelled, "cancelled");
      });
      done = true;
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), ErrorKind::Cancelled);
      ++cancellations;
    }
    EXPECT_EQ(versions(), before);
    EXPECT_THAT(stray_files(), IsEmpty());
  }
  EXPECT_GE(cancellations, 3);
}

}  // namespace
}  // namespace frazil::maintenance
