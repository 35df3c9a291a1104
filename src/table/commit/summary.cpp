#include "table/commit/summary.h"

#include <array>

#include "base/number_text.h"
#include "table/partition_set.h"

namespace frazil::table {
namespace {

using iceberg::FileContent;

struct Counts {
  std::int64_t data_files = 0;
  std::int64_t records = 0;
  std::int64_t bytes = 0;
  std::int64_t delete_files = 0;
  std::int64_t position_deletes = 0;
  std::int64_t equality_deletes = 0;
  std::int64_t position_delete_files = 0;
  std::int64_t vectors = 0;

  void add(const iceberg::DataFile& file) {
    bytes += file.content_size_in_bytes.value_or(file.file_size_in_bytes);
    if (file.content == FileContent::Data) {
      ++data_files;
      records += file.record_count;
      return;
    }
    ++delete_files;
    if (file.content == FileContent::EqualityDeletes) {
      equality_deletes += file.record_count;
    } else {
      position_deletes += file.record_count;
      ++(file.is_deletion_vector() ? vectors : position_delete_files);
    }
  }
};

// The spec's keys for one count.
struct Keys {
  std::int64_t Counts::* count;
  const char* added;
  const char* removed;
  const char* total;  // null if it has none
};

constexpr std::array kKeys{
    Keys{&Counts::data_files, "added-data-files", "deleted-data-files", "total-data-files"},
    Keys{&Counts::records, "added-records", "deleted-records", "total-records"},
    Keys{&Counts::bytes, "added-files-size", "removed-files-size", "total-files-size"},
    Keys{&Counts::delete_files, "added-delete-files", "removed-delete-files", "total-delete-files"},
    Keys{&Counts::position_deletes, "added-position-deletes", "removed-position-deletes", "total-position-deletes"},
    Keys{&Counts::equality_deletes, "added-equality-deletes", "removed-equality-deletes", "total-equality-deletes"},
    Keys{&Counts::position_delete_files, "added-position-delete-files", "removed-position-delete-files", nullptr},
    Keys{&Counts::vectors, "added-dvs", "removed-dvs", nullptr},
};

// Nothing if a total is missing, or too small to be true.
std::optional<Counts> recorded_totals(const iceberg::Summary& summary, const Counts& removed) {
  Counts totals;
  for (const Keys& keys : kKeys) {
    if (keys.total == nullptr) continue;
    const auto found = summary.find(keys.total);
    if (found == summary.end()) return std::nullopt;
    const auto total = parse_number<std::int64_t>(found->second);
    if (!total || *total < removed.*keys.count) return std::nullopt;
    totals.*keys.count = *total;
  }
  return totals;
}

Counts totals_of(const SnapshotFiles& files, const Counts& removed) {
  if (files.snapshot() == nullptr) return {};
  if (const auto recorded = recorded_totals(files.snapshot()->summary, removed)) return *recorded;
  Counts totals;
  const auto manifests = files.manifests();
  for (const iceberg::ManifestFile& manifest : *manifests) {
    const auto entries = files.read(manifest);
    for (const iceberg::ManifestEntry& entry : *entries) {
      if (entry.is_live()) totals.add(entry.file);
    }
  }
  return totals;
}

// Other engines skip an `append` when they look for deletes, and a `delete` when they look for new rows.
const char* operation_of(const Counts& added, const FileChanges& changes) {
  if (changes.rewritten_at) return "replace";
  if (added.delete_files == 0 && changes.removed.empty()) return "append";
  return added.data_files == 0 ? "delete" : "overwrite";
}

}  // namespace

iceberg::Properties summarize(const SnapshotFiles& parent, const FileChanges& changes) {
  Counts added;
  Counts removed;
  PartitionSet partitions;
  for (const iceberg::DataFile& file : changes.added) {
    added.add(file);
    partitions.add(file);
  }
  for (const EntryPtr& entry : changes.removed) {
    removed.add(entry->file);
    partitions.add(entry->file);
  }
  const Counts before = totals_of(parent, removed);

  iceberg::Properties summary{{"operation", operation_of(added, changes)},
                              {"changed-partition-count", std::to_string(partitions.size())},
                              {"engine-name", "frazil"}};
  for (const Keys& keys : kKeys) {
    const std::int64_t more = added.*keys.count;
    const std::int64_t fewer = removed.*keys.count;
    if (more != 0) summary[keys.added] = std::to_string(more);
    if (fewer != 0) summary[keys.removed] = std::to_string(fewer);
    if (keys.total != nullptr) summary[keys.total] = std::to_string(before.*keys.count + more - fewer);
  }
  return summary;
}

}  // namespace frazil::table
