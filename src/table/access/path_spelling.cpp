#include "table/access/path_spelling.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "storage/location.h"

namespace frazil::table {

std::optional<std::string> resolved(std::string_view path) {
  if (path.contains('\0')) return std::nullopt;
  if (storage::is_s3(path)) {
    const auto [bucket, key] = storage::parse_s3_location(path);
    if (key.starts_with('/') || has_odd_segment(key)) return std::nullopt;
    return std::string(storage::without_slash(std::format("s3://{}/{}", to_lower(bucket), key)));
  }
  const bool names_host = path.starts_with("file://") && !path.starts_with("file:///");
  if (!path.starts_with('/') && (!path.starts_with("file:/") || names_host)) return std::nullopt;
  std::string uri = storage::absolute_uri(path);
  std::error_code absent;
  const bool is_broken_link = std::filesystem::is_symlink(storage::local_path(uri), absent);
  return is_broken_link ? std::nullopt : std::optional(std::move(uri));
}

std::string spelled(std::string_view folder) { return resolved(folder).value_or(std::string(folder)); }

bool lies_in(std::string_view uri, std::string_view folder) {
  return uri.starts_with(folder) && (uri.size() == folder.size() || uri[folder.size()] == '/');
}

bool has_odd_segment(std::string_view names) {
  return std::ranges::any_of(std::views::split(storage::without_slash(names), '/'), [](const auto& segment) {
    const std::string_view name(segment);
    return name.empty() || name == "." || name == "..";
  });
}

}  // namespace frazil::table
