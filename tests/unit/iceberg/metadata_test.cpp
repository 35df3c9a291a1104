#include <nlohmann/json.hpp>

#include "iceberg/compression.h"
#include "iceberg/metadata_json.h"
#include "iceberg/name_mapping.h"
#include "iceberg/requirement.h"
#include "iceberg/update.h"
#include "support/matchers.h"

namespace frazil::iceberg {
namespace {

using namespace std::string_literals;

// Every object has a member "x" that no version of the spec defines.
constexpr const char* kV3 = R"json({
  "format-version": 3, "table-uuid": "u", "location": "/t", "last-sequence-number": 4, "last-updated-ms": 1000,
  "last-column-id": 9, "current-schema-id": 0, "default-spec-id": 0, "last-partition-id": 1000,
  "default-sort-order-id": 1, "current-snapshot-id": 7, "next-row-id": 20, "x": {"deep": [1, null, "é"]},
  "properties": {"say": "\"ñ\"\n"},
  "schemas": [{"type": "struct", "schema-id": 0, "identifier-field-ids": [1], "x": 1, "fields": [
    {"id": 1, "name": "a", "required": true, "type": "double", "doc": "d", "initial-default": 1.0, "write-default": 2.5, "x": 2},
    {"id": 2, "name": "s", "required": false, "initial-default": {}, "type": {"type": "struct", "x": 3, "fields": [
      {"id": 4, "name": "d", "required": false, "type": "decimal(9, 2)", "write-default": "14.20"}]}},
    {"id": 3, "name": "m", "required": false, "write-default": {"keys": [], "values": []}, "type": {
      "type": "map", "key-id": 5, "key": "string", "value-id": 6, "value-required": false, "x": 4,
      "value": {"type": "list", "element-id": 7, "element": "geometry(srid:3857)", "element-required": true, "x": 5}}}]}],
  "partition-specs": [{"spec-id": 0, "x": 6, "fields": [
    {"name": "z", "transform": "bucket[4]", "source-ids": [1, 4], "field-id": 1000, "x": 7}]}],
  "sort-orders": [{"order-id": 1, "x": 8, "fields": [
    {"transform": "identity", "source-id": 1, "direction": "desc", "null-order": "nulls-last", "x": 9}]}],
  "refs": {"main": {"snapshot-id": 7, "type": "branch", "min-snapshots-to-keep": 2, "max-snapshot-age-ms": 3, "x": 10},
           "t": {"snapshot-id": 7, "type": "tag", "max-ref-age-ms": 4}},
  "snapshots": [{"snapshot-id": 7, "parent-snapshot-id": 6, "sequence-number": 4, "timestamp-ms": 900, "schema-id": 0,
    "summary": {"operation": "append"}, "manifest-list": "/t/l", "first-row-id": 10, "added-rows": 10, "x": 11}],
  "statistics": [{"snapshot-id": 7, "statistics-path": "/t/s", "file-size-in-bytes": 1, "x": 12}],
  "partition-statistics": [{"snapshot-id": 7, "statistics-path": "/t/p", "file-size-in-bytes": 2, "x": 13}],
  "snapshot-log": [{"timestamp-ms": 900, "snapshot-id": 7, "x": 14}],
  "metadata-log": [{"timestamp-ms": 800, "metadata-file": "/t/0", "x": 15}]})json";

constexpr const char* kV1 = R"json({
  "format-version": 1, "location": "/t", "last-updated-ms": 1000, "last-column-id": 1, "current-snapshot-id": 7,
  "schema": {"type": "struct", "fields": [{"id": 1, "name": "a", "required": true, "type": "int"}]},
  "partition-spec": [{"name": "a", "transform": "identity", "source-id": 1}, {"name": "b", "transform": "void", "source-id": 2}],
  "snapshots": [{"snapshot-id": 7, "timestamp-ms": 900, "manifests": ["/t/m"]}]})json";

TableMetadata patched(const char* text, const char* pointer, const Json& value) {
  Json json = Json::parse(text);
  json[Json::json_pointer(pointer)] = value;
  return parse_metadata(json.dump());
}

TableMetadata updated(const TableMetadata& base, const std::vector<Update>& updates, std::int64_t now_ms = 2000) {
  return apply_updates(&base, "/t/base", updates, now_ms);
}

Snapshot next_snapshot() {
  return {.snapshot_id = 8,
          .sequence_number = 5,
          .timestamp_ms = 1500,
          .manifest_list = "/t/n",
          .first_row_id = 20,
          .added_rows = 3};
}

TEST(MetadataJson, WritesBackAllThatItRead) {
  const TableMetadata table = parse_metadata(kV3);
  EXPECT_EQ(Json::parse(to_json_text(table)).dump(), Json::parse(kV3).dump());
  EXPECT_TRUE(table.find_field(4)->write_default == Value(Int128{1420}));
  EXPECT_EQ(table.spec().fields[0].transform.kind, Transform::Kind::Unknown);
}

TEST(MetadataJson, FillsInWhatV1LeavesOut) {
  const TableMetadata table = parse_metadata(kV1);
  EXPECT_EQ(table.spec().fields[1].field_id, 1001);
  EXPECT_EQ(table.last_partition_id, 1001);
  EXPECT_EQ(table.partition_types(table.spec())[1].id, TypeId::Int);
  EXPECT_THAT(table.current_snapshot()->manifests, testing::ElementsAre("/t/m"));
  EXPECT_TRUE(parse_metadata(to_json_text(table)) == table);
  for (const Json& none : {Json(-1), Json()})
    EXPECT_EQ(patched(kV1, "/current-snapshot-id", none).current_snapshot(), nullptr);
}

TEST(MetadataJson, NamesTheMemberAtFault) {
  const auto expect_corrupt = [](const char* pointer, const Json& value, const char* message) {
    EXPECT_THAT([&] { patched(kV3, pointer, value); }, fails_with(ErrorKind::Corrupt, message));
  };
  expect_corrupt("/snapshots/0/timestamp-ms", "soon",
                 R"("snapshots": item 1: "timestamp-ms": expected a 64-bit integer, found string)");
  expect_corrupt("/last-column-id", 1LL << 31, "expected a 32-bit integer");
  expect_corrupt("/next-row-id", nullptr, R"("next-row-id" is missing)");
  expect_corrupt("/schemas/0/fields/0/write-default", "many", R"("write-default": 'many')");
  expect_corrupt("/schemas/0/fields/0/id", 5, "field id 5 is used twice");
  expect_corrupt("/current-snapshot-id", 1, "no snapshot has that id");
  expect_corrupt("/refs/t/snapshot-id", 1, R"("refs": "t")");
  expect_corrupt("/default-spec-id", 1, "no partition spec has that id");
  EXPECT_THAT([] { patched(kV3, "/format-version", 4); }, fails_with(ErrorKind::Unsupported, "format version 4"));
}

TEST(MetadataJson, RefusesTextThatIsCutShortOrEndlesslyNested) {
  const std::string text = kV1;
  for (std::size_t size = 0; size < text.size(); ++size) {
    EXPECT_THAT([&] { parse_metadata(text.substr(0, size)); }, fails_with(ErrorKind::Corrupt, "not valid JSON"));
  }
  EXPECT_THAT([] { parse_metadata(std::string(100'000, '[') + std::string(100'000, ']')); },
              fails_with(ErrorKind::Corrupt, "nested too deeply"));
}

TEST(MetadataJson, NeverWritesBytesThatAreNotUtf8) {
  TableMetadata table = parse_metadata(kV3);
  table.properties["key"] = "\xFF";
  EXPECT_THAT([&] { to_json_text(table); }, fails_with(ErrorKind::InvalidEncoding, "UTF-8"));
}

TEST(Gzip, ReadsWholeFilesUpToALimit) {
  const std::string zipped =
      "\x1F\x8B\x08\x00\x00\x00\x00\x00\x02\x03\xAB\xAE\x05\x00\x43\xBF\xA6\xA3\x02\x00\x00\x00"s;
  EXPECT_EQ(decompress(Codec::Gzip, zipped + zipped, 4), "{}{}");
  EXPECT_THAT([&] { decompress(Codec::Gzip, zipped + zipped, 3); }, fails_with(ErrorKind::LimitExceeded, "3 bytes"));
  EXPECT_THAT([&] { parse_metadata(zipped); }, fails_with(ErrorKind::Corrupt, R"("format-version" is missing)"));
  EXPECT_THAT([&] { parse_metadata(zipped.substr(0, zipped.size() - 1)); },
              fails_with(ErrorKind::Corrupt, "cut short"));
}

TEST(Update, ASnapshotTakesItsSequenceNumberAndRowIdsOnce) {
  const TableMetadata base = parse_metadata(kV3);
  const TableMetadata table = updated(base, {AddSnapshot{next_snapshot()}, SetSnapshotRef{"main", {.snapshot_id = 8}}});
  EXPECT_EQ(table.current_snapshot()->snapshot_id, 8);
  EXPECT_EQ(table.last_sequence_number, 5);
  EXPECT_EQ(table.next_row_id, 23);
  EXPECT_EQ(table.snapshot_log.back(), (SnapshotLogEntry{1500, 8}));
  EXPECT_EQ(table.metadata_log.back(), (MetadataLogEntry{1000, "/t/base"}));

  Snapshot rival = next_snapshot();
  rival.snapshot_id = 9;
  EXPECT_THAT([&] { updated(table, {AddSnapshot{rival}}); }, fails_with(ErrorKind::LostRace, "sequence number 5"));
  rival.sequence_number = 6;
  EXPECT_THAT([&] { updated(table, {AddSnapshot{rival}}); }, fails_with(ErrorKind::LostRace, "row id 20"));
  EXPECT_EQ(updated(table, {SetSnapshotRef{"main", {.snapshot_id = 7}}}, 3000).snapshot_log.back(),
            (SnapshotLogEntry{3000, 7}));
}

TEST(Update, TimesNeverRunBackwards) {
  Snapshot early = next_snapshot();
  early.timestamp_ms = 5;
  const TableMetadata table =
      updated(parse_metadata(kV3), {AddSnapshot{early}, SetSnapshotRef{"main", {.snapshot_id = 8}}}, 5);
  EXPECT_EQ(table.last_updated_ms, 1000);
  EXPECT_EQ(table.snapshot_log.back().timestamp_ms, 900);
}

TEST(Update, CapsTheMetadataLog) {
  TableMetadata table = parse_metadata(kV1);
  for (int i = 0; i < 105; ++i) table = updated(table, {});
  EXPECT_EQ(table.metadata_log.size(), 100);
  EXPECT_EQ(updated(table, {SetProperties{{{"write.metadata.previous-versions-max", "2"}}}}).metadata_log.size(), 2);
}

TEST(Update, UpgradesButNeverDowngrades) {
  const TableMetadata table = parse_metadata(to_json_text(updated(parse_metadata(kV1), {UpgradeFormatVersion{3}})));
  EXPECT_EQ(table.format_version, 3);
  EXPECT_EQ(table.table_uuid.size(), 36);
  EXPECT_EQ(table.next_row_id, 0);
  EXPECT_EQ(table.current_snapshot()->first_row_id, std::nullopt);
  EXPECT_THAT([&] { updated(table, {UpgradeFormatVersion{2}}); }, fails_with(ErrorKind::InvalidArgument, "downgrade"));
  EXPECT_THAT([&] { updated(table, {UpgradeFormatVersion{4}}); }, fails_with(ErrorKind::InvalidArgument, "version 4"));
}

TEST(Update, ReusesEqualSchemasAndRefusesUnsoundOnes) {
  const TableMetadata base = parse_metadata(kV1);
  Schema wider = base.schema();
  wider.fields.push_back({.id = 5, .name = "b", .type = {TypeId::Long}});
  const TableMetadata table = updated(base, {AddSchema{wider}, SetCurrentSchema{}});
  EXPECT_EQ(table.current_schema_id, 1);
  const TableMetadata back = updated(table, {AddSchema{base.schema()}, SetCurrentSchema{}});
  EXPECT_EQ(back.current_schema_id, 0);
  EXPECT_EQ(back.last_column_id, 5);
  EXPECT_EQ(back.find_field(5)->name, "b");

  const auto use_wider = [&] { updated(base, {AddSchema{wider}, SetCurrentSchema{}}); };
  wider.fields[1].type.id = TypeId::Variant;
  EXPECT_THAT(use_wider, fails_with(ErrorKind::InvalidArgument, "needs format version 3"));
  wider.fields = {{.id = 5, .name = "b", .type = {TypeId::Long}}};
  EXPECT_THAT(use_wider, fails_with(ErrorKind::InvalidArgument, "the partition spec needs field 1"));
  EXPECT_THAT([&] { updated(base, {SetDefaultSpec{}}); }, fails_with(ErrorKind::InvalidArgument, "no partition spec"));
}

TEST(Update, NoIdFollowsTheLargest) {
  constexpr int kLargest = 2'147'483'647;
  const TableMetadata table = patched(kV1, "/schema/schema-id", kLargest);
  EXPECT_EQ(updated(table, {AddSchema{table.schema()}}).schemas.size(), 1);
  EXPECT_THAT([&] { updated(table, {AddSchema{}}); }, fails_with(ErrorKind::LimitExceeded, "run out of ids"));
  std::vector<Field> fields(2);
  EXPECT_EQ(assign_field_ids(fields, kLargest - 2), kLargest);
  EXPECT_THAT([&] { assign_field_ids(fields, kLargest - 1); }, fails_with(ErrorKind::LimitExceeded, "field ids"));
}

TEST(Update, RefusesASnapshotWhoseIdWouldReadAsNone) {
  Snapshot snapshot = next_snapshot();
  snapshot.snapshot_id = -1;
  EXPECT_THAT([&] { updated(parse_metadata(kV3), {AddSnapshot{snapshot}}); },
              fails_with(ErrorKind::InvalidArgument, "id -1"));
}

TEST(Requirement, HoldsOnlyOfTheTableItDescribes) {
  const TableMetadata table = parse_metadata(kV3);
  const std::vector<std::pair<Requirement, Requirement>> right_and_wrong = {
      {AssertTableUuid{"U"}, AssertTableUuid{"v"}},
      {AssertRefSnapshotId{"main", 7}, AssertRefSnapshotId{"main", std::nullopt}},
      {AssertRefSnapshotId{"other", std::nullopt}, AssertRefSnapshotId{"other", 7}},
      {AssertLastAssignedFieldId{9}, AssertLastAssignedFieldId{8}},
      {AssertCurrentSchemaId{0}, AssertCurrentSchemaId{1}},
      {AssertLastAssignedPartitionId{1000}, AssertLastAssignedPartitionId{999}},
      {AssertDefaultSpecId{0}, AssertDefaultSpecId{1}},
      {AssertFormatVersion{3}, AssertFormatVersion{2}}};
  for (const auto& [right, wrong] : right_and_wrong) {
    EXPECT_NO_THROW(check(right, &table));
    EXPECT_THAT([&] { check(wrong, &table); }, fails_with(ErrorKind::LostRace, "Requirement failed"));
    EXPECT_THAT([&] { check(right, nullptr); }, fails_with(ErrorKind::LostRace, "no longer exists"));
  }
  EXPECT_NO_THROW(check(AssertCreate{}, nullptr));
  EXPECT_THAT([&] { check(AssertCreate{}, &table); }, fails_with(ErrorKind::LostRace, "already exists"));
}

TEST(NameMapping, GainsNamesButNeverMovesOne) {
  const TableMetadata table{
      .properties = {{kNameMappingProperty, R"([{"field-id": 1, "names": ["a"]}, {"names": ["x"]}])"}}};
  const Type list{.id = TypeId::List, .fields = {{.id = 4, .name = "element"}}};
  const Schema schema{.fields = {{.id = 1, .name = "b"}, {.id = 2, .name = "a"}, {.id = 3, .name = "l", .type = list}}};
  EXPECT_EQ(to_json_text(extend_mapping(name_mapping(table).value_or(NameMapping{}), schema)),
            R"([{"field-id":1,"names":["a","b"]},{"names":["x"]},)"
            R"({"field-id":3,"names":["l"],"fields":[{"field-id":4,"names":["element"]}]}])");
  EXPECT_THAT([] { name_mapping({.properties = {{kNameMappingProperty, "{}"}}}); },
              fails_with(ErrorKind::Corrupt, kNameMappingProperty));
}

}  // namespace
}  // namespace frazil::iceberg
