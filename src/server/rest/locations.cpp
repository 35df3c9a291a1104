#include "server/rest/locations.h"

#include <span>

#include "base/overloaded.h"
#include "base/text.h"
#include "base/utf8.h"
#include "iceberg/properties.h"
#include "table/access/table_paths.h"
#include "table/foreign/foreign_commit.h"

namespace frazil::server::rest {
namespace {

void check_absolute(const std::string& location) {
  check_utf8(location);
  const std::size_t slash = location.find('/');
  if (slash == 0 || (slash != std::string::npos && location[slash - 1] == ':')) return;
  throw Error(ErrorKind::InvalidArgument, "location " + quote_literal(location) + " is not absolute");
}

void check_absolute(const iceberg::Properties& properties) {
  for (const char* key : iceberg::kAllPathProperties) {
    if (const auto path = properties.find(key); path != properties.end()) check_absolute(path->second);
  }
}

void check_absolute(std::span<const iceberg::Update> updates) {
  const Overloaded check{
      [](const iceberg::SetLocation& update) { check_absolute(update.location); },
      [](const iceberg::SetProperties& update) { check_absolute(update.updates); },
      [](const iceberg::AddSnapshot& update) {
        if (!update.snapshot.manifest_list.empty()) check_absolute(update.snapshot.manifest_list);
        for (const std::string& manifest : update.snapshot.manifests) check_absolute(manifest);
      },
      [](const iceberg::SetStatistics& update) { check_absolute(update.file.path); },
      [](const iceberg::SetPartitionStatistics& update) { check_absolute(update.file.path); },
      [](const auto&) {},
  };
  for (const iceberg::Update& update : updates) std::visit(check, update);
}

}  // namespace

void admit_folders(const Call& call, const std::string& location, const iceberg::Properties& properties) {
  if (!location.empty()) check_absolute(location);
  check_absolute(properties);
  check_table_folders(call.policy, {}, location, properties);
}

void admit_metadata_file(const Call& call, const std::string& file, const catalog::TableName& replaced) {
  check_absolute(file);
  table::PathGuard(call.policy, replaced).check(table::PathUse::Table, file);
}

void admit_commit(const Call& call, const catalog::TableCommit& commit, const catalog::Table* base) {
  check_absolute(commit.updates);
  check_foreign_folders(call.policy, base, commit.updates);
  if (base == nullptr)
    return check_foreign_files(call.policy, base, preview_foreign(call.lake, commit), commit.updates);
  // A commit that has lost a race is to hear that, and not that its updates no longer fit.
  for (const iceberg::Requirement& requirement : commit.requirements) iceberg::check(requirement, base->metadata.get());
  const auto next = iceberg::apply_updates(base->metadata.get(), {}, commit.updates, call.lake.clock().now_ms());
  check_foreign_files(call.policy, base, next, commit.updates);
}

}  // namespace frazil::server::rest
