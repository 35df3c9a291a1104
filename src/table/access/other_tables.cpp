#include "table/access/other_tables.h"

#include <algorithm>
#include <ranges>

#include "base/parallel.h"
#include "base/text.h"
#include "table/access/path_spelling.h"
#include "table/placement.h"

namespace frazil::table {
namespace {

constexpr std::int64_t kSurveyLifeMs = 10 * 60 * 1000;
// Each commit adds a metadata file and only a few others, so a table shows one soon.
constexpr int kMaxFilesLookedAt = 1000;

// A catalog may list more than it lets the server see, and a schema may be dropped at any time.
template <typename Fetch>
auto unless_closed(const Fetch& fetch) -> decltype(fetch()) {
  try {
    return fetch();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::PermissionDenied && error.kind() != ErrorKind::UndefinedSchema) throw;
    return {};
  }
}

std::vector<TableFolder> folders_in(Lake& lake, catalog::Catalog& catalog) {
  std::vector<catalog::TableName> names;
  for (const std::string& schema : catalog.list_schemas()) {
    names.append_range(unless_closed([&] { return catalog.list_tables(schema); }));
  }
  std::vector<std::vector<TableFolder>> folders(names.size());
  parallel_for(names.size(), [&](std::size_t index) {
    for (const std::string& folder : unless_closed([&] { return folders_of(lake, names[index]); })) {
      folders[index].push_back({spelled(folder), names[index]});
    }
  });
  return folders | std::views::join | std::ranges::to<std::vector>();
}

bool is_still_so(Lake& lake, const TableFolder& folder) {
  return std::ranges::contains(folders_of(lake, folder.table), folder.uri, spelled);
}

}  // namespace

OtherTables::OtherTables(Lake& lake) : lake_(lake), databases_(lake.catalog().databases()) {
  const catalog::Catalogs& catalogs = lake.catalog();
  std::erase_if(databases_,
                [&](const std::string& name) { return &catalogs.in(name) == &catalogs.in(catalog::kMainDatabase); });
}

std::optional<catalog::TableName> OtherTables::find(const FolderTest& test, const std::vector<std::string>& suspects,
                                                    bool only_reads) {
  const std::scoped_lock lock(mutex_);
  const TableFolder* found = known(test);
  if (found != nullptr && is_still_so(lake_, *found)) return found->table;

  if (!only_reads) {
    for (const std::string& folder : suspects) ownerless_.erase(folder);
  }
  const bool is_in_doubt = std::ranges::any_of(suspects, [&](const auto& uri) { return !ownerless_.contains(uri); });
  if (found != nullptr || is_in_doubt || !surveyed_ms_ || lake_.clock().now_ms() - *surveyed_ms_ > kSurveyLifeMs) {
    survey();
    if (const TableFolder* fresh = known(test)) return fresh->table;
  }
  if (is_in_doubt && failure_) {
    throw failure_->in("cannot tell whose table lies in " + quote_literal(suspects.front()));
  }
  if (only_reads) ownerless_.insert(suspects.begin(), suspects.end());
  return std::nullopt;
}

// One catalog that is down must not stop every import and export.
void OtherTables::survey() {
  failure_.reset();
  for (const std::string& database : databases_) {
    try {
      folders_[database] = folders_in(lake_, lake_.catalog().in(database));
    } catch (const Error& error) {
      failure_ = error;
    }
  }
  surveyed_ms_ = lake_.clock().now_ms();
}

const TableFolder* OtherTables::known(const FolderTest& test) const {
  for (const auto& [database, folders] : folders_) {
    if (const auto found = std::ranges::find_if(folders, test); found != folders.end()) return &*found;
  }
  return nullptr;
}

bool looks_like_table(storage::ObjectStore& store, const std::string& folder) {
  bool found = false;
  int seen = 0;
  try {
    store.list(folder + "/metadata", [&](const storage::ObjectInfo& file) {
      found = file.location.contains(".metadata.json");
      return !found && ++seen < kMaxFilesLookedAt;
    });
  } catch (const Error&) {
    return false;  // it may be a file, or lie above all that the server may list
  }
  return found;
}

}  // namespace frazil::table
