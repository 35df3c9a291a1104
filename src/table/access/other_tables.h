#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "table/access/policy.h"

namespace frazil::table {

// Where the tables of the catalogs other than the main one lie. Safe on any thread.
//
// No catalog can be asked whose a folder is, and loading all its tables is too slow for every statement. So a survey of
// them is kept for some minutes. A table that is younger than the survey gives itself away in the storage, by the
// metadata files in its folder, and that brings the next survey forward.
class OtherTables {
 public:
  using FolderTest = std::function<bool(const TableFolder&)>;

  explicit OtherTables(Lake& lake);

  bool has_catalogs() const { return !databases_.empty(); }

  // A table with a folder that passes the test. `suspects` are folders that hold some Iceberg table's metadata. One
  // that turns out to be no catalog's is asked about again, unless it is only to be read. Throws if one may be that of
  // a catalog that does not answer.
  std::optional<catalog::TableName> find(const FolderTest& test, const std::vector<std::string>& suspects,
                                         bool only_reads);

 private:
  void survey();
  const TableFolder* known(const FolderTest& test) const;

  Lake& lake_;
  std::vector<std::string> databases_;
  std::mutex mutex_;  // guards all below
  std::optional<std::int64_t> surveyed_ms_;
  std::map<std::string, std::vector<TableFolder>> folders_;  // by database, as it last answered
  std::optional<Error> failure_;                             // of the last survey
  std::set<std::string> ownerless_;
};

// Whether the storage has an Iceberg table's metadata files in this folder's `metadata`.
bool looks_like_table(storage::ObjectStore& store, const std::string& folder);

}  // namespace frazil::table
