#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "table/lake.h"

// What a network client may reach other than tables by name. A refusal is PermissionDenied, names the key of the config
// file that would lift it, and is the same whether or not the file exists.
namespace frazil::table {

class OtherTables;

// The section [access] of the config file.
struct AccessRules {
  std::vector<std::string> imports;    // folders whose files may be read
  std::vector<std::string> exports;    // folders in which files may also be written, replaced and removed
  std::vector<std::string> locations;  // folders in which tables may lie, besides the warehouse
  std::vector<std::string> sources;    // how the addresses of streams' sources and registries may begin
  std::vector<std::string> secret_files;
  bool any_s3 = false;
};

// Safe on any thread. The lake outlives it.
class AccessPolicy {
 public:
  AccessPolicy(Lake& lake, AccessRules rules);

  Lake& lake() const { return lake_; }
  // With each folder and file in its one spelling.
  const AccessRules& rules() const { return rules_; }
  OtherTables& other_tables() const { return *other_tables_; }

  // For a Kafka, Kinesis or registry address.
  void check_source(std::string_view address) const;

 private:
  Lake& lake_;
  AccessRules rules_;
  std::shared_ptr<OtherTables> other_tables_;
};

struct TableFolder {
  std::string uri;
  catalog::TableName table;
};

enum class PathUse : std::uint8_t {
  Read,
  Write,
  ReadInPlace,  // as a file of a table that the catalog does not have
  Table,        // as a folder or file of a table that it has, or is about to
};

// Judges the paths of one statement or request, by where the tables lie when that first matters. Safe on any thread.
class PathGuard {
 public:
  // `self` is the table, if any, whose own files the paths may be.
  explicit PathGuard(const AccessPolicy& policy, catalog::TableName self = {});

  // Links and `..` are followed first.
  void check(PathUse use, std::string_view path) const;
  // For a folder that is used whole, with all that is below it.
  void check_nothing_below(std::string_view folder) const;
  // Whether a glob may be expanded, which says nothing yet of the files that it matches. Returns the folder in which
  // its wildcards begin, if it has any.
  std::optional<std::string> check_pattern(PathUse use, std::string_view pattern) const;

 private:
  void check_allowed(PathUse use, const std::string& uri, std::string_view typed) const;
  // A table of any catalog with a folder that passes the test. `nearby` is where to look for one that is not yet known.
  std::optional<catalog::TableName> find_table(const std::function<bool(const std::string&)>& test,
                                               std::vector<std::string> nearby, PathUse use) const;
  // Of the main catalog.
  const std::vector<TableFolder>& table_folders() const;

  const AccessPolicy& policy_;
  catalog::TableName self_;
  mutable std::mutex mutex_;  // guards all below
  mutable std::optional<std::vector<TableFolder>> table_folders_;
  mutable std::set<std::string> cleared_;  // folders that have been looked at for a new table
};

}  // namespace frazil::table
