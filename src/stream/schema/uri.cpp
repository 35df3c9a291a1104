#include "stream/schema/uri.h"

#include <filesystem>

#include "storage/http_client.h"

namespace frazil::stream {
namespace {

// With its colon; 0 if there is none.
std::size_t scheme_size(std::string_view uri) {
  const std::size_t stop = uri.find_first_of(":/?");
  return stop != std::string_view::npos && uri[stop] == ':' ? stop + 1 : 0;
}

// The scheme and the host.
std::string_view origin_of(std::string_view uri) {
  const std::size_t scheme = scheme_size(uri);
  return uri.substr(0, uri.substr(scheme).starts_with("//") ? uri.find('/', scheme + 2) : scheme);
}

std::filesystem::path folder_of(std::string_view uri) {
  const std::string_view origin = origin_of(uri);
  const std::string_view path = uri.substr(origin.size());
  if (path.empty() && origin.contains("//")) return "/";
  return std::filesystem::path(path.substr(0, path.find('?'))).parent_path();
}

}  // namespace

std::string resolve_uri(std::string_view base, std::string_view reference) {
  if (reference.empty()) return std::string(base);
  if (scheme_size(reference) > 0) return std::string(reference);
  if (reference.starts_with("//")) return std::string(base.substr(0, scheme_size(base))).append(reference);
  return std::string(origin_of(base)) + (folder_of(base) / reference).lexically_normal().string();
}

std::optional<std::string> path_from(std::string_view base, std::string_view target) {
  const std::string_view origin = origin_of(target);
  if (origin != origin_of(base)) return std::nullopt;
  const auto path = std::filesystem::path(target.substr(origin.size())).lexically_relative(folder_of(base));
  std::string decoded = storage::percent_decoded(path.string());
  if (decoded.empty() || decoded.starts_with('/')) return std::nullopt;
  return decoded;
}

}  // namespace frazil::stream
