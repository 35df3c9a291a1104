#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/number_text.h"
#include "iceberg/avro/container.h"
#include "iceberg/avro/schema_text.h"
#include "iceberg/data_file_avro.h"
#include "iceberg/manifest_avro.h"
#include "iceberg/manifest_schema.h"
#include "iceberg/manifest_summary.h"

namespace frazil::iceberg {
namespace {

using avro::Decoder;
using avro::Node;

// A listed count may be wrong.
constexpr std::int64_t kMostEntriesReserved = 1 << 15;

avro::ContainerReader open(std::string_view bytes) {
  static const avro::IdsByName kIds = avro::ids_by_name(manifest_entry_schema(kMaxFormatVersion, {}));
  return {bytes, kIds};
}

// Fills a new `entry`. Its sequence number stays unassigned where the file has none.
void read_entry(Decoder& in, const Node& record, DataFileDecoder& files, ManifestEntry& entry) {
  int status = -1;
  in.read_record(record, [&](int id, const Node& type) {
    // clang-format off
    switch (id) {
      case entry_id::kStatus: status = in.read_int(type); break;
      case entry_id::kSnapshotId: entry.snapshot_id = in.read_long(type); break;
      case entry_id::kSequenceNumber: entry.sequence_number = in.read_long(type); break;
      case entry_id::kFileSequenceNumber: entry.file_sequence_number = in.read_long(type); break;
      case entry_id::kDataFile: files.read(in, type, entry.file); break;
      default: in.skip(type);
    }
    // clang-format on
  });
  if (status < 0 || status > std::to_underlying(EntryStatus::Deleted))
    throw Error(ErrorKind::Corrupt, "an entry has no valid status");
  if (entry.file.path.empty()) throw Error(ErrorKind::Corrupt, "an entry has no file");
  entry.status = static_cast<EntryStatus>(status);
}

// Only an added entry inherits, but all that was written under v1 has the sequence number zero.
void inherit_sequence_numbers(ManifestEntry& entry, const ManifestFile& manifest, bool is_v1) {
  const bool added = entry.status == EntryStatus::Added;
  const bool inherits = added || is_v1 || manifest.sequence_number == 0;
  const std::int64_t inherited = is_v1 && !added ? 0 : manifest.sequence_number;
  if (entry.sequence_number == kUnassignedSequenceNumber) {
    if (!inherits && entry.is_live())
      throw Error(ErrorKind::Corrupt, "the existing entry of " + entry.file.path + " has no sequence number");
    entry.sequence_number = inherited;
  }
  if (inherits && !entry.file_sequence_number) entry.file_sequence_number = inherited;
}

void assign_row_ids(std::span<ManifestEntry> entries, std::int64_t next_row_id) {
  for (ManifestEntry& entry : entries) {
    if (!entry.is_live() || entry.file.first_row_id) continue;
    entry.file.first_row_id = next_row_id;
    next_row_id = add_counts(next_row_id, entry.file.record_count);
  }
}

std::optional<std::int64_t> listed_entry_count(const ManifestFile& manifest) {
  if (!manifest.added_files_count || !manifest.existing_files_count || !manifest.deleted_files_count) return {};
  return add_counts(add_counts(*manifest.added_files_count, *manifest.existing_files_count),
                    *manifest.deleted_files_count);
}

std::vector<ManifestEntry> read_entries(const avro::ContainerReader& container, const ManifestFile& manifest,
                                        PartitionDecoder partitions) {
  DataFileDecoder files(std::move(partitions));
  const bool is_v1 = container.schema().find(entry_id::kSequenceNumber) == nullptr;
  std::vector<ManifestEntry> entries;
  entries.reserve(std::clamp<std::int64_t>(listed_entry_count(manifest).value_or(0), 0, kMostEntriesReserved));
  container.for_each_record([&](Decoder& in) {
    ManifestEntry& entry = entries.emplace_back();
    entry.snapshot_id = manifest.added_snapshot_id;
    entry.file.spec_id = manifest.spec_id;
    read_entry(in, container.schema(), files, entry);
    inherit_sequence_numbers(entry, manifest, is_v1);
    if ((entry.file.content == FileContent::Data) != (manifest.content == ManifestContent::Data)) {
      throw Error(ErrorKind::Corrupt,
                  entry.file.path + " is not of the kind, data or deletes, that its manifest holds");
    }
    if (entry.file.content != FileContent::Data) entry.file.first_row_id.reset();
  });
  return entries;
}

// A file cut between two blocks is still valid Avro. Writers have misstated lengths and counts, so where both are
// known, it takes both to call a manifest short.
void require_whole(const ManifestFile& manifest, std::int64_t length, std::int64_t entry_count) {
  if (length == manifest.length) return;
  const std::optional<std::int64_t> listed = listed_entry_count(manifest);
  if (listed ? entry_count < *listed : length < manifest.length) {
    throw Error(ErrorKind::Corrupt, "the manifest is cut short: it has " + std::to_string(length) + " of " +
                                        std::to_string(manifest.length) + " bytes");
  }
}

}  // namespace

std::vector<ManifestEntry> read_manifest(std::string_view bytes, const ManifestFile& manifest,
                                         const TableMetadata& table) {
  const PartitionSpec& spec = table.spec(manifest.spec_id);
  std::vector<ManifestEntry> entries = read_entries(open(bytes), manifest, PartitionDecoder(table, spec));
  require_whole(manifest, std::ssize(bytes), std::ssize(entries));
  for (const ManifestEntry& entry : entries) {
    if (entry.file.partition.size() != spec.fields.size())
      throw Error(ErrorKind::Corrupt, "the entry of " + entry.file.path + " has no partition");
  }
  if (manifest.first_row_id && manifest.content == ManifestContent::Data) {
    assign_row_ids(entries, *manifest.first_row_id);
  }
  return entries;
}

ManifestFile describe_manifest(std::string_view bytes, std::string path, const Snapshot& snapshot) {
  const avro::ContainerReader container = open(bytes);
  ManifestFile manifest{
      .path = std::move(path), .length = std::ssize(bytes), .added_snapshot_id = snapshot.snapshot_id};
  if (const auto found = container.header().find("partition-spec-id"); found != container.header().end()) {
    const auto spec_id = parse_number<int>(found->second);
    if (!spec_id) throw Error(ErrorKind::Corrupt, "the manifest's partition-spec-id is not a number");
    manifest.spec_id = *spec_id;
  }
  count_entries(read_entries(container, manifest, PartitionDecoder()), manifest);
  return manifest;
}

}  // namespace frazil::iceberg
