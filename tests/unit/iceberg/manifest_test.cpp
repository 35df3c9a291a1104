#include <arrow/util/compression.h>

#include <limits>

#include "iceberg/avro/container.h"
#include "iceberg/manifest_avro.h"
#include "iceberg/manifest_list_avro.h"
#include "iceberg/value_binary.h"
#include "support/damage.h"
#include "support/matchers.h"

namespace frazil::iceberg {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Snapshot snapshot() { return {.snapshot_id = 77, .sequence_number = 5, .first_row_id = 100}; }

// A table that is partitioned by each of its columns.
TableMetadata table_of(const std::vector<std::pair<std::string, std::string>>& columns, int version = 3) {
  TableMetadata table{.format_version = version, .current_schema_id = 0, .default_spec_id = 0};
  Schema& schema = table.schemas.emplace_back();
  PartitionSpec& spec = table.partition_specs.emplace_back();
  for (const auto& [name, type] : columns) {
    const int id = ++table.last_column_id;
    schema.fields.push_back({id, name, parse_type(type)});
    spec.fields.push_back({id, 999 + id, name});
  }
  return table;
}

ManifestEntry added(Partition partition = {}, std::int64_t rows = 10) {
  return {.file = {.path = "file:/t/a.parquet",
                   .partition = std::move(partition),
                   .record_count = rows,
                   .file_size_in_bytes = 400}};
}

ManifestEntry carried(EntryStatus status, std::optional<std::int64_t> first_row_id) {
  ManifestEntry entry{status, 66, 2, 3, added().file};
  entry.file.first_row_id = first_row_id;
  return entry;
}

WrittenManifest write(const TableMetadata& table, const std::vector<ManifestEntry>& entries) {
  return write_manifest(entries, ManifestContent::Data, 0, table, snapshot());
}

Partition partition_read_as(const TableMetadata& table, const WrittenManifest& written) {
  return read_manifest(written.bytes, written.manifest, table).at(0).file.partition;
}

Properties header_of(std::string_view bytes) { return avro::ContainerReader(bytes, {}).header(); }

ManifestEntry entry_with_metrics() {
  ManifestEntry entry = added({"north"s});
  entry.file.metrics = {{.field_id = 1, .null_count = 0, .upper_bound = "z"},
                        {2, 30, 10, 1, 2, "a\0b"s, ""},
                        {.field_id = kRowIdFieldId, .size = 8}};
  entry.file.key_metadata = "key";
  entry.file.split_offsets = {4, 1LL << 40};
  entry.file.sort_order_id = 0;
  return entry;
}

TEST(Manifest, KeepsEveryFieldAndInheritsTheRest) {
  for (const int version : {2, 3}) {
    const TableMetadata table = table_of({{"zone", "string"}}, version);
    ManifestEntry entry = entry_with_metrics();
    const WrittenManifest written = write(table, {entry});
    entry.snapshot_id = 77;
    entry.file_sequence_number = entry.sequence_number = 5;
    EXPECT_THAT(read_manifest(written.bytes, written.manifest, table), ElementsAre(entry));
    EXPECT_THAT(header_of(written.bytes), testing::IsSupersetOf(Properties{{"content", "data"},
                                                                           {"format-version", std::to_string(version)},
                                                                           {"partition-spec-id", "0"},
                                                                           {"schema-id", "0"}}));
  }
}

TEST(Manifest, KeepsDeleteFiles) {
  const TableMetadata table = table_of({});
  ManifestEntry vector = carried(EntryStatus::Existing, std::nullopt);
  ManifestEntry equality = vector;
  vector.file.content = FileContent::PositionDeletes;
  vector.file.format = FileFormat::Puffin;
  vector.file.referenced_data_file = "file:/t/b.parquet";
  vector.file.content_offset = 4;
  vector.file.content_size_in_bytes = 44;
  equality.file.content = FileContent::EqualityDeletes;
  equality.file.equality_ids = {3, 1};
  const std::vector entries = {vector, equality};
  const WrittenManifest written = write_manifest(entries, ManifestContent::Deletes, 0, table, snapshot());
  EXPECT_EQ(read_manifest(written.bytes, written.manifest, table), entries);
  EXPECT_EQ(header_of(written.bytes).at("content"), "deletes");
}

TEST(Manifest, GivesRowIdsToLiveFilesThatHaveNone) {
  const TableMetadata table = table_of({});
  WrittenManifest written =
      write(table, {added({}, 3), carried(EntryStatus::Existing, 7), carried(EntryStatus::Deleted, std::nullopt),
                    carried(EntryStatus::Existing, std::nullopt), added()});
  written.manifest.first_row_id = 100;
  std::vector<std::optional<std::int64_t>> ids;
  for (const ManifestEntry& entry : read_manifest(written.bytes, written.manifest, table)) {
    ids.push_back(entry.file.first_row_id);
  }
  EXPECT_THAT(ids, ElementsAre(100, 7, std::nullopt, 103, 113));
  EXPECT_EQ(written.manifest.min_sequence_number, 2);
  EXPECT_EQ(written.manifest.added_rows_count, 13);
  EXPECT_EQ(written.manifest.existing_files_count, 2);
  EXPECT_EQ(describe_manifest(written.bytes, "m.avro", snapshot()).deleted_rows_count, 10);
}

TEST(Manifest, KeepsPartitionValuesOfEveryType) {
  const std::vector<std::pair<std::string, Value>> cases = {{"boolean", true},
                                                            {"int", -7L},
                                                            {"long", 1L << 62},
                                                            {"float", -1.5},
                                                            {"double", 0.1},
                                                            {"date", -1L},
                                                            {"time", 5L},
                                                            {"timestamp", -5L},
                                                            {"timestamptz_ns", 5L},
                                                            {"string", "ñ"s},
                                                            {"binary", "\0"s},
                                                            {"fixed[2]", "ab"s},
                                                            {"uuid", "0123456789abcdef"s},
                                                            {"decimal(9, 2)", Int128{-128}},
                                                            {"decimal(38, 0)", Int128{1} << 126},
                                                            {"int", Null{}}};
  for (const auto& [type, value] : cases) {
    const TableMetadata table = table_of({{"a", type}, {"b", type}});
    EXPECT_TRUE(partition_read_as(table, write(table, {added({value, value})})) == Partition({value, value})) << type;
  }
}

TEST(Manifest, ReadsPartitionValuesOfPromotedAndDroppedColumns) {
  const Partition partition = {-3L, 0.5, Int128{-5}};
  const WrittenManifest written =
      write(table_of({{"a", "int"}, {"b", "float"}, {"c", "decimal(4, 1)"}}), {added(partition)});
  TableMetadata table = table_of({{"a", "long"}, {"b", "double"}, {"c", "decimal(30, 1)"}});
  EXPECT_TRUE(partition_read_as(table, written) == partition);

  table.schemas.front().fields.erase(table.schemas.front().fields.begin());
  EXPECT_TRUE(partition_read_as(table, written) == partition);
  EXPECT_TRUE(partition_read_as(table, write(table, {added(partition)})) == partition);
}

TEST(Manifest, ReadsADayStoredAsIntOrDate) {
  TableMetadata table = table_of({{"at", "timestamp"}});
  table.partition_specs.front().fields.front().transform = parse_transform("day");
  for (const char* stored : {"int", "date"}) {
    EXPECT_TRUE(partition_read_as(table, write(table_of({{"at", stored}}), {added({-32L})})) == Partition{-32L});
  }
}

TEST(Manifest, SummariesLeaveNullAndNanOutOfBounds) {
  const WrittenManifest written =
      write(table_of({{"a", "double"}, {"b", "double"}}),
            {added({0.0, std::numeric_limits<double>::quiet_NaN()}),
             added({std::numeric_limits<double>::quiet_NaN(), Null{}}), added({-0.0, Null{}})});
  const Type type{TypeId::Double};
  EXPECT_EQ(written.manifest.partitions,
            std::vector<FieldSummary>({{false, true, to_bytes(type, -0.0), to_bytes(type, 0.0)}, {true, true}}));
}

TEST(Manifest, RefusesToWriteAPartitionValueThatItsSummaryCannotHold) {
  for (const char* type : {"int", "date"}) {
    EXPECT_THAT([&] { write(table_of({{"a", type}}), {added({1L << 32})}); }, fails_with(ErrorKind::OutOfRange, type));
  }
}

TEST(Manifest, EscapesPartitionNamesThatAvroForbids) {
  const TableMetadata table = table_of({{"2nd.zone", "int"}, {"a b", "int"}, {"a_x20b", "int"}, {"😎", "int"}});
  const Partition partition = {1L, 2L, 3L, 4L};
  const WrittenManifest written = write(table, {added(partition)});
  EXPECT_THAT(
      header_of(written.bytes).at("avro.schema"),
      AllOf(HasSubstr(R"("name":"_2nd_x2Ezone")"), HasSubstr(R"("iceberg-field-name":"2nd.zone")"),
            HasSubstr(R"("name":"a_x20b")"), HasSubstr(R"("name":"a_x20b_")"), HasSubstr(R"("name":"_xD83D_xDE0E")")));
  EXPECT_TRUE(partition_read_as(table, written) == partition);
}

TEST(Manifest, SpansManyBlocks) {
  const TableMetadata table = table_of({});
  ManifestEntry entry = carried(EntryStatus::Existing, 0);
  entry.file.path = std::string(100'000, 'p');
  const std::vector entries(25, entry);
  const WrittenManifest written = write(table, entries);
  EXPECT_TRUE(read_manifest(written.bytes, written.manifest, table) == entries);
}

TEST(Manifest, NoFlippedBitChangesAnEntryOfOurOwn) {
  const TableMetadata table = table_of({{"a", "int"}});
  const std::vector entries{added({1L}), added({2L})};
  const WrittenManifest written = write(table, entries);
  const auto intact = read_manifest(written.bytes, written.manifest, table);
  count_accepted_flips(written.bytes, [&](std::string_view bytes) {
    EXPECT_TRUE(read_manifest(bytes, written.manifest, table) == intact);
  });
}

TEST(ManifestList, KeepsEveryFieldUnderItsId) {
  ManifestFile manifest = write(table_of({{"a", "int"}}), {added({1L}), added({Null{}})}).manifest;
  manifest.path = "file:/t/m.avro";
  manifest.key_metadata = "key";
  EXPECT_THAT(read_manifest_list(write_manifest_list({&manifest, 1}, 2, snapshot()), snapshot()),
              ElementsAre(manifest));
  manifest.first_row_id = 100;
  const std::string bytes = write_manifest_list({&manifest, 1}, 3, snapshot());
  EXPECT_THAT(read_manifest_list(bytes, snapshot()), ElementsAre(manifest));
  EXPECT_THAT(
      header_of(bytes).at("avro.schema"),
      AllOf(HasSubstr(R"({"name":"manifest_path","type":"string","field-id":500})"), HasSubstr(R"("element-id":508)")));
  EXPECT_EQ(header_of(bytes).at("first-row-id"), "100");
}

TEST(ManifestList, NoticesEveryCut) {
  ManifestFile manifest = write(table_of({}), {added()}).manifest;
  manifest.path = "m.avro";
  Snapshot owner = snapshot();
  owner.summary = {{"total-data-files", "1"}};
  expect_every_cut_refused(write_manifest_list({&manifest, 1}, 3, owner),
                           [&](std::string_view bytes) { read_manifest_list(bytes, owner); });
}

// A container of one block, as another writer might have made it.
std::string container(std::string_view schema, std::string_view codec, std::string_view block) {
  const std::string sync(16, 's');
  avro::Encoder out;
  out.write_raw("Obj\x01");
  out.write_items(2, [&] {
    for (const std::string_view text : {std::string_view("avro.schema"), schema, {"avro.codec"}, codec})
      out.write(text);
  });
  out.write_raw(sync);
  out.write(1);
  out.write(block);
  out.write_raw(sync);
  return out.take();
}

std::string compressed(arrow::Compression::type type, std::string_view bytes) {
  const std::vector<std::uint8_t> input(bytes.begin(), bytes.end());
  std::vector<std::uint8_t> output(1000);
  const auto codec = arrow::util::Codec::Create(type).ValueOrDie();
  const auto size = codec->Compress(std::ssize(input), input.data(), std::ssize(output), output.data()).ValueOrDie();
  return {output.begin(), output.begin() + size};
}

// Fields are shuffled, renamed, without ids, unknown or left out, and a named type is used twice.
constexpr std::string_view kForeignSchema = R"({"type":"record","name":"e","namespace":"x","fields":[
  {"name":"data_file","type":{"type":"record","name":"f","fields":[
    {"name":"rows","field-id":103,"type":"long"},
    {"name":"extra","field-id":900,"type":{"type":"map","values":["null","double"]}},
    {"name":"null_value_counts","type":[{"type":"array","items":{"type":"record","name":"kv","fields":[
      {"name":"value","type":"long"},{"name":"key","type":"int"}]}},"null"]},
    {"name":"value_counts","type":{"type":"array","items":"x.kv"}},
    {"name":"partition","type":{"type":"record","name":"p","fields":[{"name":"status","type":"int"}]}},
    {"name":"file_format","type":"string"},
    {"name":"file_size_in_bytes","type":"long"},
    {"name":"file_path","type":{"type":"string"}}]}},
  {"name":"status","type":"int"}]})";

std::string foreign_record() {
  avro::Encoder out;
  out.write(10);
  out.write_items(1, [&] {
    out.write("k");
    out.write_presence(true);
    out.write_raw("8 bytes!");
  });
  // A union's branch; a block with a negative count and a size; then a map that has a column more.
  for (const int number : {0, -2, 4, 1, 9, 2, 3, 0, 2, 10, 5, 10, 9, 0}) out.write(number);
  out.write(42);
  out.write("parquet");
  out.write(400);
  out.write("file:/t/a.parquet");
  out.write(1);
  return out.take();
}

std::vector<ManifestEntry> read_foreign(std::string_view bytes) {
  static const TableMetadata kTable = table_of({{"status", "int"}});
  return read_manifest(bytes, {.length = std::ssize(bytes), .sequence_number = 5, .added_snapshot_id = 77}, kTable);
}

std::vector<std::string> foreign_manifests() {
  const std::string record = foreign_record();
  return {container(kForeignSchema, "null", record), container(kForeignSchema, "deflate", deflate(record)),
          container(kForeignSchema, "snappy", compressed(arrow::Compression::SNAPPY, record) + checksum(record)),
          container(kForeignSchema, "zstandard", compressed(arrow::Compression::ZSTD, record))};
}

TEST(Manifest, ReadsAnyLayoutAndCodec) {
  ManifestEntry expected{EntryStatus::Added, 77, 5, 5, added({42L}).file};
  expected.file.metrics = {{.field_id = 3, .null_count = 2},
                           {.field_id = 5, .value_count = 10},
                           {.field_id = 9, .value_count = 10, .null_count = 1}};
  for (const std::string& bytes : foreign_manifests()) EXPECT_THAT(read_foreign(bytes), ElementsAre(expected));
}

TEST(Manifest, NoticesEveryCut) {
  const TableMetadata table = table_of({{"zone", "string"}});
  const WrittenManifest written = write(table, {entry_with_metrics()});
  expect_every_cut_refused(written.bytes,
                           [&](std::string_view bytes) { read_manifest(bytes, written.manifest, table); });
}

TEST(Manifest, SurvivesEveryFlippedByte) {
  // The header is the same for each codec, so it is damaged only once.
  std::size_t begin = 0;
  for (const std::string& bytes : foreign_manifests()) {
    EXPECT_LT(count_accepted_flips(bytes, read_foreign, begin), bytes.size() - begin);
    begin = kForeignSchema.size();
  }
}

TEST(Manifest, RefusesSchemasAndCountsThatWouldNeverEnd) {
  const auto read = [](const std::string& schema, const std::string& block) {
    return [=] { read_foreign(container(schema, "null", block)); };
  };
  EXPECT_THAT(read(R"({"type":"record","name":"r","fields":[{"name":"a","type":"r"}]})", "x"),
              fails_with(ErrorKind::Corrupt, "contains itself"));
  EXPECT_THAT(read(std::string(10'000, '[') + std::string(10'000, ']'), "x"), fails_with(ErrorKind::Corrupt, "deeply"));
  EXPECT_THAT(read(R"({"type":"record","name":"r","fields":[{"name":"a","type":{"type":"array","items":"null"}}]})",
                   "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\x7F"),
              fails_with(ErrorKind::Corrupt, "length"));
  EXPECT_THAT(read(R"({"type":"fixed","name":"f","size":18446744073709551616})", "x"),
              fails_with(ErrorKind::Corrupt, "not a whole number"));

  // Each of half a million blocks claims a million items.
  avro::Encoder blocks;
  for (int i = 0; i < 500'000; ++i) blocks.write(1'000'000);
  EXPECT_THAT(read(R"({"type":"record","name":"r","fields":[{"name":"a","type":{"type":"array","items":"null"}}]})",
                   blocks.take() + std::string(1'000'000, '\0')),
              fails_with(ErrorKind::Corrupt, "no valid status"));
}

}  // namespace
}  // namespace frazil::iceberg
