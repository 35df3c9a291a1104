#include "engine/copy/file_search.h"

#include "base/error.h"
#include "engine/copy/manifest.h"

namespace frazil::engine {
namespace {

std::vector<std::string> glob_matches(duckdb::FileSystem& files, const std::string& pattern) {
  std::vector<std::string> paths;
  for (const duckdb::OpenFileInfo& file : files.GlobFiles(pattern, duckdb::FileGlobOptions::ALLOW_EMPTY)) {
    if (!file.path.ends_with('/')) paths.push_back(file.path);  // consoles make an empty object for a folder
  }
  std::ranges::sort(paths);
  return paths;
}

std::string glob_literal(std::string_view text) {
  std::string pattern;
  for (const char c : text) pattern += std::string_view("*?[").contains(c) ? std::string{'[', c, ']'} : std::string{c};
  return pattern;
}

std::vector<std::string> prefix_matches(duckdb::FileSystem& files, const std::string& prefix, bool takes_all) {
  std::vector<std::string> paths = files_with_prefix(files, prefix);
  if (!takes_all) {
    const std::size_t name_start = prefix.size() - (prefix.rfind('/') + 1);
    std::erase_if(paths, [&](const std::string& path) {
      return !is_unloaded_name(path.substr(path.rfind('/') + 1 + name_start));
    });
  }
  // On a disk, only the folders of PARTITION BY.
  const std::string folders = takes_all ? "*/**" : prefix.ends_with('/') ? "*=*/**" : "/*=*/**";
  for (std::string& path : glob_matches(files, glob_literal(prefix) + folders)) {
    if (takes_all || is_unloaded_name(path.substr(path.rfind('/') + 1))) paths.push_back(std::move(path));
  }
  // Spark marks a finished export with the last.
  std::erase_if(paths, [&](const std::string& path) {
    return path.ends_with(prefix + kManifestName) || path.ends_with(prefix + "/" + kManifestName) ||
           path.ends_with("/_SUCCESS");
  });
  return paths;
}

}  // namespace

std::vector<std::string> files_with_prefix(duckdb::FileSystem& files, const std::string& prefix) {
  return glob_matches(files, glob_literal(prefix) + "*");
}

bool is_unloaded_name(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
  const std::string_view rest = name.substr(digits);
  return digits == 4 ? rest.starts_with("_part_") : digits == 3 && (rest.empty() || rest.starts_with('.'));
}

FoundFiles find_files(duckdb::FileSystem& files, const std::string& path, const CopyOptions& options) {
  if (options.manifest) return {manifest_entries(files, path)};
  // To Redshift every path is a prefix. On a disk, a slip of the hand must not load the neighbours of a file.
  const bool is_prefix = path.starts_with("s3") && path.contains("://");
  // A file's own name may hold characters that are special in a glob.
  if (!(is_prefix && options.as_in_redshift) && files.FileExists(path)) return {{path}};
  const bool is_glob = duckdb::FileSystem::HasGlob(path);
  FoundFiles found{is_glob ? glob_matches(files, path) : prefix_matches(files, path, is_prefix), !is_glob};
  if (found.paths.empty()) {
    throw Error(
        ErrorKind::FileNotFound, std::format("no file matches '{}'", path),
        !is_prefix && files.DirectoryExists(path) ? "To load a folder's files, end the path in /* or /*.csv." : "");
  }
  return found;
}

}  // namespace frazil::engine
