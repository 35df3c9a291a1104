#include "table/access/policy.h"

#include <algorithm>
#include <format>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "storage/location.h"
#include "table/access/other_tables.h"
#include "table/access/path_spelling.h"
#include "table/placement.h"

namespace frazil::table {
namespace {

// A URL's credentials and query may be secrets.
std::string without_secrets(std::string_view path) {
  const std::size_t host = path.find("://");
  if (host == std::string_view::npos || path.starts_with("file:")) return std::string(path);
  std::string_view rest = path.substr(0, path.find('?', host)).substr(host + 3);
  if (rest.contains('@')) rest.remove_prefix(rest.rfind('@') + 1);
  return std::string(path.substr(0, host + 3)).append(rest);
}

Error denied(std::string_view path, std::string_view why, std::string hint) {
  return {ErrorKind::PermissionDenied,
          std::format("permission denied for {}: {}", quote_literal(without_secrets(path)), why), std::move(hint)};
}

std::vector<std::string> folders_for(PathUse use, const AccessRules& rules) {
  using enum PathUse;
  std::vector<std::string> folders;
  if (use == Read || use == ReadInPlace) folders.append_range(rules.imports);
  if (use != Table) folders.append_range(rules.exports);
  if (use == Table || use == ReadInPlace) folders.append_range(rules.locations);
  return folders;
}

Error outside(PathUse use, std::string_view path) {
  using enum PathUse;
  const char* key = use == Write         ? "access.export"
                    : use == Table       ? "access.locations"
                    : use == ReadInPlace ? "access.import or access.locations"
                                         : "access.import";
  return denied(
      path, std::format("it is in no folder that {} lists in the server's config file", key),
      "Give an absolute path or s3:// URI in such a folder, and end the folder's own with /. For a file on your own "
      "machine, use psql's \\copy.");
}

// The folders in which a table that holds `uri` might lie: this one and all above it, or only those in which `uri` is
// where a table usually keeps its files. That spares a read of many folders a request for each.
std::vector<std::string> folders_around(const std::string& uri, bool only_usual) {
  const std::string path = uri + '/';
  std::vector<std::string> folders;
  for (auto end = path.find('/', path.find("://") + 3); end != std::string::npos; end = path.find('/', end + 1)) {
    const std::string_view rest = std::string_view(path).substr(end);
    if (!only_usual || rest.starts_with("/data/") || rest.starts_with("/metadata/")) {
      folders.push_back(path.substr(0, end));
    }
  }
  return folders;
}

}  // namespace

AccessPolicy::AccessPolicy(Lake& lake, AccessRules rules)
    : lake_(lake), rules_(std::move(rules)), other_tables_(std::make_shared<OtherTables>(lake)) {
  for (auto* paths : {&rules_.imports, &rules_.exports, &rules_.locations, &rules_.secret_files}) {
    for (std::string& path : *paths) path = spelled(storage::absolute_uri(path));
  }
}

void AccessPolicy::check_source(std::string_view address) const {
  const auto allows = [address](const std::string& start) {
    if (!address.starts_with(start)) return false;
    const std::string_view rest = address.substr(start.size());
    if (rest.empty()) return true;
    return (start.ends_with('/') || start.ends_with(':') || rest.starts_with('/')) &&
           !has_odd_segment(rest.substr(rest.starts_with('/') ? 1 : 0));
  };
  if (std::ranges::any_of(rules_.sources, allows)) return;
  throw denied(address, "access.sources does not list it in the server's config file",
               "List it there, or define the stream with `frazil sql` on the server.");
}

PathGuard::PathGuard(const AccessPolicy& policy, catalog::TableName self) : policy_(policy), self_(std::move(self)) {}

void PathGuard::check(PathUse use, std::string_view path) const {
  const std::optional<std::string> uri = resolved(path);
  // Writing makes the folders that are missing, also those that `..` leaves again.
  if (!uri || (use == PathUse::Write && path.contains("/../"))) throw outside(use, path);
  check_allowed(use, *uri, path);
  const auto owner = find_table([&](const std::string& folder) { return lies_in(*uri, folder); },
                                folders_around(*uri, use != PathUse::Write), use);
  if (!owner) return;
  throw denied(path, "it lies among the files of table " + quote_name(owner->to_string()), "Use the table by name.");
}

void PathGuard::check_nothing_below(std::string_view folder) const {
  const std::string uri = spelled(folder);
  const auto is_below = [&](const std::string& other) { return lies_in(other, uri); };
  const auto overlaps = [&](const std::string& other) { return is_below(other) || lies_in(uri, other); };
  if (is_below(spelled(policy_.lake().location())) || std::ranges::any_of(policy_.rules().secret_files, is_below) ||
      find_table(overlaps, folders_around(uri, false), PathUse::Table)) {
    throw denied(folder, "it holds the files of a table, or the server's own", "Use a folder further down.");
  }
}

// DuckDB takes a backslash in a pattern for a slash.
std::optional<std::string> PathGuard::check_pattern(PathUse use, std::string_view pattern) const {
  const std::size_t wildcard = pattern.find_first_of("*?[");
  if (wildcard == std::string_view::npos) {
    check(use, pattern);
    return std::nullopt;
  }
  const std::size_t fixed = pattern.rfind('/', wildcard) + 1;
  std::optional<std::string> folder = resolved(pattern.substr(0, fixed));
  if (!folder || pattern.contains('\\') || has_odd_segment(pattern.substr(fixed))) throw outside(use, pattern);
  check_allowed(use, *folder, pattern);
  return folder;
}

// A folder around the warehouse does not open it, but one that is listed inside it counts.
void PathGuard::check_allowed(PathUse use, const std::string& uri, std::string_view typed) const {
  const AccessRules& rules = policy_.rules();
  const std::string warehouse = spelled(policy_.lake().location());
  if (uri.starts_with(warehouse + "/catalog.db") || lies_in(uri, "file:///proc") ||
      std::ranges::contains(rules.secret_files, uri)) {
    throw denied(typed, "it is one of the server's own files", "No setting under [access] opens it.");
  }
  const bool in_warehouse = lies_in(uri, warehouse);
  const bool is_listed = std::ranges::any_of(folders_for(use, rules), [&](const std::string& folder) {
    return lies_in(uri, folder) && (!in_warehouse || (folder != warehouse && lies_in(folder, warehouse)));
  });
  if (is_listed || (in_warehouse ? use == PathUse::Table : rules.any_s3 && storage::is_s3(uri))) return;
  if (!in_warehouse) throw outside(use, typed);
  throw denied(typed, "it lies in the warehouse, which access.import and access.export do not open",
               "Use tables by name.");
}

std::optional<catalog::TableName> PathGuard::find_table(const std::function<bool(const std::string&)>& test,
                                                        std::vector<std::string> nearby, PathUse use) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [folder, table] : table_folders()) {
    if (test(folder)) return table;
  }
  OtherTables& others = policy_.other_tables();
  if (!others.has_catalogs()) return std::nullopt;
  std::erase_if(nearby, [&](const std::string& folder) { return cleared_.contains(folder); });
  std::vector<std::string> suspects = nearby;
  std::erase_if(suspects, [&](const std::string& folder) { return !looks_like_table(policy_.lake().store(), folder); });
  auto found = others.find([&](const TableFolder& folder) { return folder.table != self_ && test(folder.uri); },
                           suspects, use == PathUse::Read || use == PathUse::ReadInPlace);
  if (!found) cleared_.insert(nearby.begin(), nearby.end());
  return found;
}

const std::vector<TableFolder>& PathGuard::table_folders() const {
  if (table_folders_) return *table_folders_;
  Lake& lake = policy_.lake();
  std::vector<TableFolder> folders;
  for (const std::string& schema : lake.catalog().list_schemas()) {
    for (const catalog::TableName& name : lake.catalog().list_tables(schema)) {
      if (name == self_) continue;
      for (const std::string& folder : folders_of(lake, name)) folders.push_back({spelled(folder), name});
    }
  }
  return table_folders_.emplace(std::move(folders));
}

}  // namespace frazil::table
