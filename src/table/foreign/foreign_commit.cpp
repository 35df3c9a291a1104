#include "table/foreign/foreign_commit.h"

#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "catalog/commit_evidence.h"
#include "storage/location.h"
#include "table/commit/commit_queue.h"
#include "table/foreign/foreign_rules.h"
#include "table/history/metadata_names.h"
#include "table/placement.h"

namespace frazil::table {
namespace {

// Each is lost only to a commit from another process that this one's requirements allow.
constexpr int kMaxForeignAttempts = 10;

// A creation may leave the UUID and the location to the catalog.
std::vector<iceberg::Update> completed(Lake& lake, const catalog::TableCommit& creation) {
  std::vector<iceberg::Update> updates = creation.updates;
  if (catalog::first_of<iceberg::AssignUuid>(updates) == nullptr)
    updates.emplace_back(iceberg::AssignUuid{random_uuid()});
  const std::string uuid = catalog::first_of<iceberg::AssignUuid>(updates)->uuid;
  if (uuid.size() != random_uuid().size() || to_lower(uuid).find_first_not_of("0123456789abcdef-") != std::string::npos)
    throw Error(ErrorKind::InvalidArgument, quote_literal(uuid) + " is not a UUID");
  if (catalog::first_of<iceberg::SetLocation>(updates) == nullptr)
    updates.emplace_back(iceberg::SetLocation{default_location(lake, creation.name, uuid)});
  return updates;
}

catalog::TableCommit vetted_creation(Lake& lake, const catalog::TableCommit& creation) {
  check_not_metadata_name(creation.name.table);
  for (const iceberg::Requirement& requirement : creation.requirements) iceberg::check(requirement, nullptr);
  return {.name = creation.name,
          .requirements = creation.requirements,
          .updates = vetted_updates(lake, {.name = creation.name}, completed(lake, creation))};
}

// To the writer's requirements it adds what the rules were checked against.
catalog::TableCommit vetted_change(Lake& lake, const catalog::TableCommit& commit) {
  const catalog::Table base = lake.load(commit.name);
  const iceberg::TableMetadata& table = *base.metadata;
  for (const iceberg::Requirement& requirement : commit.requirements) iceberg::check(requirement, &table);
  const iceberg::Snapshot* current = table.current_snapshot();
  catalog::TableCommit vetted{
      .name = commit.name,
      .requirements = {iceberg::AssertTableUuid{table.table_uuid}, iceberg::AssertFormatVersion{table.format_version},
                       iceberg::AssertCurrentSchemaId{table.current_schema_id},
                       iceberg::AssertLastAssignedPartitionId{table.last_partition_id},
                       iceberg::AssertRefSnapshotId{iceberg::kMainBranch,
                                                    current ? std::optional(current->snapshot_id) : std::nullopt}},
      .updates = vetted_updates(lake, base, commit.updates)};
  vetted.requirements.append_range(commit.requirements);
  return vetted;
}

// Each new location is apart from those that are in use, and these are not yet.
void check_new_locations_apart(std::span<const catalog::TableCommit> commits) {
  std::vector<std::string> folders;
  for (const catalog::TableCommit& commit : commits) {
    std::string folder;
    for (const iceberg::Update& update : commit.updates) {
      if (const auto* move = std::get_if<iceberg::SetLocation>(&update)) folder = move->location;
    }
    if (folder.empty()) continue;
    for (const std::string& other : folders) {
      if (storage::contains(folder, other) || storage::contains(other, folder))
        throw Error(ErrorKind::InvalidDefinition, "two tables would share the location " + quote_literal(folder));
    }
    folders.push_back(folder);
  }
}

}  // namespace

std::vector<catalog::Table> commit_foreign(Lake& lake, std::span<const catalog::TableCommit> commits) {
  lake.catalog().check_writable();
  std::set<std::string> uuids;
  for (const catalog::TableCommit& commit : commits) {
    if (!is_creation(commit)) uuids.insert(lake.load(commit.name).metadata->table_uuid);
  }
  CommitTurn turn(lake.commit_queue());
  turn.take(uuids);

  for (int attempt = 1;; ++attempt) {
    std::vector<catalog::TableCommit> vetted;
    for (const catalog::TableCommit& commit : commits) {
      vetted.push_back(is_creation(commit) ? vetted_creation(lake, commit) : vetted_change(lake, commit));
    }
    check_new_locations_apart(vetted);
    try {
      return lake.catalog().commit(vetted);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::LostRace || attempt == kMaxForeignAttempts) throw;
    }
  }
}

iceberg::TableMetadata preview_foreign(Lake& lake, const catalog::TableCommit& creation) {
  lake.catalog().check_writable();
  return iceberg::apply_updates(nullptr, {}, vetted_creation(lake, creation).updates, lake.clock().now_ms());
}

}  // namespace frazil::table
