#include <future>
#include <latch>
#include <mutex>

#include "table/commit/commit_queue.h"
#include "table/lake_fixture.h"

namespace frazil::table {
namespace {

struct SharedCommits : LakeFixture {
  using Send = ScriptedCatalog::Send;
  using Failures = std::vector<std::optional<ErrorKind>>;

  // Lines the statements up, in order, behind a commit that inserts 0. The script goes on after that one.
  Failures run_in_line(const std::vector<Statement>& line, const std::function<void()>& meanwhile = [] {}) {
    std::vector<std::future<void>> writers;
    catalog.script.emplace_front([&](const Send& send) {
      for (const Statement& statement : line) writers.push_back(start_and_let_wait(statement));
      send();
      meanwhile();
    });
    run(statements::insert({0}));
    Failures failures;
    for (auto& writer : writers) {
      try {
        writer.get();
        failures.emplace_back();
      } catch (const Error& error) {
        failures.emplace_back(error.kind());
      }
    }
    return failures;
  }

  // A writer that waits for its turn asks now and then whether it is cancelled.
  std::future<void> start_and_let_wait(const Statement& statement) {
    const auto waits =
        std::make_shared<std::pair<std::once_flag, std::latch>>(std::piecewise_construct, std::tuple(), std::tuple(1));
    auto writer = std::async(std::launch::async, [this, statement, waits] {
      Transaction transaction(lake, {});
      statement(transaction);
      CommitTurn turn(lake.commit_queue(), [&] { std::call_once(waits->first, [&] { waits->second.count_down(); }); });
      transaction.commit(turn);
    });
    waits->second.wait();
    return writer;
  }

  static std::vector<Statement> inserts(std::int64_t count) {
    std::vector<Statement> line;
    for (std::int64_t id = 1; id <= count; ++id) line.push_back(statements::insert({id}));
    return line;
  }

  std::size_t swaps() { return metadata().snapshot_log.size(); }
};
INSTANTIATE_TEST_SUITE_P(Versions, SharedCommits, testing::Values(2, 3));

TEST_P(SharedCommits, WaitingAppendsShareOneSwapAsASnapshotEach) {
  set_property("commit.manifest.min-count-to-merge", "3");  // so that riders merge manifests that are not yet written
  EXPECT_EQ(run_in_line(inserts(6)), Failures(6));
  EXPECT_EQ(metadata().snapshots.size(), 7);
  EXPECT_EQ(swaps(), 2);
  EXPECT_GT(snapshot().timestamp_ms, metadata().snapshots.at(5).timestamp_ms);
  for (std::int64_t id = 0; id <= 6; ++id) {
    EXPECT_EQ(metadata().snapshots.at(id).summary.at("total-records"), std::to_string(id + 1));
    EXPECT_EQ(row(id).row_id, version == 3 ? std::optional(id) : std::nullopt);
  }
  EXPECT_THAT(stray_files(), testing::IsEmpty());
}

TEST_P(SharedCommits, NoAppendPassesAnotherKindOfWriter) {
  run(statements::insert({9}));
  auto line = inserts(4);
  line.insert(line.begin() + 2, statements::erase({9}));
  EXPECT_EQ(run_in_line(line), Failures(5));
  EXPECT_EQ(metadata().snapshots.at(4).summary.at("operation"), "delete");
  EXPECT_EQ(swaps(), 5);
}

TEST_P(SharedCommits, ALostRaceIsRunAgainForAll) {
  catalog.script.emplace_back([&](const Send& send) {
    rival_runs(statements::insert({9}));
    send();
  });
  EXPECT_EQ(run_in_line(inserts(3)), Failures(3));
  EXPECT_EQ(contents(), (statements::Contents{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {9, 0}}));
  EXPECT_THAT(stray_files(), testing::IsEmpty());
}

TEST_P(SharedCommits, RidersOfACommitThatIsRefusedGoOnByThemselves) {
  catalog.script.emplace_back([](const Send&) { throw Error(ErrorKind::Io, "refused"); });
  EXPECT_EQ(run_in_line(inserts(3)), (Failures{ErrorKind::Io, {}, {}}));
  EXPECT_EQ(contents(), (statements::Contents{{0, 0}, {2, 0}, {3, 0}}));
  EXPECT_THAT(stray_files(), testing::IsEmpty());
}

TEST_P(SharedCommits, ACatalogThatTakesOneSnapshotACommitGetsThemOneByOne) {
  const auto refuse = [](const Send&) { throw Error(ErrorKind::InvalidArgument, "one snapshot only"); };
  const auto accept = [](const Send& send) { send(); };
  catalog.script = {refuse, accept, refuse, accept};
  EXPECT_EQ(run_in_line(inserts(3)), Failures(3));
  EXPECT_EQ(swaps(), 4);
  EXPECT_THAT(stray_files(), testing::IsEmpty());
}

TEST_P(SharedCommits, ALostReplyLandsEachRowOnce) {
  catalog.script.emplace_back([](const Send& send) {
    send();
    throw Error(ErrorKind::CommitUnknown, "hung up");
  });
  EXPECT_EQ(run_in_line(inserts(3)), Failures(3));
  EXPECT_EQ(contents(), (statements::Contents{{0, 0}, {1, 0}, {2, 0}, {3, 0}}));
}

TEST_P(SharedCommits, AnUnknownOutcomeIsEveryRidersAndDeletesNothing) {
  catalog.script.assign(100, [](const Send&) { throw Error(ErrorKind::CommitUnknown, "hung up"); });
  EXPECT_EQ(run_in_line(inserts(3)), Failures(3, ErrorKind::CommitUnknown));
  EXPECT_THAT(stray_files(), testing::SizeIs(9));  // a data file, a manifest and a list each
}

TEST_P(SharedCommits, ARiderThatCannotCommitFailsAlone) {
  std::string doomed;
  auto line = inserts(3);
  line[1] = [&](Transaction& transaction) {
    statements::insert({2})(transaction);
    doomed = transaction.view(statements::named())->plan({}).back().data->file.path;
  };
  EXPECT_EQ(run_in_line(line, [&] { store.remove(doomed); }), (Failures{{}, ErrorKind::Conflict, {}}));
  EXPECT_EQ(contents(), (statements::Contents{{0, 0}, {1, 0}, {3, 0}}));
  EXPECT_EQ(swaps(), 2);
}

TEST_P(SharedCommits, AMergeOfManifestsThatOnlyARiderNeedsFailsItAlone) {
  set_property("commit.manifest.min-count-to-merge", "4");
  rival_runs(statements::insert({9}));
  const std::string path = SnapshotFiles(rival, rival.load(statements::named())).manifests()->front().path;
  const std::string bytes = store.get(path);
  store.remove(path);
  EXPECT_EQ(run_in_line(inserts(2)), (Failures{{}, ErrorKind::FileNotFound}));
  store.put(path, bytes);
  EXPECT_EQ(contents(), (statements::Contents{{0, 0}, {1, 0}, {9, 0}}));
  EXPECT_THAT(stray_files(), testing::IsEmpty());
}

}  // namespace
}  // namespace frazil::table
