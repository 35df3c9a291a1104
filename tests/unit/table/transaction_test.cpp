#include <fstream>
#include <thread>

#include "table/lake_fixture.h"
#include "table/position_delete_writer.h"

namespace frazil::table {
namespace {

using namespace statements;
using iceberg::ManifestContent;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Pair;
using testing::SizeIs;
using Send = ScriptedCatalog::Send;

using Transactions = LakeFixture;
INSTANTIATE_TEST_SUITE_P(Versions, Transactions, testing::Values(2, 3));

struct Upgrades : LakeFixture {
  Upgrades() : LakeFixture(2) {}
  void upgrade() { set_property("format-version", "3"); }
};

std::vector<std::int64_t> ids_in_order(const TableView& view) {
  std::vector<std::int64_t> ids;
  for (const Row& row : select(view)) ids.push_back(row.id);
  return ids;
}

[[noreturn]] void hang_up() { throw Error(ErrorKind::CommitUnknown, "the catalog hung up"); }

TEST_P(Transactions, SnapshotsHaveTheirSchemaAndAllTotals) {
  run(insert({1, 2, 3, 4}));
  run(insert({5, 6, 7}));
  EXPECT_EQ(snapshot().schema_id, 0);
  EXPECT_THAT(snapshot().summary,
              IsSupersetOf({Pair("operation", "append"), Pair("added-records", "3"), Pair("total-records", "7"),
                            Pair("total-data-files", "2"), Pair("total-delete-files", "0"),
                            Pair("total-position-deletes", "0"), Pair("total-equality-deletes", "0")}));
  EXPECT_TRUE(snapshot().summary.contains("total-files-size"));
  run(erase({1}));
  EXPECT_THAT(snapshot().summary, IsSupersetOf({Pair("operation", "delete"), Pair("total-position-deletes", "1")}));
  run(update({2}));
  EXPECT_THAT(snapshot().summary, IsSupersetOf({Pair("operation", "overwrite"), Pair("total-position-deletes", "2")}));
}

TEST_P(Transactions, TotalsAreCountedWhereTheParentHasNone) {
  foreign_snapshot({.added = write_rows(*view(), {{.id = 1}, {.id = 2}})}, "append", false);
  run(insert({3}));
  EXPECT_THAT(snapshot().summary, IsSupersetOf({Pair("total-records", "3"), Pair("total-data-files", "2")}));
}

TEST_P(Transactions, ReadsItsOwnWritesAndCommitsTheNetChange) {
  Transaction transaction(lake, {});
  insert({10, 20})(transaction);
  const auto earlier = transaction.view(named());
  update({10})(transaction);
  EXPECT_EQ(contents_of(*transaction.view(named())), (Contents{{10, 1}, {20, 0}}));
  erase({20})(transaction);
  EXPECT_EQ(contents_of(*earlier), (Contents{{10, 0}, {20, 0}}));
  EXPECT_THAT(contents(), IsEmpty());
  transaction.commit();
  EXPECT_EQ(contents(), (Contents{{10, 1}}));
  EXPECT_THAT(metadata().snapshots, SizeIs(1));
  EXPECT_THAT(snapshot().summary, IsSupersetOf({Pair("operation", "append"), Pair("total-data-files", "1")}));
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(Transactions, DeletesFromAFileOfTheSameCommit) {
  run([](Transaction& transaction) {
    insert({1, 2, 3})(transaction);
    erase({2})(transaction);
  });
  EXPECT_EQ(contents(), (Contents{{1, 0}, {3, 0}}));
  EXPECT_EQ(snapshot().summary.at("operation"), "overwrite");
}

TEST_P(Transactions, NoChangeMakesNoSnapshotAndARollbackLeavesNoFile) {
  run([](Transaction& transaction) {
    insert({1})(transaction);
    truncate_table()(transaction);
  });
  run(erase({1}));
  {
    Transaction abandoned(lake, {});
    insert({1})(abandoned);
    EXPECT_THAT(stray_files(), SizeIs(1));
  }
  EXPECT_THAT(metadata().snapshots, IsEmpty());
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(Transactions, AFileHasOneDeleteFileAndGoesWithItsLastRow) {
  run(insert({1, 2, 3, 4, 5, 6}));
  run(erase({2}));
  Transaction transaction(lake, {});
  erase({3})(transaction);
  erase({4})(transaction);
  rival_runs(erase({5}));
  transaction.commit();
  const auto deletes = entries(ManifestContent::Deletes);
  ASSERT_THAT(deletes, SizeIs(1));
  EXPECT_EQ(deletes[0].file.record_count, 4);
  EXPECT_EQ(deletes[0].file.is_deletion_vector(), version == 3);
  EXPECT_THAT(entries(ManifestContent::Deletes, false), SizeIs(1));

  run(erase({1, 6}));
  for (const auto content : {ManifestContent::Data, ManifestContent::Deletes}) {
    EXPECT_THAT(entries(content), IsEmpty());
    EXPECT_THAT(entries(content, false), SizeIs(1));
  }
  run(insert({7}));
  EXPECT_THAT(*files().manifests(), SizeIs(1));
}

TEST_P(Transactions, DeletesLieInTheirDataFilesSpec) {
  const PartitionTerm tens{"id", iceberg::parse_transform("truncate[10]")};
  alter(AddPartitionField{tens});
  run(insert({1, 2, 3, 11}));
  const int old_spec = metadata().default_spec_id;
  alter(ReplacePartitionField{tens, {"id", iceberg::parse_transform("bucket[4]")}});
  run(erase({2}));
  run(update({3}));
  EXPECT_EQ(contents(), (Contents{{1, 0}, {3, 1}, {11, 0}}));
  EXPECT_EQ(entries(ManifestContent::Deletes).at(0).file.spec_id, old_spec);
}

TEST_P(Transactions, ManifestsAreReusedThenMergedAndRowsKeepTheirOrderAndIds) {
  set_property("commit.manifest.min-count-to-merge", "4");
  run(insert({9}));
  const std::string first = files().manifests()->front().path;
  run(insert({8}));
  run(insert({7}));
  EXPECT_EQ(files().manifests()->front().path, first);
  run(insert({6}));
  EXPECT_THAT(*files().manifests(), SizeIs(1));
  run(erase({8}));
  run(insert({5}));
  EXPECT_THAT(ids_in_order(*view()), ElementsAre(9, 7, 6, 5));
  if (version == 3) {
    for (const Row& row : select(*view())) {
      EXPECT_EQ(row.row_id, 9 - row.id);
    }
    EXPECT_EQ(row(7).last_updated, 3);
  }
}

TEST_P(Transactions, MainKeepsItsRetention) {
  run(insert({1}));
  foreign_commit(
      {iceberg::SetSnapshotRef{"main", {.snapshot_id = snapshot().snapshot_id, .min_snapshots_to_keep = 7}}});
  run(insert({2}));
  EXPECT_EQ(metadata().refs["main"].min_snapshots_to_keep, 7);
}

TEST_P(Transactions, PlanningPrunesAndProvesWholeMatches) {
  run(insert({1, 2}));
  run(insert({5}));
  run(insert({8, 9}));
  const auto tasks = view()->plan(id_in({1, 5}));
  ASSERT_THAT(tasks, SizeIs(2));
  EXPECT_FALSE(tasks[0].matches_all);
  EXPECT_TRUE(tasks[1].matches_all);
}

TEST_P(Transactions, AnotherFileFormatFailsOnlyTheScansThatNeedIt) {
  run(insert({1}));
  auto foreign = write_rows(*view(), {{.id = 9}});
  foreign.at(0).format = iceberg::FileFormat::Orc;
  foreign_snapshot({.added = foreign}, "append");
  run(update({1}));
  EXPECT_THAT([&] { view()->plan({}); }, fails_with(ErrorKind::Unsupported, foreign.at(0).path + " is an ORC file"));
  real_catalog.drop_table(named());  // the file is not what its entry says
}

TEST_P(Transactions, EqualityDeletesReachOnlyOlderRowsOfTheirPartitionUnlessGlobal) {
  run(insert({1, 2}));
  delete_by_equality(1);
  alter(AddPartitionField{{"id", iceberg::parse_transform("truncate[10]")}});
  run(insert({1, 3, 11}));
  delete_by_equality(2);
  delete_by_equality(3);
  EXPECT_EQ(contents(), (Contents{{1, 0}, {2, 0}, {11, 0}}));
  EXPECT_THAT(row(11).task.deletes, IsEmpty());
}

TEST_P(Transactions, SharedDeleteFilesGoWithTheLastDataFile) {
  run(insert({1, 2}));
  run(insert({3}));
  delete_by_equality(1);
  run(erase({2}));
  EXPECT_EQ(files().live(iceberg::ManifestContent::Deletes).size(), 1);
  run(erase({3}));
  EXPECT_THAT(files().live(iceberg::ManifestContent::Deletes), IsEmpty());
}

TEST_P(Transactions, OneTableIsWrittenUnlessSeveralAreAskedFor) {
  create("u");
  Transaction single(lake, {});
  insert({1})(single);
  insert({2}, "T")(single);
  EXPECT_THAT([&] { insert({1}, "u")(single); },
              fails_with(ErrorKind::Unsupported, "Only a single Iceberg table can be written to"));
  Transaction reader(lake, {.read_only = true});
  EXPECT_THAT([&] { insert({1})(reader); }, fails_with(ErrorKind::ReadOnly, "read-only transaction"));
}

TEST_P(Transactions, SeveralTablesCommitTogetherOrNotAtAll) {
  create("u");
  run(insert({1, 2}));
  Transaction loser(lake, {.multi_table = true});
  Transaction winner(lake, {.multi_table = true});
  for (Transaction* transaction : {&loser, &winner}) {
    insert({7}, "u")(*transaction);
    erase({1})(*transaction);
  }
  winner.commit();
  EXPECT_THAT([&] { loser.commit(); }, fails_with(ErrorKind::Conflict, "public.t"));
  EXPECT_EQ(contents("u"), (Contents{{7, 0}}));
  EXPECT_EQ(contents(), (Contents{{2, 0}}));
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(Transactions, ARegisteredCopyIsAnotherTable) {
  run(insert({1}));
  register_table(rival, named("copy"), view()->table().metadata_location);
  Transaction transaction(lake, {});
  insert({2})(transaction);
  EXPECT_EQ(contents_of(*transaction.view(named("copy"))), (Contents{{1, 0}}));
  real_catalog.drop_table(named());
  EXPECT_THAT([&] { transaction.commit(); }, fails_with(ErrorKind::Conflict, "dropped"));
}

TEST_P(Transactions, AStagedTableAppearsWithItsRowsOrLeavesNothing) {
  Transaction winner(lake, {});
  Transaction loser(lake, {});
  for (Transaction* transaction : {&winner, &loser}) {
    transaction->stage_create(creation("u"));
    insert({1}, "u")(*transaction);
  }
  EXPECT_EQ(view("u"), nullptr);
  winner.commit();
  EXPECT_THAT([&] { loser.commit(); }, fails_with(ErrorKind::DuplicateTable, "u"));
  EXPECT_EQ(contents("u"), (Contents{{1, 0}}));
  EXPECT_THAT(view("u")->metadata().metadata_log, IsEmpty());
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(Transactions, ALostRaceCarriesNothingIntoTheNextAttempt) {
  catalog.script.emplace_back([&](const Send& send) {
    rival_runs(insert({1, 2, 3}));
    send();
  });
  run(insert({4, 5, 6, 7}));
  EXPECT_THAT(ids_in_order(*view()), ElementsAre(1, 2, 3, 4, 5, 6, 7));
  EXPECT_THAT(stray_files(), IsEmpty());
  if (version == 3) {
    EXPECT_EQ(row(4).row_id, 3);
    EXPECT_EQ(metadata().next_row_id, 7);
  }
}

TEST_P(Transactions, RetriesAreBounded) {
  set_property("commit.retry.num-retries", "2");
  catalog.script.assign(4, [](const Send&) { throw Error(ErrorKind::LostRace, "too late"); });
  EXPECT_THAT([&] { run(insert({1})); }, fails_with(ErrorKind::LostRace, "public.t"));
  EXPECT_THAT(catalog.script, SizeIs(1));
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(Transactions, AnUnknownOutcomeIsResolvedAndRowsAppearOnce) {
  const auto commit_after = [&](const std::function<void(const Send&)>& step, const Ids& ids) {
    catalog.script.emplace_back([&](const Send& send) {
      step(send);
      hang_up();
    });
    run(insert(ids));
  };
  commit_after([](const Send& send) { send(); }, {1});
  commit_after([](const Send&) {}, {2});
  commit_after([&](const Send&) { rival_runs(insert({3})); }, {4});
  commit_after(
      [&](const Send& send) {
        send();
        rival_runs(insert({6}));
      },
      {5});
  EXPECT_THAT(ids_in_order(*view()), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(Transactions, AnOutcomeThatStaysUnknownDeletesNothing) {
  catalog.script.assign(100, [](const Send&) { hang_up(); });
  EXPECT_THAT([&] { run(insert({1})); }, fails_with(ErrorKind::CommitUnknown, "look for snapshot "));
  EXPECT_THAT(stray_files(), SizeIs(3));  // the data file, its manifest and the manifest list
}

TEST_P(Transactions, AutocommitWritersOfOneRowLoseNothing) {
  run(insert({1, 2}));
  {
    std::vector<std::jthread> writers;
    for (int i = 0; i < 16; ++i) {
      writers.emplace_back([&, &process = i % 8 == 0 ? rival : lake] {
        for (int n = 0; n < 3; ++n) EXPECT_NO_THROW(run_autocommit(process, {}, update({1})));
      });
    }
  }
  EXPECT_EQ(contents(), (Contents{{1, 48}, {2, 0}}));
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_P(Transactions, ACopiedTableIsReadInPlace) {
  run(insert({1, 2, 3}));
  const std::int64_t first = snapshot().snapshot_id;
  run(erase({2}));
  alter(RenameColumn{"n", "m"});
  const std::string location = metadata().location;
  const std::string copy = folder.path("copy");
  std::filesystem::rename(location.substr(std::string_view("file://").size()), copy);
  real_catalog.drop_table(named());

  InPlace source{.path = copy, .old_prefix = location + "/", .new_prefix = copy};
  EXPECT_EQ(contents_of(*view_in_place(lake, source)), (Contents{{1, 0}, {3, 0}}));
  EXPECT_EQ(view_in_place(lake, source)->schema().fields[1].name, "m");
  std::ofstream(copy + "/metadata/version-hint.text") << "1\n";
  EXPECT_THAT(contents_of(*view_in_place(lake, source)), SizeIs(3));
  std::ofstream(copy + "/metadata/version-hint.text") << "nonsense";
  source.snapshot_id = first;
  EXPECT_THAT(contents_of(*view_in_place(lake, source)), SizeIs(3));
  EXPECT_EQ(view_in_place(lake, source)->schema().fields[1].name, "n");

  source.snapshot_id = 5;
  EXPECT_THAT([&] { view_in_place(lake, source); }, fails_with(ErrorKind::UndefinedObject, "snapshot 5"));
  store.put(copy + "/metadata/v3.metadata.json", "");
  EXPECT_THAT([&] { view_in_place(lake, source); }, fails_with(ErrorKind::InvalidArgument, "cannot tell whether"));
  EXPECT_THAT([&] { view_in_place(lake, {.path = folder.path("none")}); },
              fails_with(ErrorKind::FileNotFound, "no Iceberg metadata file"));
}

TEST_F(Upgrades, TheFirstCommitGivesOldRowsIdsThatNeverMove) {
  set_property("commit.manifest.min-count-to-merge", "4");
  run(insert({0, 1}));
  run(insert({2}));
  upgrade();
  EXPECT_EQ(row(0).row_id, std::nullopt);
  for (std::int64_t id = 3; id < 8; ++id) {
    run(insert({id}));
    for (const Row& row : select(*view())) {
      EXPECT_EQ(row.row_id, row.id);
      EXPECT_EQ(row.last_updated, std::max<std::int64_t>(row.id, 1));
    }
  }
}

TEST_F(Upgrades, AVectorTakesOverPositionDeletesAndASharedFileStays) {
  run(insert({1, 2, 3, 4}));
  iceberg::DataFile shared = write_position_deletes(store, metadata(), row(1).task.data->file, {0});
  shared.referenced_data_file.reset();
  shared.metrics.clear();
  foreign_snapshot({.added = {shared}}, "delete");
  run(erase({2}));
  EXPECT_THAT(row(4).task.deletes, SizeIs(2));
  upgrade();
  run(erase({3}));
  EXPECT_EQ(contents(), (Contents{{4, 0}}));
  EXPECT_EQ(row(4).task.deletes.at(0)->file.record_count, 3);
  EXPECT_THAT(entries(ManifestContent::Deletes), SizeIs(2));
  EXPECT_THAT(entries(ManifestContent::Deletes, false), SizeIs(1));
}

TEST_F(Upgrades, AV2TransactionThatLandsOnV3WritesVectors) {
  run(insert({1, 2}));
  catalog.script.emplace_back([&](const Send& send) {
    upgrade();
    send();
  });
  run(update({1}));
  EXPECT_EQ(contents(), (Contents{{1, 1}, {2, 0}}));
  EXPECT_TRUE(row(2).task.deletes.at(0)->file.is_deletion_vector());
  EXPECT_THAT(stray_files(), IsEmpty());
}

TEST_F(Upgrades, RowsCopiedBeforeTheyHadIdsConflictButDeletesDoNot) {
  run(insert({1, 2, 3}));
  upgrade();
  Transaction updater(lake, {});
  Transaction deleter(lake, {});
  update({1})(updater);
  erase({2})(deleter);
  rival_runs(insert({4}));
  EXPECT_THAT([&] { updater.commit(); }, fails_with(ErrorKind::Conflict, "row ids"));
  deleter.commit();
  EXPECT_EQ(contents(), (Contents{{1, 0}, {3, 0}, {4, 0}}));
}

TEST(DeleteIndex, RefusesTwoVectorsForOneFile) {
  const auto vector = [](const std::string& path) {
    return std::make_shared<const iceberg::ManifestEntry>(
        iceberg::ManifestEntry{.file = {.content = iceberg::FileContent::PositionDeletes,
                                        .path = path,
                                        .format = iceberg::FileFormat::Puffin,
                                        .referenced_data_file = "data"}});
  };
  const auto index = [&] { return DeleteIndex({}, {vector("a"), vector("b")}); };
  EXPECT_THAT(index, fails_with(ErrorKind::Corrupt, "two deletion vectors, in a and b"));
}

TEST(ManifestCache, ForgetsWhatWasUsedLongestAgo) {
  ManifestCache cache(250 * sizeof(iceberg::ManifestEntry));
  std::string reads;
  for (const char* key : {"a", "b", "a", "c", "a", "b"}) {
    cache.manifest(key, [&] {
      reads += key;
      return Manifest(100);
    });
  }
  EXPECT_EQ(reads, "abcb");
}

}  // namespace
}  // namespace frazil::table
