// Fails each kind of write at every point where it can fail, and cuts the power at every point where that makes a
// difference. Whatever happens, each table is as before or as after, what was acknowledged survives a power cut, the
// error tells the truth, and the next run works.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "faults/disk.h"
#include "faults/writes.h"
#include "support/scratch_folder.h"

namespace frazil::faults {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

constexpr std::array<std::pair<Fault, const char*>, 6> kFaults{{{Fault::Once, "one call fails"},
                                                                {Fault::FromThenOn, "all calls fail from then on"},
                                                                {Fault::AfterEffect, "a change fails after its effect"},
                                                                {Fault::Unanswered, "a commit is never answered"},
                                                                {Fault::FullDisk, "the disk fills up"},
                                                                {Fault::FailedSync, "an fsync fails"}}};

constexpr const char* kRecords = R"({"id": 1, "ts": "2026-01-01T00:00:00Z"}
{"id": 2, "ts": "2026-01-01T00:00:00Z"}
bad
)";

class Sweep : public testing::TestWithParam<Write> {
 public:
  static void TearDownTestSuite() {
    int total = 0;
    for (const auto& [what, count] : points) {
      std::cout << std::format("{:6} {}\n", count, what);
      total += count;
    }
    std::cout << std::format("{:6} fault points\n", total);
  }

  void SetUp() override {
    std::ofstream(input) << kRecords;
    for (const Action& step : write.setup) step(writer, input);
    before = look();
    writer.stop();
    start = disk.contents();
    write.run(writer, input);
    after = look();
    tidy_files = data_files();
  }

  // Returns false if the write makes fewer calls than that.
  bool survives(Fault fault, int nth) {
    boot_from(start);
    const std::set<std::string> files_before = table_files();
    plan.arm(fault, nth);
    const std::optional<Error> failure = attempt();
    if (!plan.disarm()) {
      if (failure) ADD_FAILURE() << failure->message();
      return false;
    }
    const State state = look();
    if (failure) {
      expect_true(*failure, fault, state);
      if (fault == Fault::Once && write.steps == Steps::One) {
        EXPECT_EQ(table_files(), files_before);
      }
    }
    if (fault == Fault::FromThenOn || fault == Fault::Unanswered) writer.stop();
    // Where tables commit one at a time, the rows decide, and the dead letters may be owed until the next run.
    const bool owes_letters = write.one_table_at_a_time && state != after && state.at("s") == after.at("s");
    expect_recovery(state, !failure && !owes_letters);
    return true;
  }

  std::optional<Error> attempt() {
    try {
      write.run(writer, input);
      return std::nullopt;
    } catch (const Error& error) {
      return error;
    }
  }

  void expect_true(const Error& failure, Fault fault, const State& state) const {
    SCOPED_TRACE(failure.message());
    const bool is_unknown = failure.kind() == ErrorKind::CommitUnknown;
    if (fault == Fault::FullDisk) {
      EXPECT_THAT(failure.kind(), AnyOf(ErrorKind::DiskFull, ErrorKind::CommitUnknown));
    } else {
      EXPECT_THAT(failure.kind(), AnyOf(ErrorKind::Io, ErrorKind::CommitUnknown));
      if (fault != Fault::FailedSync) {
        EXPECT_THAT(failure.message(), HasSubstr(kCause));
      }
    }
    if (write.steps == Steps::One && !is_unknown) {
      EXPECT_EQ(state, before);
    }
    expect_old_or_new(state);
  }

  void expect_old_or_new(const State& state) const {
    if (write.steps == Steps::One) {
      EXPECT_THAT(state, AnyOf(before, after));
      return;
    }
    const auto in = [](const State& tables, const std::string& name) {
      return tables.contains(name) ? tables.at(name) : "no such table";
    };
    for (const auto& [name, old] : before) EXPECT_THAT(in(state, name), AnyOf(old, in(after, name)));
  }

  // Does as a user would: runs the write again if it did not happen, and otherwise goes on to the next.
  void expect_recovery(const State& state, bool was_acknowledged) {
    const bool has_landed = was_acknowledged || (write.steps == Steps::One && state == after);
    if (was_acknowledged) {
      EXPECT_EQ(state, after);
    }
    if (!has_landed) write.run(writer, input);
    std::vector cuts{cut_now()};
    if (has_landed) {
      (write.next ? write.next : write.run)(writer, input);
      cuts.push_back(cut_now());
      EXPECT_EQ(look(), after);
    }
    if (write.leaves_no_garbage) {
      EXPECT_EQ(data_files(), tidy_files);
    }
    for (const auto& [durable, entries] : cuts) {
      boot_from(durable);
      // A compaction changes no row, so only this would show its loss.
      EXPECT_EQ(reader.entries(), entries) << "after a power cut";
      EXPECT_EQ(look(), after) << "after a power cut";
    }
  }

  // What a power cut would leave, and the metadata files that must then be current.
  std::pair<Image, State> cut_now() {
    std::pair cut{disk.after_power_cut(Disk::Names::AsSynced), reader.entries()};
    reader.stop();
    return cut;
  }

  void boot_from(const Image& image) {
    writer.stop();
    disk.restore(image);
  }

  State look() {
    // Most faults leave what an earlier one did, and the same files under the same names need no second reading.
    Image files = disk.contents();
    std::erase_if(files, [](const auto& file) { return !file.second || file.first.contains("catalog.db"); });
    const auto [known, is_new] = seen.try_emplace({reader.entries(), std::move(files)});
    if (is_new) known->second = reader.state();
    reader.stop();
    return known->second;
  }

  std::set<std::string> table_files() const {
    std::set<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path("disk"))) {
      if (entry.is_regular_file() && !entry.path().native().contains("catalog.db")) files.insert(entry.path());
    }
    return files;
  }

  std::ptrdiff_t data_files() const {
    return std::ranges::count_if(table_files(), [](const std::string& file) { return file.contains("/data/"); });
  }

  static inline std::map<std::string, int> points;

  const Write& write = GetParam();
  ScratchFolder scratch;
  const std::string input = scratch.path("records.ndjson");
  FaultPlan plan;
  Disk disk{scratch.path("disk"), plan};
  Process writer{scratch.uri("disk/warehouse"), plan, write.one_table_at_a_time};
  Process reader{scratch.uri("disk/warehouse"), plan, write.one_table_at_a_time};
  std::map<std::pair<State, Image>, State> seen;
  Image start;
  State before;
  State after;
  std::ptrdiff_t tidy_files = 0;
};

INSTANTIATE_TEST_SUITE_P(Writes, Sweep, testing::ValuesIn(every_kind_of_write()), testing::PrintToStringParamName());

TEST_P(Sweep, SurvivesAFailureOfEveryCall) {
  for (const auto& [fault, what] : kFaults) {
    int nth = 1;
    for (;; ++nth) {
      SCOPED_TRACE(std::format("{}, at call {}", what, nth));
      bool struck = false;
      ASSERT_NO_THROW(struck = survives(fault, nth));
      if (!struck) break;
    }
    EXPECT_GT(nth, 1) << "no call was found where " << what;
    points[what] += nth - 1;
  }
}

TEST_P(Sweep, SurvivesAPowerCutAtEveryMoment) {
  // What a cut can leave changes only with an fsync. The value is whether the write had been acknowledged.
  std::map<Image, bool> cuts;
  const auto cut = [&](bool was_acknowledged) {
    for (const auto names : {Disk::Names::AsSynced, Disk::Names::AsNow}) {
      cuts[disk.after_power_cut(names)] = was_acknowledged;
    }
  };
  boot_from(start);
  disk.before_sync = [&] { cut(false); };
  EXPECT_FALSE(attempt());
  cut(true);
  // Closing the catalog moves its log into its main file.
  disk.before_sync = [&] { cut(true); };
  writer.stop();
  disk.before_sync = nullptr;

  for (const auto& [image, was_acknowledged] : cuts) {
    boot_from(image);
    const State state = look();
    expect_old_or_new(state);
    expect_recovery(state, was_acknowledged);
  }
  points["the power is cut"] += static_cast<int>(cuts.size());
}

}  // namespace
}  // namespace frazil::faults
