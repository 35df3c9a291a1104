#include "maintenance/garbage.h"

#include <algorithm>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "storage/location.h"
#include "stream/delivery/progress.h"
#include "stream/source/files/ledger.h"
#include "table/commit/commit_queue.h"
#include "table/commit/removal_fence.h"
#include "table/file_names.h"

namespace frazil::maintenance {
namespace {

using storage::ObjectInfo;

// Some stores tell a file's time in whole seconds.
constexpr std::int64_t kFileTimeMarginMs = 2000;

bool lies_in(const std::string& folder, const std::string& uri) { return uri.starts_with(folder + "/"); }

// Only these are swept for files that nothing names. Anything else in the location is somebody's own.
std::vector<std::string> written_folders(const iceberg::TableMetadata& table, const std::string& root) {
  std::vector folders{root + "/data", root + "/metadata"};
  for (const char* key : iceberg::kWritePathProperties) {
    if (const auto path = table.property(key)) folders.push_back(storage::absolute_uri(*path));
  }
  std::erase_if(folders, [&](const std::string& folder) { return !lies_in(root, folder); });
  return folders;
}

std::optional<std::uint64_t> metadata_version(std::string_view location) {
  const std::string_view name = table::file_name(location);
  if (!name.ends_with(".metadata.json")) return std::nullopt;
  return parse_number<std::uint64_t>(name.substr(0, name.find('-')));
}

// A file that is needed but was not listed is new, lies elsewhere, is lost, or is spelled in a way that only the store
// can match to its listed name. In case of the last, nothing of the same name is removed.
std::set<std::string_view> names_of_unlisted(storage::ObjectStore& store, const FileCensus& census,
                                             const Listing& listing) {
  std::set<std::string_view> names;
  for (const std::string& uri : census.needed) {
    if (listing.files.contains(uri)) continue;
    names.insert(table::file_name(uri));
    if (lies_in(listing.folder, uri) && !census.dispensable.contains(uri) && !store.exists(uri)) {
      throw Error(ErrorKind::FileNotFound, "file " + quote_name(uri) + " does not exist");
    }
  }
  return names;
}

std::int64_t earliest_open_write(table::Lake& lake, const iceberg::TableMetadata& table) {
  std::int64_t since_ms = table::TableUse::kNotWriting;
  for (const auto& use : lake.commit_queue().open_changes().uses_of(table.table_uuid)) {
    since_ms = std::min(since_ms, use->writing_since_ms.load());
  }
  return since_ms;
}

std::vector<ObjectInfo> superseded_ledger_pages(table::Lake& lake, const iceberg::TableMetadata& table) {
  const auto position = stream::read_progress(table.properties).position(std::string(stream::kFilesShard));
  if (!position || position == stream::kShardEnded) return {};
  return stream::Ledger(*position, {lake.store(), lake.clock(), table.location}).superseded_pages();
}

}  // namespace

RemovalPolicy removal_policy(const Retention& retention) {
  return {.grace_ms = retention.grace_ms(), .age_ms = retention.unreferenced_file_age_ms};
}

std::int64_t Garbage::bytes() const {
  std::int64_t bytes = 0;
  for (const ObjectInfo& file : used) bytes += file.size;
  for (const ObjectInfo& file : never_used) bytes += file.size;
  return bytes;
}

Listing list_table_folder(storage::ObjectStore& store, const iceberg::TableMetadata& table,
                          const table::CancelCheck& check_cancelled) {
  Listing listing{.folder = storage::absolute_uri(table.location)};
  store.list(listing.folder, [&](const ObjectInfo& file) {
    check_cancelled();
    if (storage::absolute_uri(file.location) == file.location) listing.files.emplace(file.location, file);
    return true;
  });
  return listing;
}

Garbage find_garbage(table::Lake& lake, const catalog::Table& table, const Listing& listing,
                     const std::vector<table::CleanupNote>& notes, const RemovalPolicy& policy,
                     const table::CancelCheck& check_cancelled) {
  const FileCensus census = take_census(lake, table, notes, policy.grace_ms, policy.spare_open_work, check_cancelled);
  const std::set<std::string_view> doubtful = names_of_unlisted(lake.store(), census, listing);
  const std::vector<std::string> swept = written_folders(*table.metadata, listing.folder);
  const auto version = metadata_version(table.metadata_location);
  const std::int64_t now_ms = lake.clock().now_ms();
  const std::int64_t open_since_ms = earliest_open_write(lake, *table.metadata) - kFileTimeMarginMs;
  const bool is_fenceable = table::can_fence(lake, table);

  Garbage garbage{.spent_notes = census.spent_notes};
  const auto add_if = [&](bool is_due, const ObjectInfo& file, std::vector<ObjectInfo>& files) {
    if (is_due) files.push_back(file);
    garbage.waiting += is_due ? 0 : 1;
  };
  for (const auto& [uri, file] : listing.files) {
    const std::string_view name = table::file_name(uri);
    if (census.needed.contains(uri) || doubtful.contains(name) || name == "version-hint.text") continue;
    if (census.in_grace.contains(uri) || census.expired.contains(uri)) {
      add_if(census.expired.contains(uri), file, garbage.used);
    } else if (std::ranges::none_of(swept, [&](const std::string& folder) { return lies_in(folder, uri); })) {
      continue;
    } else if (const auto own = metadata_version(uri); own && own < version) {
      add_if(has_reached(policy.grace_ms, file.modified_ms, now_ms), file, garbage.used);
    } else {
      const bool may_be_open = !is_fenceable || (policy.spare_open_work && file.modified_ms >= open_since_ms);
      add_if(!may_be_open && has_reached(policy.age_ms, file.modified_ms, now_ms), file, garbage.never_used);
    }
  }
  for (const ObjectInfo& page : superseded_ledger_pages(lake, *table.metadata)) {
    add_if(has_reached(policy.grace_ms, page.modified_ms, now_ms), page, garbage.used);
  }
  for (const std::string& uri : census.expired) {
    if (!lies_in(listing.folder, uri)) garbage.outside.push_back(uri);
  }
  return garbage;
}

}  // namespace frazil::maintenance
