#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>

#include <cmath>
#include <format>
#include <random>
#include <ranges>
#include <thread>

#include "iceberg/value_binary.h"
#include "support/matchers.h"
#include "support/parquet_table.h"

namespace frazil::table {
namespace {

using iceberg::DataFile;
using iceberg::TypeId;
using iceberg::Value;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

// Arrow's own reader, which shares no code with ours above the pages.
std::unique_ptr<parquet::arrow::FileReader> open_with_arrow(const ParquetTable& table, const DataFile& file) {
  auto bytes = std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(table.store.files.at(file.path)));
  return parquet::arrow::OpenFile(std::move(bytes), arrow::default_memory_pool()).ValueOrDie();
}

void expect_rows(const ParquetTable& table, const DataFile& file, const std::string& json) {
  const auto found = open_with_arrow(table, file)->ReadTable().ValueOrDie();
  const auto expected = arrow::json::ArrayFromJSONString(arrow::struct_(found->schema()->fields()), json).ValueOrDie();
  for (int i = 0; i < found->num_columns(); ++i) {
    const auto wanted = static_cast<const arrow::StructArray&>(*expected).field(i);
    EXPECT_TRUE(found->column(i)->chunk(0)->Equals(wanted)) << found->column(i)->chunk(0)->Diff(*wanted);
  }
}

iceberg::ColumnMetrics metrics_of(const std::string& type, const std::string& json) {
  return ParquetTable({column(1, "v", type)}).write_one(json).metrics.at(0);
}

std::string repeated(const std::string& text, int count) { return count == 0 ? "" : text + repeated(text, count - 1); }

// Rows [id, id % modulus] for each id in [begin, end).
std::string numbered_rows(int begin, int end, int modulus) {
  std::string json;
  for (int id = begin; id < end; ++id) json += std::format(",[{},{}]", id, id % modulus);
  return "[" + json.substr(1) + "]";
}

std::vector<iceberg::Field> nested_columns() {
  return {nested(1, "s", TypeId::Struct,
                 {column(4, "a", "int", true), column(5, "u", "unknown"), column(6, "b", "string")}),
          nested(2, "l", TypeId::List, {nested(7, "element", TypeId::List, {column(8, "element", "long")})}),
          nested(3, "m", TypeId::Map, {column(9, "key", "string", true), column(10, "value", "double")})};
}

TEST(DataWriter, GivesEachTypeTheSpecsParquetForm) {
  const std::vector<std::pair<std::string, std::string>> forms{
      {"boolean", "boolean field_id=1 v;"},
      {"int", "int32 field_id=1 v;"},
      {"decimal(9, 2)", "int32 field_id=1 v (Decimal(precision=9, scale=2))"},
      {"decimal(18, 2)", "int64 field_id=1 v (Decimal(precision=18, scale=2))"},
      {"decimal(19, 0)", "fixed_len_byte_array(9) field_id=1 v (Decimal"},
      {"decimal(38, 0)", "fixed_len_byte_array(16) field_id=1 v (Decimal"},
      {"date", "int32 field_id=1 v (Date)"},
      {"time", "int64 field_id=1 v (Time(isAdjustedToUTC=false, timeUnit=microseconds"},
      {"timestamp", "int64 field_id=1 v (Timestamp(isAdjustedToUTC=false, timeUnit=microseconds"},
      {"timestamptz", "int64 field_id=1 v (Timestamp(isAdjustedToUTC=true, timeUnit=microseconds"},
      {"timestamp_ns", "int64 field_id=1 v (Timestamp(isAdjustedToUTC=false, timeUnit=nanoseconds"},
      {"string", "binary field_id=1 v (String)"},
      {"binary", "binary field_id=1 v;"},
      {"uuid", "fixed_len_byte_array(16) field_id=1 v (UUID)"},
      {"fixed[3]", "fixed_len_byte_array(3) field_id=1 v;"},
  };
  for (const auto& [type, form] : forms) {
    ParquetTable table({column(1, "v", type)});
    const auto footer = open_with_arrow(table, table.write_one("[[null]]"))->parquet_reader()->metadata();
    EXPECT_THAT(footer->schema()->ToString(), HasSubstr("optional " + form));
    EXPECT_EQ(footer->key_value_metadata(), nullptr);
  }
}

TEST(DataWriter, WritesNestedValuesWithIdsAtEveryDepth) {
  ParquetTable table(nested_columns());
  const auto rows = table.rows(R"([[[9, null, "cut"], [[9]], [["cut", 9]]],
    [[1, null, "x"], [[1, null], [], null, [2]], [["k", 1.5], ["n", null]]], [null, null, null], [[2, null, null], [], []]])");
  const DataFile file = table.write(*rows->Slice(1)).at(0);
  expect_rows(
      table, file,
      R"([[[1, "x"], [[1, null], [], null, [2]], [["k", 1.5], ["n", null]]], [null, null, null], [[2, null], [], []]])");
  const std::string schema = open_with_arrow(table, file)->parquet_reader()->metadata()->schema()->ToString();
  for (const char* line :
       {"required int32 field_id=4 a", "group field_id=2 l (List)", "repeated group field_id=-1 list",
        "int64 field_id=8 element", "group field_id=-1 key_value", "required binary field_id=9 key"}) {
    EXPECT_THAT(schema, HasSubstr(line));
  }
  EXPECT_EQ(file.find_metrics(6)->null_count, 2);
  EXPECT_EQ(file.find_metrics(6)->upper_bound, "x");
  EXPECT_EQ(file.find_metrics(8)->lower_bound, std::nullopt);
  EXPECT_EQ(file.find_metrics(5), nullptr);
}

TEST(DataWriter, IgnoresWhatLiesBeneathANull) {
  ParquetTable table({nested(1, "s", TypeId::Struct, {column(2, "d", "date", true)})}, {{2, "identity"}});
  const auto rows = table.rows("[[[2147483647]], [[null]], [[7]]]");
  const auto& structs = rows->data()->child_data[0];
  structs->buffers[0] = arrow::Buffer::FromString("\x04");
  structs->null_count = 2;
  const std::vector<DataFile> files = table.write(*rows);
  ASSERT_EQ(files.size(), 2U);
  EXPECT_THAT(files[0].partition, ElementsAre(Value{}));
  EXPECT_EQ(files[0].metrics[0].upper_bound, std::nullopt);
  expect_rows(table, files[0], "[[null], [null]]");
  expect_rows(table, files[1], "[[[7]]]");
}

TEST(DataWriter, RefusesWhatIcebergCannotHold) {
  const auto writing = [](const std::string& type, const std::string& value) {
    return [=] { ParquetTable({column(1, "v", type, true)}).write_one("[[" + value + "]]"); };
  };
  EXPECT_THAT(writing("int", "null"), fails_with(ErrorKind::NotNullViolation, "\"v\""));
  EXPECT_THAT(writing("date", "-2147483647"), fails_with(ErrorKind::OutOfRange, "infinity"));
  EXPECT_THAT(writing("timestamp", "9223372036854775807"), fails_with(ErrorKind::OutOfRange, "infinity"));
  EXPECT_THAT(writing("time", "86400000000"), fails_with(ErrorKind::OutOfRange, "24:00:00"));
  EXPECT_THAT(writing("decimal(3, 0)", "\"-1000\""), fails_with(ErrorKind::OutOfRange, "3 digits"));
  EXPECT_THAT(writing("fixed[3]", "\"ab\""), fails_with(ErrorKind::InvalidValue, "2 bytes"));
  for (const char* type : {"geometry", "geography", "timestamptz_ns"}) {
    EXPECT_THAT(writing(type, "null"), fails_with(ErrorKind::Unsupported, "\"v\" has type "s + type));
  }
  EXPECT_THAT([] { ParquetTable(nested_columns()).write_one("[[[null, null, null], [], []]]"); },
              fails_with(ErrorKind::NotNullViolation, "\"s.a\""));
}

TEST(DataWriter, CutsStringBoundsBetweenCharacters) {
  const std::string fifteen(15, 'k');
  const auto bounds = [](const std::string& text) {
    const auto metrics = metrics_of("string", "[[\"" + text + "\"]]");
    return std::pair(metrics.lower_bound.value_or("none"), metrics.upper_bound.value_or("none"));
  };
  EXPECT_EQ(bounds(fifteen + "ñandú"), std::pair(fifteen + "ñ", fifteen + "ò"));
  EXPECT_EQ(bounds(fifteen + "ñ").second, fifteen + "ñ");
  EXPECT_EQ(bounds(fifteen + "\uD7FFabcd").second, fifteen + "\uE000");
  EXPECT_EQ(bounds(fifteen + "\uFFFFabcd").second, fifteen + "\U00010000");
  EXPECT_EQ(bounds(fifteen + "\U0010FFFFabcd").second, fifteen.substr(1) + "l");
  EXPECT_EQ(bounds(repeated("\U0010FFFF", 20)).second, "none");
  EXPECT_EQ(bounds(std::string(9000, 'k')), std::pair(fifteen + "k", fifteen + "l"));
}

TEST(DataWriter, RoundsBinaryUpperBoundsUp) {
  EXPECT_EQ(metrics_of("binary", "[[\"" + std::string(20, '\xFF') + "\"]]").upper_bound, std::nullopt);
  EXPECT_EQ(metrics_of("binary", "[[\"a" + std::string(20, '\xFF') + "\"], [\"\"]]").upper_bound, "b");
}

TEST(DataWriter, GivesDecimalBoundsTheFewestBytes) {
  for (const char* type : {"decimal(9, 2)", "decimal(18, 2)", "decimal(38, 2)"}) {
    ParquetTable table({column(1, "v", type)});
    const DataFile file = table.write_one(R"([["0.05"], ["1.28"], ["-1.28"]])");
    EXPECT_EQ(file.metrics[0].lower_bound, "\x80");
    EXPECT_EQ(file.metrics[0].upper_bound, "\x00\x80"s);
    EXPECT_EQ(metrics_of(type, R"([["0.05"]])").lower_bound, "\x05");
    expect_rows(table, file, R"([["0.05"], ["1.28"], ["-1.28"]])");
  }
}

TEST(DataWriter, CountsNaNAndKeepsItOutOfBounds) {
  for (const char* name : {"float", "double"}) {
    const iceberg::Type type = iceberg::parse_type(name);
    ParquetTable table({column(1, "v", name)});
    const DataFile file = table.write_one("[[2.5], [NaN], [null]]");
    const std::string bound = to_bytes(type, 2.5);
    EXPECT_EQ(file.metrics[0], (iceberg::ColumnMetrics{1, file.metrics[0].size, 3, 1, 1, bound, bound}));
    const auto footer = open_with_arrow(table, file)->parquet_reader()->metadata();
    EXPECT_FALSE(footer->RowGroup(0)->ColumnChunk(0)->statistics()->HasMinMax());

    EXPECT_EQ(metrics_of(name, "[[NaN]]").lower_bound, std::nullopt);
    EXPECT_EQ(metrics_of(name, "[[0.0], [-0.0]]").lower_bound, to_bytes(type, -0.0));
    EXPECT_EQ(metrics_of(name, "[[-0.0], [-3]]").upper_bound, to_bytes(type, -0.0));
    EXPECT_EQ(metrics_of(name, "[[0.0], [3]]").lower_bound, to_bytes(type, 0.0));
  }
}

TEST(DataWriter, FollowsTheMetricsProperties) {
  ParquetTable table({column(1, "a", "string"), column(2, "b", "string"), column(3, "c", "string")});
  table.metadata->properties = {{"write.metadata.metrics.default", "counts"},
                                {"write.metadata.metrics.column.a", "none"},
                                {"write.metadata.metrics.column.b", "truncate(2)"}};
  const DataFile file = table.write_one(R"([["abc", "abc", "abc"]])");
  EXPECT_EQ(file.find_metrics(1), nullptr);
  EXPECT_EQ(file.find_metrics(2)->upper_bound, "ac");
  EXPECT_EQ(file.find_metrics(3)->value_count, 1);
  EXPECT_EQ(file.find_metrics(3)->upper_bound, std::nullopt);
}

TEST(DataWriter, FollowsTheCodecAndSizeProperties) {
  for (const std::string codec : {"zstd", "snappy", "gzip", "brotli", "uncompressed"}) {
    ParquetTable table({column(1, "id", "long"), column(2, "k", "int")});
    table.metadata->properties = {{"write.parquet.compression-codec", codec},
                                  {"write.parquet.compression-level", "2"},
                                  {"write.parquet.row-group-size-bytes", "1000"},
                                  {"write.target-file-size-bytes", "20000"}};
    const std::vector<DataFile> files = table.write(*table.rows(numbered_rows(0, 40'000, 3)));
    ASSERT_GT(files.size(), 1U);
    const auto footer = open_with_arrow(table, files[0])->parquet_reader()->metadata();
    ASSERT_GT(footer->num_row_groups(), 1);
    EXPECT_EQ(files[0].split_offsets.at(1), footer->RowGroup(1)->file_offset());
    EXPECT_EQ(arrow::util::Codec::GetCodecAsString(footer->RowGroup(0)->ColumnChunk(0)->compression()), codec);
    EXPECT_FALSE(footer->RowGroup(1)->ColumnChunk(0)->has_dictionary_page());
    EXPECT_TRUE(footer->RowGroup(1)->ColumnChunk(1)->has_dictionary_page());
    EXPECT_EQ(files[0].file_size_in_bytes, std::ssize(table.store.files[files[0].path]));
    EXPECT_EQ(std::ssize(table.read(files[0], 2)), files[0].record_count);
  }
}

// Rows of `mixed_columns`, from about `kinds` values. Each lasts for a run, so that nulls and indices come in runs too.
std::string random_rows(std::mt19937& random, unsigned count, unsigned kinds, unsigned longest_run) {
  std::string json;
  for (unsigned made = 0; made < count;) {
    const unsigned n = random() % kinds;
    const auto or_null = [&](const std::string& value) { return random() % 5 == 0 ? "null" : value; };
    const std::string list = "[" + repeated(or_null(std::to_string(n)) + ",", static_cast<int>(n % 3)) + "7]";
    const std::string row =
        std::format(R"(,[{},{},{},{},{},{},null])", n, or_null(n % 2 == 0 ? "true" : "false"),
                    or_null(std::format("-{}.5", n)), or_null(std::format(R"("{:x<{}}")", n, (n % 20) + 1)),
                    or_null(std::format(R"("{}.25")", n)), or_null(n % 7 == 0 ? "[]" : list));
    for (unsigned run = (random() % longest_run) + 1; run > 0 && made < count; --run, ++made) json += row;
  }
  return "[" + json.substr(1) + "]";
}

std::vector<iceberg::Field> mixed_columns() {
  return {column(1, "i", "int", true),      column(2, "b", "boolean"),
          column(3, "d", "double"),         column(4, "s", "string"),
          column(5, "n", "decimal(30, 2)"), nested(6, "l", TypeId::List, {column(8, "element", "long")}),
          column(7, "nothing", "long")};
}

TEST(DataWriter, EncodesPagesThatArrowReadsBack) {
  std::mt19937 random(1);
  for (const unsigned count : {1U, 8U, 17U, 505U, 9001U}) {
    for (const auto& [kinds, longest_run] : {std::pair(1U, 1U), {2U, 40U}, {257U, 1U}, {300U, 20U}, {100'000U, 2U}}) {
      SCOPED_TRACE(std::format("{} rows of {} kinds", count, kinds));
      ParquetTable table(mixed_columns());
      table.metadata->properties = {{"write.parquet.page-row-limit", std::to_string((random() % count) + 1)},
                                    {"write.parquet.dict-size-bytes", "3000"}};
      const std::string json = random_rows(random, count, kinds, longest_run);
      expect_rows(table, table.write_one(json), json);
    }
  }
}

TEST(DataWriter, EncodesWideIndicesAndPagesOfOnlyNulls) {
  ParquetTable table({column(1, "v", "long")});
  std::string json;
  for (int row = 0; row < 115'000; ++row) {
    json += row < 40'000 ? ",[null]" : std::format(",[{}]", row < 106'000 ? row : -(row / 4000));
  }
  json = "[" + json.substr(1) + "]";
  const DataFile file = table.write_one(json);
  EXPECT_TRUE(
      open_with_arrow(table, file)->parquet_reader()->metadata()->RowGroup(0)->ColumnChunk(0)->has_dictionary_page());
  expect_rows(table, file, json);
}

TEST(DataWriter, EndsPagesAtTheirSizeEvenWithinABlock) {
  ParquetTable table({column(1, "v", "string")});
  table.metadata->properties = {{"write.parquet.page-size-bytes", "1000"}, {"write.parquet.dict-size-bytes", "1"}};
  const std::string json = "[" + repeated(std::format(R"(["{:x<96}"],)", ""), 99) + "[null]]";
  const DataFile file = table.write_one(json);
  const auto footer = open_with_arrow(table, file)->parquet_reader()->metadata();
  EXPECT_EQ(footer->RowGroup(0)->ColumnChunk(0)->encoding_stats().at(0).count, 10);
  expect_rows(table, file, json);
}

TEST(DataWriter, CountsEveryValueBehindADictionary) {
  const iceberg::Type type = iceberg::parse_type("double");
  const auto zeros = metrics_of("double", "[" + repeated("[0.0], [-0.0], [null],", 100) + "[0.0]]");
  EXPECT_EQ(zeros, (iceberg::ColumnMetrics{1, zeros.size, 301, 100, 0, to_bytes(type, -0.0), to_bytes(type, 0.0)}));
  EXPECT_EQ(metrics_of("double", "[" + repeated("[NaN], [1],", 100) + "[1]]").nan_count, 100);
}

TEST(DataWriter, KeepsTheOrderOfOneThreadWhileOthersEncode) {
  ParquetTable table({column(1, "id", "long"), column(2, "k", "int")});
  table.metadata->properties = {{"write.parquet.row-group-size-bytes", "110000"}};
  DataWriter writer(table.store, table.metadata, {.adds_threads = true});
  write_array(writer, *table.rows(numbered_rows(0, 30'000, 7)));
  std::jthread([&] { write_array(writer, *table.rows(numbered_rows(30'000, 40'000, 7))); }).join();
  const std::vector<Value> ids = table.read(writer.finish().at(0), 1);
  EXPECT_EQ(ids, std::vector<Value>(std::from_range, std::views::iota(0L, 40'000L)));

  table.store.failure = ErrorKind::DiskFull;
  DataWriter failing(table.store, table.metadata, {.adds_threads = true});
  write_array(failing, *table.rows(numbered_rows(0, 12'000, 7)));
  EXPECT_THAT([&] { failing.finish(); }, fails_with(ErrorKind::DiskFull, "store"));
}

TEST(DataWriter, GivesASmallWriteOneFileAPartitionInArrivalOrder) {
  ParquetTable table({column(1, "id", "long"), column(2, "v", "double")}, {{1, "void"}, {2, "identity"}});
  DataWriter writer(table.store, table.metadata, {});
  for (const char* json : {"[[1, 0.0], [2, NaN], [3, -0.0], [4, null]]", "[]", "[[5, NaN], [6, 0.0]]"}) {
    std::jthread([&] { write_array(writer, *table.rows(json)); }).join();
  }
  std::vector<std::vector<Value>> ids;
  for (const DataFile& file : writer.finish()) ids.push_back(table.read(file, 1));
  EXPECT_EQ(ids, (std::vector<std::vector<Value>>{{4L}, {3L}, {1L, 6L}, {2L, 5L}}));
}

// Writes `count` numbered rows on four threads, and checks that each is in its partition, once.
std::vector<DataFile> write_on_threads(ParquetTable& table, int count, int modulus, const WriteOptions& options) {
  DataWriter writer(table.store, table.metadata, options);
  {
    std::vector<std::jthread> threads;
    for (int begin = 0; begin < count; begin += count / 4) {
      threads.emplace_back(
          [&, begin] { write_array(writer, *table.rows(numbered_rows(begin, begin + count / 4, modulus))); });
    }
  }
  std::vector<DataFile> files = writer.finish();
  std::vector<int> seen(static_cast<std::size_t>(count));
  for (const DataFile& file : files) {
    for (const Value& value : table.read(file, 1)) {
      const std::int64_t id = std::get<std::int64_t>(value);
      if (file.partition.empty() || file.partition[0] == Value(id % modulus)) ++seen.at(static_cast<std::size_t>(id));
    }
  }
  EXPECT_EQ(std::ranges::count(seen, 1), count);
  return files;
}

TEST(DataWriter, JoinsTheRowGroupsOfManyThreadsInOneFile) {
  ParquetTable table({column(1, "id", "long"), column(2, "k", "int")});
  const std::vector<DataFile> files = write_on_threads(table, 520'000, 7, {});
  ASSERT_EQ(files.size(), 1U);
  EXPECT_EQ(files[0].split_offsets.size(), 5U);
  EXPECT_EQ(files[0].metrics[0].upper_bound, to_bytes(iceberg::Type{TypeId::Long}, 519'999L));
}

TEST(DataWriter, BoundsMemoryAndOpenFilesWithManyPartitions) {
  ParquetTable table({column(1, "id", "long"), column(2, "k", "int")}, {{2, "identity"}});
  const std::vector<DataFile> files = write_on_threads(table, 60'000, 1000, {.memory_bytes = 1 << 20});
  EXPECT_GT(files.size(), 1000U);
  EXPECT_LT(files.size(), 6000U);
  EXPECT_LE(table.store.most_writing, 9 + static_cast<int>(std::thread::hardware_concurrency()));
}

TEST(DataWriter, LeavesNothingBehindUnlessItFinishes) {
  ParquetTable table({column(1, "id", "long", true), column(2, "k", "int")}, {{2, "identity"}});
  {
    DataWriter writer(table.store, table.metadata, {.memory_bytes = 4096});
    write_array(writer, *table.rows(numbered_rows(0, 1000, 50)));
    EXPECT_FALSE(table.store.files.empty());
    EXPECT_THAT([&] { write_array(writer, *table.rows("[[null, 1]]")); },
                fails_with(ErrorKind::NotNullViolation, "id"));
    EXPECT_THAT([&] { writer.finish(); }, fails_with(ErrorKind::NotNullViolation, "id"));
  }
  EXPECT_TRUE(table.store.files.empty());
  table.store.failure = ErrorKind::DiskFull;
  EXPECT_THAT([&] { table.write(*table.rows(numbered_rows(0, 9, 3))); }, fails_with(ErrorKind::DiskFull, "store"));
}

}  // namespace
}  // namespace frazil::table
