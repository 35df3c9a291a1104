#include "table/referenced_files.h"

#include <functional>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "iceberg/manifest_avro.h"
#include "iceberg/manifest_list_avro.h"

namespace frazil::table {
namespace {

constexpr std::size_t kFilesAtOnce = 64;

class Collector {
 public:
  Collector(storage::ObjectStore& store, const iceberg::TableMetadata& table, ReferencedFiles& files)
      : store_(store), table_(table), files_(files) {}

  void add_snapshot(const iceberg::Snapshot& snapshot) {
    for (const std::string& path : snapshot.manifests) {
      read_once(path, [&](std::string_view bytes) { add_entries(bytes, describe_manifest(bytes, path, snapshot)); });
    }
    if (snapshot.manifest_list.empty()) return;
    std::vector<iceberg::ManifestFile> manifests;
    read_once(snapshot.manifest_list,
              [&](std::string_view bytes) { manifests = iceberg::read_manifest_list(bytes, snapshot); });
    for (const auto group : manifests | std::views::chunk(kFilesAtOnce)) {
      for (const iceberg::ManifestFile& manifest : group) prefetch(manifest.path);
      for (const iceberg::ManifestFile& manifest : group) {
        read_once(manifest.path, [&](std::string_view bytes) { add_entries(bytes, manifest); });
      }
    }
  }

  void prefetch(const std::string& location) {
    if (!files_.locations.contains(location)) store_.prefetch(location);
  }

 private:
  void add_entries(std::string_view bytes, const iceberg::ManifestFile& manifest) {
    for (iceberg::ManifestEntry& entry : read_manifest(bytes, manifest, table_)) {
      if (entry.is_live()) files_.locations.insert(std::move(entry.file.path));
    }
  }

  void read_once(const std::string& location, const std::function<void(std::string_view)>& read) {
    if (!files_.locations.insert(location).second) return;
    try {
      read(store_.get(location));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::Corrupt) throw error.in("file " + quote_name(location));
      if (error.kind() != ErrorKind::FileNotFound) throw;
      files_.missing.insert(location);
    }
  }

  storage::ObjectStore& store_;
  const iceberg::TableMetadata& table_;
  ReferencedFiles& files_;
};

}  // namespace

ReferencedFiles referenced_files(storage::ObjectStore& store, const catalog::Table& table) {
  const iceberg::TableMetadata& metadata = *table.metadata;
  ReferencedFiles files;
  add_snapshot_files(store, metadata, metadata.snapshots, files);
  files.locations.insert(table.metadata_location);
  for (const auto& entry : metadata.metadata_log) files.locations.insert(entry.metadata_file);
  for (const auto& file : metadata.statistics) files.locations.insert(file.path);
  for (const auto& file : metadata.partition_statistics) files.locations.insert(file.path);
  return files;
}

void add_snapshot_files(storage::ObjectStore& store, const iceberg::TableMetadata& table,
                        std::span<const iceberg::Snapshot> snapshots, ReferencedFiles& files) {
  Collector collector(store, table, files);
  for (const auto group : snapshots | std::views::chunk(kFilesAtOnce)) {
    for (const iceberg::Snapshot& snapshot : group) collector.prefetch(snapshot.manifest_list);
    for (const iceberg::Snapshot& snapshot : group) collector.add_snapshot(snapshot);
  }
}

}  // namespace frazil::table
