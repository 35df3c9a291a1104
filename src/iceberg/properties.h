#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace frazil::iceberg {

// The string maps of the format: a table's or a view's properties, a snapshot's summary, a file's header.
using Properties = std::map<std::string, std::string, std::less<>>;

inline std::optional<std::string_view> find_property(const Properties& properties, std::string_view key) {
  const auto found = properties.find(key);
  if (found == properties.end()) return std::nullopt;
  return found->second;
}

inline constexpr const char* kGcEnabledProperty = "gc.enabled";
inline constexpr const char* kDataPathProperty = "write.data.path";
inline constexpr const char* kMetadataPathProperty = "write.metadata.path";

// Those that move the files which Frazil writes out of the table's location.
inline constexpr std::array kWritePathProperties = {kDataPathProperty, kMetadataPathProperty};
// Those that move any engine's. The last two are older names of the first, which only other engines go by.
inline constexpr std::array kAllPathProperties = {kDataPathProperty, kMetadataPathProperty, "write.object-storage.path",
                                                  "write.folder-storage.path"};

}  // namespace frazil::iceberg
