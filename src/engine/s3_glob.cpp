#include "engine/s3_glob.h"

#include <fnmatch.h>

#include <algorithm>
#include <format>
#include <ranges>

#include "base/error.h"
#include "storage/location.h"

namespace frazil::engine {
namespace {

using PathNames = std::span<const std::string>;

std::vector<std::string> names_in(std::string_view path) {
  std::vector<std::string> names;
  for (const auto name : std::views::split(path, '/')) names.emplace_back(std::string_view(name));
  return names;
}

bool path_matches(PathNames names, PathNames pattern) {
  if (names.empty() || pattern.empty()) return names.empty() && pattern.empty();
  if (pattern.front() == "**") {
    return pattern.size() == 1 || path_matches(names, pattern.subspan(1)) || path_matches(names.subspan(1), pattern);
  }
  return ::fnmatch(pattern[0].c_str(), names[0].c_str(), FNM_NOESCAPE) == 0 &&
         path_matches(names.subspan(1), pattern.subspan(1));
}

}  // namespace

bool object_exists(storage::ObjectStore& store, const std::string& location) {
  if (location.ends_with('/') || storage::parse_s3_location(location).key.empty()) return false;
  return store.exists(location);
}

std::vector<std::string> glob_objects(storage::ObjectStore& store, const std::string& pattern) {
  storage::parse_s3_location(pattern);  // a bucket's name cannot be a pattern
  std::vector<std::string> found;
  if (const std::size_t wildcard = pattern.find_first_of("*?["); wildcard != std::string::npos) {
    const std::string folder = pattern.substr(0, pattern.rfind('/', wildcard) + 1);
    const std::string_view below = std::string_view(pattern).substr(folder.size());
    const std::vector<std::string> wanted = names_in(below);
    if (std::ranges::count(wanted, "**") > 1) {
      throw Error(ErrorKind::InvalidArgument, std::format("the pattern '{}' has ** more than once", pattern));
    }
    store.list_named(folder, below.substr(0, wildcard - folder.size()), [&](const storage::ObjectInfo& object) {
      if (path_matches(names_in(std::string_view(object.location).substr(folder.size())), wanted)) {
        found.push_back(object.location);
      }
      return true;
    });
  }
  if (found.empty() && object_exists(store, pattern)) return {pattern};
  std::ranges::sort(found);
  return found;
}

}  // namespace frazil::engine
