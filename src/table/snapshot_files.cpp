#include "table/snapshot_files.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <unordered_set>

#include "base/error.h"
#include "base/parallel.h"
#include "iceberg/manifest_avro.h"
#include "iceberg/manifest_list_avro.h"
#include "table/partition_set.h"

namespace frazil::table {
namespace {

using iceberg::ManifestContent;
using iceberg::ManifestFile;
using iceberg::Match;

constexpr std::size_t kManifestsAhead = 32;
// Fewer entries than these take less time than starting threads for them does.
constexpr std::int64_t kEntriesWorthThreads = 4000;

template <typename Decode>
auto decode_file(storage::ObjectStore& store, const std::string& location, const Decode& decode) {
  const std::string bytes = store.get(location);
  try {
    return decode(bytes);
  } catch (const Error& error) {
    throw error.message().contains(location) ? error : error.in(location);
  }
}

// Besides on its bytes, a manifest's entries depend on what they inherit and on the types of their partitions.
std::string decoding_key(const ManifestFile& manifest, const iceberg::TableMetadata& table) {
  std::string key = manifest.path;
  for (const std::int64_t inherited : {manifest.length, std::int64_t{manifest.spec_id}, manifest.sequence_number,
                                       manifest.added_snapshot_id, manifest.first_row_id.value_or(-1)}) {
    key.append(" ").append(std::to_string(inherited));
  }
  for (const iceberg::Type& type : table.partition_types(table.spec(manifest.spec_id))) {
    key.append(" ").append(iceberg::to_string(type));
  }
  return key;
}

std::vector<EntryPtr> entries_of(std::vector<ScanTask> tasks) {
  std::vector<EntryPtr> entries;
  for (ScanTask& task : tasks) entries.push_back(std::move(task.data));
  return entries;
}

Match any_entry(const iceberg::ManifestEntry& /*entry*/) { return Match::Some; }

}  // namespace

bool may_hold_live_files(const ManifestFile& manifest) {
  return manifest.added_files_count != 0 || manifest.existing_files_count != 0;
}

SnapshotFiles::SnapshotFiles(Lake& lake, const catalog::Table& table)
    : SnapshotFiles(lake, table, table.metadata->current_snapshot()) {}

SnapshotFiles::SnapshotFiles(Lake& lake, catalog::Table table, const iceberg::Snapshot* snapshot, FileSource source)
    : lake_(&lake), table_(std::move(table)), snapshot_(snapshot), source_(std::move(source)) {}

std::optional<std::int64_t> SnapshotFiles::snapshot_id() const {
  return snapshot_ != nullptr ? std::optional(snapshot_->snapshot_id) : std::nullopt;
}

std::shared_ptr<const ManifestList> SnapshotFiles::manifests() const {
  if (snapshot_ == nullptr) return std::make_shared<const ManifestList>();
  std::string key = source_.name + snapshot_->manifest_list + " " + std::to_string(snapshot_->snapshot_id);
  for (const std::string& path : snapshot_->manifests) key.append(" ").append(path);
  return lake_->manifest_cache().list(key, [this] { return read_list(); });
}

ManifestList SnapshotFiles::read_list() const {
  ManifestList list;
  if (!snapshot_->manifest_list.empty()) {
    list = decode_file(store(), snapshot_->manifest_list,
                       [&](std::string_view bytes) { return iceberg::read_manifest_list(bytes, *snapshot_); });
  } else {
    for (const std::string& path : snapshot_->manifests) {
      list.push_back(decode_file(
          store(), path, [&](std::string_view bytes) { return iceberg::describe_manifest(bytes, path, *snapshot_); }));
    }
  }
  // v1 has no sequence numbers to sort by, and its writers put the newest manifest first.
  if (snapshot_->sequence_number == 0) std::ranges::reverse(list);
  std::ranges::stable_sort(list, {}, &ManifestFile::min_sequence_number);
  return list;
}

std::shared_ptr<const Manifest> SnapshotFiles::read(const ManifestFile& manifest) const { return read(manifest, {}); }

std::shared_ptr<const Manifest> SnapshotFiles::read(const ManifestFile& manifest,
                                                    std::span<const ManifestFile* const> next) const {
  return lake_->manifest_cache().manifest(source_.name + decoding_key(manifest, metadata()), [&] {
    for (const ManifestFile* coming : next | std::views::take(kManifestsAhead)) store().prefetch(coming->path);
    return decode_file(store(), manifest.path,
                       [&](std::string_view bytes) { return iceberg::read_manifest(bytes, manifest, metadata()); });
  });
}

std::vector<ScanTask> SnapshotFiles::select(ManifestContent content, const ManifestFilter& wanted,
                                            const EntryFilter& match) const {
  const auto list = manifests();
  std::vector<const ManifestFile*> chosen;
  std::int64_t listed_entries = 0;
  for (const ManifestFile& manifest : *list) {
    if (manifest.content != content || !may_hold_live_files(manifest) || !wanted(manifest)) continue;
    chosen.push_back(&manifest);
    for (const auto& count : {manifest.added_files_count, manifest.existing_files_count}) {
      listed_entries += std::clamp<std::int64_t>(count.value_or(0), 0, kEntriesWorthThreads);
    }
  }

  std::vector<std::vector<ScanTask>> found(chosen.size());
  const auto search = [&](std::size_t index) {
    const auto entries = read(*chosen[index], std::span(chosen).subspan(index + 1));
    for (const iceberg::ManifestEntry& entry : *entries) {
      const Match matched = entry.is_live() ? match(entry) : Match::None;
      if (matched == Match::None) continue;
      found[index].push_back({.data = EntryPtr(entries, &entry), .matches_all = matched == Match::All});
    }
  };
  if (listed_entries >= kEntriesWorthThreads) {
    parallel_for(chosen.size(), search);
  } else {
    for (std::size_t index = 0; index < chosen.size(); ++index) search(index);
  }

  std::vector<ScanTask> tasks;
  for (auto& part : found) std::ranges::move(part, std::back_inserter(tasks));
  return tasks;
}

std::vector<EntryPtr> SnapshotFiles::live(ManifestContent content) const {
  return entries_of(select(content, [](const ManifestFile&) { return true; }, any_entry));
}

DeleteIndex SnapshotFiles::index_deletes(const ManifestFilter& wanted) const {
  // Equality deletes under an unpartitioned spec reach into every partition.
  const auto wanted_or_global = [&](const ManifestFile& manifest) {
    return metadata().spec(manifest.spec_id).is_unpartitioned() || wanted(manifest);
  };
  return {metadata(), entries_of(select(ManifestContent::Deletes, wanted_or_global, any_entry))};
}

std::vector<ScanTask> SnapshotFiles::plan(const iceberg::Predicate& filter) const {
  const iceberg::Pruner pruner(metadata(), filter);
  const auto might_match = [&](const ManifestFile& manifest) { return pruner.might_match(manifest); };
  auto tasks = select(ManifestContent::Data, might_match,
                      [&](const iceberg::ManifestEntry& entry) { return pruner.match(entry); });
  if (tasks.empty()) return tasks;

  const DeleteIndex index = index_deletes(might_match);
  for (ScanTask& task : tasks) task.deletes = index.deletes_for(*task.data);
  const auto age = [](const ScanTask& task) { return task.data->sequence_number; };
  if (!std::ranges::is_sorted(tasks, {}, age)) std::ranges::stable_sort(tasks, {}, age);
  return tasks;
}

std::vector<ScanTask> SnapshotFiles::find(const std::vector<EntryPtr>& files) const {
  if (files.empty()) return {};
  PartitionSet partitions;
  std::unordered_set<std::string_view> paths;
  for (const EntryPtr& entry : files) {
    partitions.add(entry->file);
    paths.insert(entry->file.path);
  }
  const auto overlaps = [&](const ManifestFile& manifest) { return partitions.overlaps(manifest, metadata()); };
  const DeleteIndex index = index_deletes(overlaps);
  auto tasks = select(ManifestContent::Data, overlaps, [&](const iceberg::ManifestEntry& entry) {
    return paths.contains(entry.file.path) ? Match::Some : Match::None;
  });
  for (ScanTask& task : tasks) task.deletes = index.deletes_for(*task.data);
  return tasks;
}

}  // namespace frazil::table
