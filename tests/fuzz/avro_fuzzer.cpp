// Manifests and manifest lists: as whole files, and as a schema and records that are put in a container here, out of
// reach of its checksum and compression.

#include <algorithm>
#include <utility>

#include "fuzzer.h"
#include "iceberg/avro/container.h"
#include "iceberg/manifest_avro.h"
#include "iceberg/manifest_list_avro.h"
#include "iceberg/pruning.h"
#include "iceberg/value_binary.h"
#include "iceberg/value_text.h"

namespace frazil::fuzz {
namespace {

using namespace iceberg;

constexpr unsigned kList = 0;
constexpr unsigned kData = 1;
constexpr unsigned kDeletes = 2;
constexpr unsigned kWholeFile = 0;
constexpr unsigned kOwnSchema = 1;
constexpr unsigned kGivenSchema = 2;

const Snapshot kSnapshot{.snapshot_id = 7, .sequence_number = 5, .first_row_id = 100};

// A table that is partitioned by a column of each type, and a file of it.
struct Sample {
  Sample() {
    Schema& schema = table.schemas.emplace_back();
    PartitionSpec& spec = table.partition_specs.emplace_back();
    for (const auto& [name, text] : {std::pair("boolean", "true"), std::pair("int", "-7"), std::pair("double", "0.5"),
                                     std::pair("date", "2026-01-31"), std::pair("timestamp_ns", "2026-01-31T01:02:03"),
                                     std::pair("decimal(9, 2)", "1.25"), std::pair("string", "north"),
                                     std::pair("uuid", "f79c3e09-677c-4bbd-a479-3f349cb785e7")}) {
      const Field& field = schema.fields.emplace_back(++table.last_column_id, name, parse_type(name));
      const Value value = from_text(field.type, text);
      const std::string bound = to_bytes(field.type, value);
      spec.fields.push_back({field.id, 999 + field.id, "p" + std::to_string(field.id)});
      file.partition.push_back(value);
      file.metrics.push_back({field.id, 30, 10, 1, 0, bound, bound});
      conditions.push_back({.op = Predicate::Op::GtEq, .field_id = field.id, .values = {value}});
    }
    conditions.push_back({.op = Predicate::Op::Lt, .field_id = kRowIdFieldId, .values = {Value(std::int64_t{105})}});
  }

  TableMetadata table{.format_version = 3, .current_schema_id = 0, .default_spec_id = 0};
  DataFile file{.path = "a", .record_count = 10, .file_size_in_bytes = 400, .split_offsets = {4}, .sort_order_id = 0};
  std::vector<Predicate> conditions;
};

const Sample& sample() {
  static const Sample kSample;
  return kSample;
}

ManifestContent content_of(unsigned kind) {
  return kind == kDeletes ? ManifestContent::Deletes : ManifestContent::Data;
}

WrittenManifest write(const std::vector<ManifestEntry>& entries, unsigned kind) {
  return write_manifest(entries, content_of(kind), 0, sample().table, kSnapshot);
}

std::string sample_file(unsigned kind) {
  ManifestEntry entry{EntryStatus::Existing, 6, 2, 3, sample().file};
  if (kind == kDeletes) {
    entry.file.content = FileContent::PositionDeletes;
    entry.file.format = FileFormat::Puffin;
    entry.file.equality_ids = {1};
    entry.file.referenced_data_file = "b";
    entry.file.content_offset = entry.file.content_size_in_bytes = 4;
  }
  WrittenManifest written = write({entry}, kind);
  written.manifest.path = "m";
  return kind == kList ? write_manifest_list({&written.manifest, 1}, 3, kSnapshot) : written.bytes;
}

const std::string& own_schema(unsigned kind) {
  const auto schema_of = [](unsigned of) {
    return avro::ContainerReader(sample_file(of), {}).header().at("avro.schema");
  };
  static const std::vector<std::string> kSchemas{schema_of(kList), schema_of(kData), schema_of(kDeletes)};
  return kSchemas[kind];
}

std::string container_of(std::string_view codec, std::string_view schema, std::int64_t count, std::string_view block) {
  const std::string sync_marker(16, 's');
  avro::Encoder file;
  file.write_raw("Obj\x01");
  file.write_items(2, [&] {
    for (const std::string_view text : {std::string_view("avro.codec"), codec, {"avro.schema"}, schema})
      file.write(text);
  });
  file.write_raw(sync_marker);
  file.write(count);
  file.write(block);
  file.write_raw(sync_marker);
  return file.take();
}

const std::vector<Pruner>& pruners() {
  static const std::vector<Pruner> kPruners = [] {
    std::vector<Pruner> made;
    for (const Predicate& condition : sample().conditions) made.emplace_back(sample().table, condition);
    return made;
  }();
  return kPruners;
}

// A list of v1 may lack the counts, without which none is written.
bool has_counts(const ManifestFile& manifest) {
  return manifest.added_files_count && manifest.existing_files_count && manifest.deleted_files_count &&
         manifest.added_rows_count && manifest.existing_rows_count && manifest.deleted_rows_count;
}

void check_list(const std::vector<ManifestFile>& manifests) noexcept {
  if (!std::ranges::all_of(manifests, has_counts)) return;
  expect(read_manifest_list(write_manifest_list(manifests, 3, kSnapshot), kSnapshot) == manifests);
}

bool is_same_file(DataFile a, DataFile b) {
  const auto is_same = [](const Value& x, const Value& y) { return std::is_eq(compare(x, y)); };
  if (!std::ranges::equal(std::exchange(a.partition, {}), std::exchange(b.partition, {}), is_same)) return false;
  // Of a column that a map lists twice, either entry may count.
  if (std::ranges::adjacent_find(a.metrics, {}, &ColumnMetrics::field_id) != a.metrics.end()) a.metrics = b.metrics;
  return a == b;
}

void check_rewritten(const std::vector<ManifestEntry>& entries, const WrittenManifest& written) noexcept {
  expect(std::ranges::equal(entries, read_manifest(written.bytes, written.manifest, sample().table), is_same_file,
                            &ManifestEntry::file, &ManifestEntry::file));
  // What a manifest's summaries rule out, none of its files may hold.
  for (const Pruner& pruner : pruners()) {
    const auto matches = [&](const ManifestEntry& entry) { return pruner.match(entry) != Match::None; };
    expect(std::ranges::none_of(entries, matches) || pruner.might_match(written.manifest));
  }
}

void read_as(unsigned kind, std::string_view bytes) {
  if (kind == kList) {
    const std::vector<ManifestFile> manifests = read_manifest_list(bytes, kSnapshot);
    check_list(manifests);
    for (const ManifestFile& manifest : manifests) {
      for (const Pruner& pruner : pruners()) pruner.might_match(manifest);
    }
    return;
  }
  const ManifestFile manifest{
      .length = std::ssize(bytes), .content = content_of(kind), .sequence_number = 5, .first_row_id = 100};
  const std::vector<ManifestEntry> entries = read_manifest(bytes, manifest, sample().table);
  check_rewritten(entries, write(entries, kind));
  if (kind == kData) describe_manifest(bytes, "m", kSnapshot);
}

}  // namespace

void run(Input& in) {
  const unsigned kind = in.choice(3);
  const unsigned form = in.choice(3);
  if (form == kWholeFile) return read_as(kind, in.rest());
  const unsigned count = in.choice(4);
  const std::string_view schema = form == kOwnSchema ? own_schema(kind) : in.part();
  read_as(kind, container_of("null", schema, count, in.rest()));
}

std::vector<std::string> seeds() {
  std::vector<std::string> seeds;
  for (const unsigned kind : {kList, kData, kDeletes}) {
    const std::string file = sample_file(kind);
    const avro::ContainerReader container(file, {});
    std::string record;
    container.for_each_record([&](avro::Decoder& in) {
      while (!in.at_end()) record += in.take(1);
    });
    seeds.push_back(input_of({kind, kWholeFile}, {file}));
    seeds.push_back(input_of({kind, kOwnSchema, 1}, {record}));
    seeds.push_back(input_of({kind, kOwnSchema, 2}, {record + record}));
    seeds.push_back(input_of({kind, kGivenSchema, 1}, {own_schema(kind), record}));
  }
  // A list with every kind of type among the fields that are skipped.
  using namespace std::string_literals;
  const std::string schema = read_file("tests/fuzz/seeds/list.avsc");
  const std::string record = "\2m\2\0"s + std::string(20, '\0');
  seeds.push_back(input_of({kList, kGivenSchema, 1}, {schema, record}));
  const auto size = static_cast<char>(record.size());
  for (const auto& [codec, block] : {
           std::pair("deflate", deflate(record)),
           std::pair("snappy", std::string{size, static_cast<char>((size - 1) * 4)} + record + checksum(record)),
           std::pair("zstandard",
                     "\x28\xB5\x2F\xFD\x20"s + std::string{size, static_cast<char>((size * 8) + 1), 0, 0} + record),
       }) {
    seeds.push_back(input_of({kList, kWholeFile}, {container_of(codec, schema, 1, block)}));
  }
  return seeds;
}

}  // namespace frazil::fuzz
