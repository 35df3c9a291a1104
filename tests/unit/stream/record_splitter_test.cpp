#include "stream/decode/record_splitter.h"

#include <array>
#include <random>
#include <string>
#include <vector>

#include "support/matchers.h"

namespace frazil::stream {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;

struct Split {
  std::vector<std::string> records;
  std::vector<SplitPosition> ends;

  void add(std::span<const SplitRecord> found) {
    for (const SplitRecord& record : found) {
      records.push_back(record.too_large ? "too large: " + std::to_string(record.bytes.size())
                                         : std::string(record.bytes));
      ends.push_back(record.end);
    }
  }
};

Split split_in_pieces(std::string_view input, std::size_t piece_size, SplitPosition from = {}) {
  RecordSplitter splitter(from);
  Split split;
  for (auto at = static_cast<std::size_t>(from.offset); at < input.size(); at += piece_size) {
    const std::string piece(input.substr(at, piece_size));
    split.add(splitter.feed(piece));
  }
  split.add(splitter.finish());
  return split;
}

// Also checks that neither the size of the pieces nor resuming changes them.
std::vector<std::string> records_of(const std::string& input) {
  const Split whole = split_in_pieces(input, input.size() + 1);
  for (const std::size_t piece_size : {1U, 2U, 3U, 7U}) {
    const Split split = split_in_pieces(input, piece_size);
    EXPECT_EQ(split.records, whole.records) << input;
    EXPECT_EQ(split.ends, whole.ends) << input;
  }
  auto rest = whole.records.begin();
  for (const SplitPosition& end : whole.ends) {
    EXPECT_EQ(split_in_pieces(input, 5, end).records, std::vector(++rest, whole.records.end())) << input;
  }
  return whole.records;
}

TEST(RecordSplitter, BlankLinesLineEndingsAndAByteOrderMarkAreNoRecords) {
  EXPECT_THAT(records_of("\xEF\xBB\xBF{\"a\":1}\r\n\r\n \t\n  {}\n{\"b\":2}"),
              ElementsAre("{\"a\":1}", "  {}", "{\"b\":2}"));
  EXPECT_THAT(records_of("\xEF\xBB\xBF \n"), IsEmpty());
  EXPECT_THAT(records_of(""), IsEmpty());
}

TEST(RecordSplitter, NorAreTheMarksOfJoinedFilesAndTheHoleOfATruncatedOne) {
  EXPECT_THAT(records_of("{}\n\uFEFF{\n \"a\": 1\n}\uFEFF[{}]\n\uFEFF\n"), ElementsAre("{}", "{\n \"a\": 1\n}", "{}"));
  EXPECT_THAT(records_of(std::string(11, '\0') + "{}\n"), ElementsAre("{}"));
  EXPECT_THAT(records_of("\0\0\0\0\7{}\n\xEF{}\n\xEF\xBB"s), ElementsAre("\0\0\0\0\7{}"s, "\xEF{}", "\xEF\xBB"));
}

TEST(RecordSplitter, AMalformedLineCostsOnlyItselfWhereverItIs) {
  const std::string good = R"({"id": 1})";
  for (const std::string bad : {R"({"id": 6, "ts": )", R"({"a": "open)", R"({"a": [1,)", "{", "}", "not json", "[1, 2]",
                                "[INFO] started", R"({"a": 1} more)", R"({"a": {"b": 1})", "\xFF\xFE bytes"}) {
    EXPECT_THAT(records_of(bad + "\n" + good + "\n"), ElementsAre(bad, good));
    EXPECT_THAT(records_of(bad + "\nnull\n" + good), ElementsAre(bad, "null", good));
    EXPECT_THAT(records_of(good + "\n" + bad + "\r\n" + good + "\n" + bad + "\n"), ElementsAre(good, bad, good, bad));
  }
}

TEST(RecordSplitter, ATornLineTakesNoIndentedRecordThatCannotBeItsValue) {
  EXPECT_THAT(records_of("{\"a\":1,\n {\"b\":2}\n {\"c\":3}\n"), ElementsAre("{\"a\":1,", " {\"b\":2}", " {\"c\":3}"));
}

TEST(RecordSplitter, KnowsAnArrayStillAfterADeepElement) {
  const std::string record = "{\n \"a\": [" + std::string(100, '[') + std::string(100, ']') + ",\n  {}]\n}";
  EXPECT_THAT(records_of(record), ElementsAre(record));
}

TEST(RecordSplitter, SplitsAnArrayInAnyLayout) {
  EXPECT_THAT(records_of(R"([{"a":"]\"},"},7 , "x,",[1,2],{}])"),
              ElementsAre(R"({"a":"]\"},"})", "7", R"("x,")", "[1,2]", "{}"));
  EXPECT_THAT(records_of("[\n  {\n    \"a\": 1\n  }, {\n    \"a\": 2\n  }\n]\n"),
              ElementsAre("{\n    \"a\": 1\n  }", "{\n    \"a\": 2\n  }"));
  EXPECT_THAT(records_of("[{\"a\":[\n{\"b\":\n{}}\n]}]"), ElementsAre("{\"a\":[\n{\"b\":\n{}}\n]}"));
  EXPECT_THAT(records_of("[1, {}]\n"), ElementsAre("1", "{}"));
  EXPECT_THAT(records_of(" [ ] "), IsEmpty());
  EXPECT_THAT(records_of("[\n{\"a\":1,\n{\"a\":2},\n{\"a\""), ElementsAre("{\"a\":1,", "{\"a\":2}", "{\"a\""));
}

TEST(RecordSplitter, SplitsIndentedObjectsInARow) {
  const std::string indented = "{\n  \"a\": [\n    {\n      \"b\": \"}\"\n    }\n  ]\n}";
  const std::string flat = "{\n\"a\": [\n{\n\"b\": 1\n}\n]\n}";
  const std::string hanging = "{ \"a\": 1,\n  \"b\": 2 }";
  const std::string cut = "{\n  \"a\": 1,";
  EXPECT_THAT(records_of(hanging + "\n" + indented + flat + "\n{}\n" + cut + "\n\n" + indented + "\n"),
              ElementsAre(hanging, indented, flat, "{}", cut, indented));
}

TEST(RecordSplitter, AnUnfinishedLineWaitsAndAFinishedOneDoesNot) {
  RecordSplitter splitter;
  const std::span first = splitter.feed("{}\n{\"a\":");
  ASSERT_EQ(first.size(), 1);
  EXPECT_EQ(first[0].end, (SplitPosition{3, SplitState::Lines}));
  EXPECT_THAT(splitter.feed("1}"), IsEmpty());
  EXPECT_EQ(splitter.feed("\n{\"cut\": \n").size(), 2);
  EXPECT_THAT(splitter.finish(), IsEmpty());
}

TEST(RecordSplitter, ReportsAnOversizedRecordAndGoesOn) {
  const std::string largest = "{\"" + std::string(kMaxRecordBytes - 4, 'x') + "\"}";
  const std::string reported = "too large: " + std::to_string(kMaxRecordBytes);
  for (const std::size_t piece_size : {std::size_t{1} << 16, 3 * kMaxRecordBytes}) {
    const Split lines = split_in_pieces(largest + "\r\n " + largest + "\n{}\n", piece_size);
    EXPECT_TRUE(lines.records == (std::vector<std::string>{largest, reported, "{}"}));
  }
  EXPECT_THAT(split_in_pieces("[{\"a\":" + largest + "},{}]", 1U << 20).records, ElementsAre(reported, "{}"));
}

TEST(RecordSplitter, RefusesUtf16) {
  for (const std::string& input : {"\xFF\xFE{\0}\0"s, "\xFE\xFF\0{\0}"s, "{\0}\0"s, "\xFF\xFE\n\0{\0}\0"s}) {
    EXPECT_THAT([&] { split_in_pieces(input, 1); }, fails_with(ErrorKind::InvalidEncoding, "UTF-16"));
  }
}

TEST(RecordSplitter, RefusesWhatIsStillCompressed) {
  for (const char* start : {"\3757zXZ", "BZh91AY"}) {
    EXPECT_THAT([&] { RecordSplitter().feed(start); }, fails_with(ErrorKind::InvalidEncoding, "compressed"));
  }
}

TEST(RecordSplitter, SplitsAnyBytesTheSameWayHoweverTheyArrive) {
  constexpr auto kParts = std::to_array(
      {"{", "}", "[", "]", "\"", "\\", ",", ":", "\n", "\n", "\r\n", " ", "\t", "x", "{}", "\uFEFF", "\xEF"});
  std::mt19937 random(1);
  for (int round = 0; round < 3000 && !HasFailure(); ++round) {
    std::string input;
    for (auto parts = random() % 30; parts > 0; --parts) input += kParts.at(random() % kParts.size());
    for (const std::string& record : records_of(input)) EXPECT_TRUE(input.contains(record)) << input;
  }
}

}  // namespace
}  // namespace frazil::stream
