#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <random>

#include "storage/local_store.h"
#include "stream/decode/rejection.h"
#include "stream/source/connect.h"
#include "stream/source/files/open_file.h"
#include "support/matchers.h"
#include "support/scratch_folder.h"

namespace frazil::stream {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Records = std::vector<std::string>;

// Time passes only when someone waits.
class WaitedClock final : public Clock {
 public:
  std::int64_t now_ms() const override { return now_ms_; }
  void sleep_ms(std::int64_t duration) override { now_ms_ += duration; }

 private:
  std::int64_t now_ms_ = SystemClock().now_ms() - 100;
};

Records events(int from, int to, std::size_t padding = 40) {
  Records records;
  for (int id = from; id < to; ++id) {
    records.push_back(R"({"id":)" + std::to_string(id) + R"(,"pad":")" + std::string(padding, 'x') + "\"}");
  }
  return records;
}

std::string lines(const Records& records) {
  std::string text;
  for (const std::string& record : records) text.append(record).append("\n");
  return text;
}

std::string lines(int from, int to, std::size_t padding = 40) { return lines(events(from, to, padding)); }

class FileSourceTest : public testing::Test {
 protected:
  std::string path(const std::string& name) const { return folder.path(name); }
  void write(const std::string& name, const std::string& text) const { std::ofstream(path(name)) << text; }
  void append(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::app) << text;
  }
  void rename(const std::string& from, const std::string& to) const { fs::rename(path(from), path(to)); }

  void compress(const std::string& name, const std::string& text) const {
    const auto codec =
        *arrow::util::Codec::Create(name.ends_with(".gz") ? arrow::Compression::GZIP : arrow::Compression::ZSTD);
    const auto file = *arrow::io::FileOutputStream::Open(path(name), true);
    const auto out = *arrow::io::CompressedOutputStream::Make(codec.get(), file);
    ASSERT_TRUE(out->Write(text).ok() && out->Close().ok());
  }

  void open(std::unique_ptr<Source> next, Start start = {}) {
    reader.reset();
    source = std::move(next);
    if (position.empty()) position = source->resolve("files", start);
    restart();
  }
  void follow(const std::string& pattern, Start start = {}) {
    open(connect_source(FileAddress{path(pattern)}, {}, context), start);
  }
  void restart() { reader = source->open("files", position); }

  SourceBatch take(Records& records) {
    SourceBatch batch = reader->read(50);
    for (std::size_t i = 0; i < batch.records.size(); ++i) records.emplace_back(batch.record(i));
    position = batch.position;
    warning = batch.warning;
    return batch;
  }

  // What the follower gives within this time, and straight after.
  Records poll(std::int64_t duration_ms = 100) {
    Records records;
    const std::int64_t end = clock.now_ms() + duration_ms;
    while (!take(records).records.empty() || clock.now_ms() < end) {
    }
    return records;
  }

  Records ingest(const std::vector<std::string>& names) {
    std::vector<std::string> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(path(name));
    open(list_source(paths, context));
    Records records;
    while (!take(records).ended) {
    }
    return records;
  }

  ScratchFolder folder;
  ScratchFolder table;
  storage::LocalStore store;
  WaitedClock clock;
  SourceContext context{.store = store, .clock = clock, .table_location = table.uri("events")};
  std::unique_ptr<Source> source;
  std::unique_ptr<ShardReader> reader;
  std::string position;
  std::string warning;
};

TEST_F(FileSourceTest, ContentIsDeliveredOnceUnderAnyNameOrCompression) {
  write("a", lines(0, 60));
  EXPECT_EQ(ingest({"a", "a"}), events(0, 60));
  const std::string delivered = position;
  write("b", lines(0, 60));
  compress("c.gz", lines(0, 60));
  compress("d.zst", lines(0, 60));
  EXPECT_THAT(ingest({"a", "b", "c.gz", "d.zst"}), IsEmpty());
  EXPECT_EQ(position, delivered);

  append("a", lines(60, 100));
  EXPECT_EQ(ingest({"a"}), events(60, 100));
  compress("c.gz", lines(60, 110));
  EXPECT_EQ(ingest({"b", "c.gz"}), events(100, 110));
}

TEST_F(FileSourceTest, ADifferenceAnywhereMakesANewFile) {
  const Records original = events(0, 3000, 1000);
  write("a", lines(original));
  ASSERT_EQ(ingest({"a"}).size(), original.size());
  for (const std::size_t changed : {0U, 1500U, 2999U}) {
    Records records = original;
    records[changed][500] = 'y';
    write("a", lines(records));
    EXPECT_TRUE(ingest({"a"}) == records) << changed;
  }
  write("a", lines(original));
  EXPECT_EQ(ingest({"a"}).size(), 0U);
}

TEST_F(FileSourceTest, AHalfLineThatWasIngestedIsReadAgainOnceWhole) {
  write("a", "{\"id\":1}\n{\"id\":");
  EXPECT_THAT(ingest({"a"}), ElementsAre(R"({"id":1})", R"({"id":)"));
  EXPECT_THAT(ingest({"a"}), IsEmpty());
  write("b", "{\"id\":1}\n{\"id\":\n{\"id\":5}\n");
  EXPECT_THAT(ingest({"b"}), ElementsAre(R"({"id":5})"));
  append("a", "2}\n{\"id\":3}");
  EXPECT_THAT(ingest({"a"}), ElementsAre(R"({"id":2})", R"({"id":3})"));
  append("a", "\n{\"id\":4}\n");
  EXPECT_THAT(ingest({"a"}), ElementsAre(R"({"id":4})"));
}

TEST_F(FileSourceTest, EveryBatchEndResumesExactly) {
  const Records all = events(0, 5000, 4000);
  std::string array = "[";
  for (const std::string& record : all) array.append(record).append(&record == &all.back() ? "]" : ",");
  write("lines", lines(all));
  write("array", array);
  compress("lines.zst", lines(all));
  for (const std::string name : {"lines", "array", "lines.zst"}) {
    position.clear();
    open(list_source({path(name)}, context));
    Records records;
    int batches = 1;
    for (; !take(records).ended; ++batches) restart();
    EXPECT_GT(batches, 2);
    EXPECT_TRUE(records == all) << name;
  }
}

TEST_F(FileSourceTest, RecordsAreLocatedByFileAndLine) {
  write("a", "{}\n\r\n{}\r\n");
  ingest({"a"});
  append("a", "\n{\n \"id\": 1\n}\nbad");
  write("b", "{\"id\":2}\n");
  open(list_source({path("a"), path("b")}, context));
  const SourceBatch batch = reader->read(0);
  ASSERT_EQ(batch.records.size(), 3U);
  EXPECT_EQ(batch.locate(0), path("a") + ":5");
  EXPECT_EQ(batch.locate(1), path("a") + ":8");
  EXPECT_EQ(batch.locate(2), path("b") + ":1");
}

TEST_F(FileSourceTest, ARecordThatIsTooLargeIsCutAndPassed) {
  write("a", std::string(kMaxRecordBytes + 3'000'000, 'x') + "\n{}\n");
  open(list_source({path("a")}, context));
  Records records;
  EXPECT_TRUE(take(records).records.at(0).too_large);
  EXPECT_EQ(records.back(), "{}");
  EXPECT_EQ(ingest({"a"}).size(), 0U);
}

TEST_F(FileSourceTest, BadFilesAreNamed) {
  EXPECT_THAT([&] { ingest({"missing"}); }, fails_with(ErrorKind::FileNotFound, "missing"));
  EXPECT_THAT([&] { ingest({"."}); }, fails_with(ErrorKind::InvalidArgument, "not a regular file"));
  write("plain.gz", lines(0, 10));
  EXPECT_THAT([&] { ingest({"plain.gz"}); }, fails_with(ErrorKind::Corrupt, "plain.gz"));
  write("wide", std::string("{\0}\0\n\0", 6));
  EXPECT_THAT([&] { ingest({"wide"}); }, fails_with(ErrorKind::InvalidEncoding, "wide"));
  for (const std::string damaged : {"x", "1//x", "1//1.2.3", "1//1.1.0.1.1.0.0.0", "1//1.1.1.1.9.0.0.0"}) {
    EXPECT_THAT([&] { source->open("files", damaged); }, fails_with(ErrorKind::Corrupt, "position"));
  }
}

TEST_F(FileSourceTest, ATruncatedArchiveFailsAndItsRepairGoesOn) {
  for (const std::string name : {"a.gz", "a.zst"}) {
    const Records all = events(0, 4000, 1000);
    position.clear();
    compress(name, lines(all));
    fs::copy(path(name), path("whole" + name));
    fs::resize_file(path(name), fs::file_size(path(name)) - 3);
    open(list_source({path(name)}, context));
    Records records;
    EXPECT_FALSE(take(records).ended);
    EXPECT_THAT([&] { take(records); }, fails_with(ErrorKind::Corrupt, "truncated"));
    records.append_range(ingest({"whole" + name}));
    EXPECT_TRUE(records == all);
  }
}

TEST_F(FileSourceTest, ThePositionStaysShortHoweverManyFiles) {
  std::vector<std::string> names;
  for (int first = 0; first < 600; first += 6) {
    for (int id = first; id < first + 6; ++id) write(names.emplace_back(std::to_string(id)), lines(id, id + 1));
    ASSERT_EQ(ingest({names.end() - 6, names.end()}), events(first, first + 6));
    ASSERT_LT(position.size(), 1500U);
  }
  append("7", lines(600, 601));
  EXPECT_EQ(ingest(names), events(600, 601));

  for (const auto& page : fs::directory_iterator(table.path("events/_delivered"))) fs::resize_file(page, 50);
  EXPECT_THAT([&] { ingest(names); }, fails_with(ErrorKind::Corrupt, "list of delivered files"));
}

TEST_F(FileSourceTest, AFollowedFileMayAppearAndItsHalfLineWaits) {
  follow("app.log");
  EXPECT_THAT(poll(), IsEmpty());
  write("app.log", "{\"id\":1}\n{\"id\":");
  write("other.txt", lines(0, 5));
  EXPECT_THAT(poll(20'000), ElementsAre(R"({"id":1})"));
  const std::string idle = position;
  restart();
  EXPECT_THAT(poll(), IsEmpty());
  EXPECT_EQ(position, idle);
  append("app.log", "2}\n");
  EXPECT_THAT(poll(), ElementsAre(R"({"id":2})"));
  EXPECT_THAT(ingest({"app.log"}), IsEmpty());
}

TEST_F(FileSourceTest, ALastRecordWithNoLineEndGoesOnceTheFileIsLeftAlone) {
  write("a.json", R"({"id":1})");
  write("b.json", R"({"id":)");
  follow("*.json");
  EXPECT_THAT(poll(), IsEmpty());
  EXPECT_THAT(poll(20'000), ElementsAre(R"({"id":1})"));
  clock.sleep_ms(3'600'000);
  EXPECT_THAT(poll(), ElementsAre(R"({"id":)"));
  EXPECT_THAT(poll(20'000), IsEmpty());
}

TEST_F(FileSourceTest, AFileIsFinishedWhereverItGoes) {
  write("app.log", lines(0, 10));
  follow("app.log");
  EXPECT_EQ(poll(), events(0, 10));
  append("app.log", lines(10, 20));
  fs::remove(path("app.log"));
  EXPECT_EQ(poll(), events(10, 20));

  write("app.log", lines(20, 30));
  EXPECT_EQ(poll(), events(20, 30));
  append("app.log", lines(30, 40));
  rename("app.log", "yesterday");
  restart();
  EXPECT_EQ(poll(), events(30, 40));
}

TEST_F(FileSourceTest, RotationsFromBeforeTheStreamBeganAreLeftOut) {
  write("app.log.1", lines(0, 10));
  fs::last_write_time(path("app.log.1"), fs::last_write_time(path("app.log.1")) - std::chrono::hours(1));
  write("app.log", lines(10, 20));
  follow("app.log");
  EXPECT_EQ(poll(), events(10, 20));
}

TEST_F(FileSourceTest, ACopyThatEndsBeforeTheMarkRepeatsNothing) {
  write("app.log", lines(0, 100));
  follow("app.log*");
  EXPECT_EQ(poll(), events(0, 100));
  write("app.log.1", lines(0, 90));
  write("app.log", lines(100, 110));
  EXPECT_EQ(poll(20'000), events(100, 110));
  restart();
  EXPECT_THAT(poll(20'000), IsEmpty());
}

TEST_F(FileSourceTest, NorDoesOneThatIsCompressed) {
  for (const int count : {100, 3000}) {
    const std::string name = std::to_string(count) + ".log";
    write(name, lines(count, 2 * count, 1000));
    follow(name + "*");
    ASSERT_EQ(std::ssize(poll()), count);
    compress(name + ".1.gz", lines(count, (2 * count) - 1, 1000));
    EXPECT_EQ(poll(20'000).size(), 0U);
    restart();
    EXPECT_EQ(poll(20'000).size(), 0U);
  }
}

TEST_F(FileSourceTest, AShortArchiveThatBeginsAsAKnownFileDoesNotWait) {
  write("a.json", lines(0, 1000));
  follow("?.json*");
  ASSERT_EQ(poll().size(), 1000U);
  compress("b.json.gz", lines(0, 30) + lines(2000, 2010));
  EXPECT_THAT(poll(), testing::IsSupersetOf(events(2000, 2010)));
}

// Or its content, which was not there to be recognised, would pass for new.
TEST_F(FileSourceTest, AnArchiveDoesNotGrowOnceItIsOpen) {
  write("app.log.1.gz", "");
  OpenFile archive(path("app.log.1.gz"));
  compress("app.log.1.gz", lines(0, 10));
  std::array<char, 100> buffer{};
  EXPECT_EQ(archive.read(0, buffer), "");
}

TEST_F(FileSourceTest, ASlowCopyOrCompressionRepeatsNothing) {
  write("app.log", lines(0, 2000, 1000));
  follow("app.log*");
  ASSERT_EQ(poll().size(), 2000U);
  write("app.log.1", lines(0, 500, 1000));
  compress("app.log.2.gz", lines(0, 2000, 1000));
  fs::resize_file(path("app.log.2.gz"), 3000);
  EXPECT_EQ(poll().size(), 0U);
  EXPECT_EQ(warning, "");
  append("app.log.1", lines(500, 2000, 1000));
  append("app.log", lines(2000, 2001, 1000));
  EXPECT_EQ(poll(20'000), events(2000, 2001, 1000));
  EXPECT_THAT(warning, HasSubstr("app.log.2.gz"));
}

TEST_F(FileSourceTest, FilesThatOnlyBeginAlikeAreBothRead) {
  write("a.log", lines(0, 100));
  follow("*.log");
  EXPECT_EQ(poll(), events(0, 100));
  const std::string text = lines(0, 50) + lines(200, 210);
  write("b.log", text);
  EXPECT_EQ(lines(poll(20'000)), text);
}

TEST_F(FileSourceTest, ALargeFileThatIsRewrittenLongerIsNew) {
  write("app.log", lines(0, 2000, 1000));
  follow("app.log");
  ASSERT_EQ(poll().size(), 2000U);
  const std::string text = lines(0, 100, 1000) + lines(5000, 7000, 1000);
  write("app.log", text);
  EXPECT_TRUE(lines(poll()) == text);
}

TEST_F(FileSourceTest, LatestAndTimestampsPassOverWhatWasThere) {
  write("old.log", lines(0, 10));
  fs::last_write_time(path("old.log"), fs::last_write_time(path("old.log")) - std::chrono::hours(1));
  write("new.log", lines(10, 20));
  follow("*.log", {.at = Start::At::Timestamp, .timestamp_ms = clock.now_ms() - 60'000});
  EXPECT_EQ(poll(), events(10, 20));
  position.clear();
  follow("*.log", {.at = Start::At::Latest});
  append("new.log", lines(20, 30));
  EXPECT_EQ(poll(), events(20, 30));
}

TEST_F(FileSourceTest, RandomRotationsAndRestartsLoseAndRepeatNothing) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    std::mt19937 random(seed);
    const std::string log = std::to_string(seed) + ".log";
    const std::size_t padding = seed < 2 ? 20'000 : 10;
    position.clear();
    clock = {};
    follow(seed % 2 == 0 ? log : log + "*");
    Records seen;
    int written = 0;
    std::string content;
    for (int step = 0; step < 60; ++step) {
      const int count = 1 + static_cast<int>(random() % 40);
      content += lines(written, written + count, padding);
      append(log, lines(written, written + count, padding));
      written += count;
      const std::string rotated = log + "." + std::to_string(step);
      const auto action = random() % 12;
      if (action == 0) rename(log, rotated);
      if (action == 1) write(rotated, content);
      if (action == 2) compress(rotated + ".zst", content);
      if (action <= 2) write(log, content = "");
      if (random() % 5 == 0) {
        reader->read(50);
        restart();
      }
      if (random() % 2 == 0) take(seen);
    }
    seen.append_range(poll(10'000));
    Records expected = events(0, written, padding);
    std::ranges::sort(seen);
    std::ranges::sort(expected);
    ASSERT_TRUE(seen == expected) << "seed " << seed << ": " << seen.size() << " of " << written;
  }
}

TEST(PipeTest, GivesAllThatComesAndWaitsNoLongerThanAsked) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const SystemClock clock;
  const auto reader = read_pipe(ends[0], "stdin", clock);
  EXPECT_THAT(reader->read(1).records, IsEmpty());
  ASSERT_EQ(::write(ends[1], "{}\n\n{\"a\":1}", 11), 11);
  EXPECT_EQ(reader->read(1000).record(0), "{}");
  ::close(ends[1]);
  const SourceBatch last = reader->read(1000);
  EXPECT_EQ(last.record(0), R"({"a":1})");
  EXPECT_EQ(last.locate(0), "stdin:3");
  EXPECT_TRUE(last.ended);
  ::close(ends[0]);
}

}  // namespace
}  // namespace frazil::stream
