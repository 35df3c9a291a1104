#include "table/file_names.h"

#include "base/random.h"
#include "storage/location.h"

namespace frazil::table {
namespace {

std::string new_location(const iceberg::TableMetadata& table, std::string_view property, std::string_view subfolder,
                         std::string_view suffix) {
  const auto chosen = table.property(property);
  std::string location(storage::without_slash(chosen.value_or(table.location)));
  if (!chosen) location += subfolder;
  return location.append("/").append(random_uuid()).append(suffix);
}

}  // namespace

std::string new_data_location(const iceberg::TableMetadata& table, std::string_view suffix) {
  return new_location(table, iceberg::kDataPathProperty, "/data", suffix);
}

std::string new_metadata_location(const iceberg::TableMetadata& table, std::string_view suffix) {
  return new_location(table, iceberg::kMetadataPathProperty, "/metadata", suffix);
}

std::string new_manifest_list_location(const iceberg::TableMetadata& table, std::int64_t snapshot_id) {
  std::string location = new_metadata_location(table, ".avro");
  return location.insert(location.rfind('/') + 1, "snap-" + std::to_string(snapshot_id) + "-1-");
}

std::string_view file_name(std::string_view location) { return location.substr(location.rfind('/') + 1); }

}  // namespace frazil::table
