#include "catalog/metadata_files.h"

#include <format>
#include <set>

#include "base/error.h"
#include "base/number_text.h"
#include "base/random.h"
#include "base/text.h"
#include "iceberg/metadata_json.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

constexpr std::size_t kMaxKeptSize = std::size_t{32} << 20;

// One more than the number that the file's name starts with, as other engines count.
std::int64_t next_version(std::string_view location) {
  const std::string_view name = location.substr(location.rfind('/') + 1);
  const auto version = parse_number<std::uint32_t>(name.substr(0, name.find('-')));
  return version ? *version + std::int64_t{1} : 0;
}

bool is_on(const iceberg::TableMetadata& table, std::string_view property, std::string_view otherwise) {
  return equals_ignoring_case(table.property(property).value_or(otherwise), "true");
}

}  // namespace

std::string new_metadata_file(std::string_view location, const iceberg::Properties& properties, std::int64_t version) {
  const auto chosen = iceberg::find_property(properties, iceberg::kMetadataPathProperty);
  return std::format("{}{}/{:05}-{}.metadata.json", storage::without_slash(chosen.value_or(location)),
                     chosen ? "" : "/metadata", version, random_uuid());
}

MetadataFiles::Metadata MetadataFiles::read(const std::string& location) {
  if (auto metadata = recall(location)) return metadata;
  const std::string bytes = store_.get(location);
  try {
    auto metadata = std::make_shared<const iceberg::TableMetadata>(iceberg::parse_metadata(bytes));
    remember({location, metadata, bytes.size()});
    return metadata;
  } catch (const Error& error) {
    throw error.in(std::format("metadata file \"{}\"", location));
  }
}

std::string MetadataFiles::write(const Metadata& metadata, const std::string& base_location) {
  std::string location = new_metadata_file(metadata->location, metadata->properties, next_version(base_location));
  const std::string bytes = iceberg::to_json_text(*metadata);
  store_.put(location, bytes);
  remember({location, metadata, bytes.size()});
  return location;
}

void MetadataFiles::forget(const std::string& location) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_location_.find(location); found != by_location_.end()) erase(found->second);
}

void MetadataFiles::discard(const std::string& location) {
  forget(location);
  try {
    store_.remove(location);
  } catch (const Error&) {
    return;
  }
}

void MetadataFiles::retire(const Table& base, const iceberg::TableMetadata& committed) {
  forget(base.metadata_location);
  // With gc off, another catalog may still point at one of the old files.
  if (!is_on(committed, "write.metadata.delete-after-commit.enabled", "false")) return;
  if (!is_on(committed, iceberg::kGcEnabledProperty, "true")) return;

  std::set<std::string_view> logged;
  for (const auto& entry : committed.metadata_log) logged.insert(entry.metadata_file);
  for (const auto& entry : base.metadata->metadata_log) {
    if (!logged.contains(entry.metadata_file)) discard(entry.metadata_file);
  }
}

MetadataFiles::Metadata MetadataFiles::recall(const std::string& location) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_location_.find(location);
  if (found == by_location_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, found->second);
  return found->second->metadata;
}

void MetadataFiles::remember(Parsed parsed) {
  const std::scoped_lock lock(mutex_);
  if (by_location_.contains(parsed.location)) return;
  kept_size_ += parsed.file_size;
  kept_.push_front(std::move(parsed));
  by_location_.emplace(kept_.front().location, kept_.begin());
  while (kept_size_ > kMaxKeptSize && kept_.size() > 1) erase(std::prev(kept_.end()));
}

void MetadataFiles::erase(std::list<Parsed>::iterator parsed) {
  kept_size_ -= parsed->file_size;
  by_location_.erase(parsed->location);
  kept_.erase(parsed);
}

}  // namespace frazil::catalog
