#include "table/access/table_paths.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/overloaded.h"
#include "iceberg/manifest_avro.h"
#include "iceberg/manifest_list_avro.h"
#include "iceberg/metadata_json.h"
#include "iceberg/properties.h"
#include "storage/location.h"
#include "table/access/guarded_store.h"
#include "table/referenced_files.h"

namespace frazil::table {
namespace {

void check_folders(const PathGuard& guard, const std::string& location, const iceberg::Properties& properties) {
  const auto check = [&](const std::string& folder) {
    guard.check(PathUse::Table, folder);
    guard.check_nothing_below(folder);
  };
  if (!location.empty()) check(location);
  for (const char* key : iceberg::kAllPathProperties) {
    if (const auto found = properties.find(key); found != properties.end()) check(found->second);
  }
}

// Judges the files that one commit adds. Those in the table's own folder, nearly always all, cost no look at others.
class NewFiles {
 public:
  NewFiles(const PathGuard& guard, storage::ObjectStore& store, const catalog::Table* base,
           const iceberg::TableMetadata& next)
      : guard_(guard), store_(store), base_(base), next_(next) {}

  void check(const std::string& path) {
    if (is_in_own_folder(path)) return;
    try {
      guard_.check(PathUse::Table, path);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::PermissionDenied || !was_referenced(path)) throw;
    }
  }

  void check(const iceberg::Snapshot& snapshot) {
    const iceberg::Snapshot* parent =
        snapshot.parent_snapshot_id ? next_.find_snapshot(*snapshot.parent_snapshot_id) : nullptr;
    std::set<std::string> inherited;
    if (parent != nullptr && parent->snapshot_id != snapshot.snapshot_id && is_judged(*parent)) {
      inherited = manifest_paths(*parent);
    }
    for (const iceberg::ManifestFile& manifest : manifests_of(snapshot)) {
      if (inherited.contains(manifest.path)) continue;
      read(manifest.path, [&](std::string_view bytes) {
        for (const iceberg::ManifestEntry& entry : read_manifest(bytes, manifest, next_)) check(entry.file.path);
      });
    }
  }

 private:
  bool is_in_own_folder(const std::string& path) const {
    const bool is_plain = !path.contains("/..") && path.starts_with(next_.location);
    return is_plain && storage::contains(next_.location, path);
  }

  // A damaged snapshot must not keep a sound one from following it.
  std::set<std::string> manifest_paths(const iceberg::Snapshot& judged) {
    std::set<std::string> paths;
    try {
      for (const iceberg::ManifestFile& manifest : manifests_of(judged)) paths.insert(manifest.path);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::InvalidArgument) throw;
    }
    return paths;
  }

  bool is_judged(const iceberg::Snapshot& snapshot) const {
    const iceberg::Snapshot* known = base_ == nullptr ? nullptr : base_->metadata->find_snapshot(snapshot.snapshot_id);
    return known != nullptr && known->manifest_list == snapshot.manifest_list && known->manifests == snapshot.manifests;
  }

  // A table that was registered on the server may lie anywhere, and a merged manifest names its files again.
  bool was_referenced(const std::string& path) {
    if (base_ == nullptr) return false;
    if (!referenced_) referenced_ = referenced_files(store_, *base_).locations;
    return referenced_->contains(path);
  }

  // What is missing leads a scan nowhere either. What cannot be decoded yet might, after a later commit.
  void read(const std::string& path, const std::function<void(std::string_view)>& decode) {
    check(path);
    try {
      decode(store_.get(path));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::FileNotFound) return;
      if (error.kind() != ErrorKind::Corrupt) throw;
      throw Error(ErrorKind::InvalidArgument, error.message()).in(path);
    }
  }

  std::vector<iceberg::ManifestFile> manifests_of(const iceberg::Snapshot& snapshot) {
    std::vector<iceberg::ManifestFile> manifests;
    if (!snapshot.manifest_list.empty()) {
      read(snapshot.manifest_list, [&](std::string_view bytes) { manifests = read_manifest_list(bytes, snapshot); });
    }
    for (const std::string& path : snapshot.manifests) {
      read(path, [&](std::string_view bytes) { manifests.push_back(describe_manifest(bytes, path, snapshot)); });
    }
    return manifests;
  }

  const PathGuard& guard_;
  storage::ObjectStore& store_;
  const catalog::Table* base_;
  const iceberg::TableMetadata& next_;
  std::optional<std::set<std::string>> referenced_;
};

}  // namespace

void check_table_folders(const AccessPolicy& policy, const catalog::TableName& self, const std::string& location,
                         const iceberg::Properties& properties) {
  check_folders(PathGuard(policy, self), location, properties);
}

void check_adoption(const AccessPolicy& policy, const std::string& metadata_file, const catalog::TableName& replaced) {
  const auto guard = std::make_shared<const PathGuard>(policy, replaced);
  GuardedStore store(policy.lake().store(), guard, PathUse::Table);
  const std::string bytes = store.get(metadata_file);
  std::shared_ptr<const iceberg::TableMetadata> metadata;
  try {
    metadata = std::make_shared<const iceberg::TableMetadata>(iceberg::parse_metadata(bytes));
  } catch (const Error& error) {
    throw error.in(metadata_file);
  }
  guard->check(PathUse::Table, metadata->location);
  check_folders(*guard, metadata->location, metadata->properties);
  for (const std::string& file : referenced_files(store, {{}, metadata_file, metadata}).locations) {
    guard->check(PathUse::Table, file);
  }
}

void check_foreign_folders(const AccessPolicy& policy, const catalog::Table* base,
                           std::span<const iceberg::Update> updates) {
  const PathGuard guard(policy, base == nullptr ? catalog::TableName{} : base->name);
  for (const iceberg::Update& update : updates) {
    if (const auto* set = std::get_if<iceberg::SetProperties>(&update)) check_folders(guard, "", set->updates);
    const auto* move = std::get_if<iceberg::SetLocation>(&update);
    if (move != nullptr && (base == nullptr || move->location != base->metadata->location)) {
      check_folders(guard, move->location, {});
    }
  }
}

void check_foreign_files(const AccessPolicy& policy, const catalog::Table* base, const iceberg::TableMetadata& next,
                         std::span<const iceberg::Update> updates) {
  const PathGuard guard(policy, base == nullptr ? catalog::TableName{} : base->name);
  NewFiles files(guard, policy.lake().store(), base, next);
  const Overloaded check{
      [&](const iceberg::AddSnapshot& add) { files.check(add.snapshot); },
      [&](const iceberg::SetStatistics& set) { files.check(set.file.path); },
      [&](const iceberg::SetPartitionStatistics& set) { files.check(set.file.path); },
      [](const auto&) {},
  };
  for (const iceberg::Update& update : updates) std::visit(check, update);
}

}  // namespace frazil::table
