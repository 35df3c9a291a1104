#include "catalog/rest/staged_table.h"

#include <format>

#include "base/error.h"
#include "base/overloaded.h"
#include "catalog/commit_evidence.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

// The updates that describe a new table come first in its creation, and there are always these many.
constexpr std::ptrdiff_t kDescribingUpdates = 10;

// All but the ids.
bool has_same_columns(const std::vector<iceberg::Field>& asked, const std::vector<iceberg::Field>& given) {
  return std::ranges::equal(asked, given, [](const iceberg::Field& a, const iceberg::Field& b) {
    return a.name == b.name && a.required == b.required && a.type.id == b.type.id &&
           a.write_default == b.write_default && has_same_columns(a.type.fields, b.type.fields);
  });
}

void check_is_as_asked(const TableCommit& asked, const iceberg::TableMetadata& table) {
  const auto refuse = [&](const std::string& what) {
    throw Error(ErrorKind::Unsupported,
                std::format("the catalog of table \"{}\" does not keep {}", asked.name.to_string(), what));
  };
  const auto* version = first_of<iceberg::UpgradeFormatVersion>(asked.updates);
  if (version != nullptr && version->format_version != table.format_version) {
    refuse(std::format("format version {}", version->format_version));
  }
  const auto* added = first_of<iceberg::AddSchema>(asked.updates);
  if (added != nullptr && !has_same_columns(added->schema.fields, table.schema().fields)) {
    refuse("its columns' types and defaults as they were defined");
  }
}

}  // namespace

TableCommit staged_creation(const TableCommit& asked, const Table& staged) {
  using namespace iceberg;
  const TableMetadata& table = *staged.metadata;
  check_is_as_asked(asked, table);
  const auto order = std::ranges::find(table.sort_orders, table.default_sort_order_id, &SortOrder::order_id);
  Properties properties = table.properties;
  properties.erase("format-version");
  const std::array<Update, kDescribingUpdates> updates{
      AssignUuid{table.table_uuid},
      UpgradeFormatVersion{table.format_version},
      AddSchema{table.schema()},
      SetCurrentSchema{},
      AddPartitionSpec{table.spec()},
      SetDefaultSpec{},
      AddSortOrder{order != table.sort_orders.end() ? *order : SortOrder{}},
      SetDefaultSortOrder{},
      SetLocation{table.location},
      SetProperties{std::move(properties)}};
  return {.name = asked.name, .requirements = {AssertCreate{}}, .updates = {updates.begin(), updates.end()}};
}

TableCommit early_creation(const TableCommit& asked, const Table& created) {
  TableCommit creation = staged_creation(asked, created);
  creation.requirements.emplace_back(iceberg::AssertTableUuid{created.metadata->table_uuid});
  return creation;
}

bool is_just_made(const TableCommit& asked, const Table& found) {
  using namespace iceberg;
  const TableMetadata& table = *found.metadata;
  const auto same_field = [](const PartitionField& a, const PartitionField& b) {
    return a.name == b.name && a.transform == b.transform;
  };
  const Overloaded holds{
      [&](const UpgradeFormatVersion& set) { return set.format_version == table.format_version; },
      [&](const AddSchema& added) { return has_same_columns(added.schema.fields, table.schema().fields); },
      [&](const AddPartitionSpec& added) {
        return std::ranges::equal(added.spec.fields, table.spec().fields, same_field);
      },
      [&](const SetLocation& set) {
        return set.location.empty() || set.location == storage::without_slash(table.location);
      },
      [&](const SetProperties& set) { return std::ranges::includes(table.properties, set.updates); },
      [](const auto&) { return true; },
  };
  return table.snapshots.empty() && table.metadata_log.empty() &&
         std::ranges::all_of(asked.updates, [&](const Update& update) { return std::visit(holds, update); });
}

TableCommit as_sent(const TableCommit& commit) {
  const auto* same_table = first_of<iceberg::AssertTableUuid>(commit.requirements);
  if (!is_creation(commit) || same_table == nullptr || std::ssize(commit.updates) < kDescribingUpdates) return commit;
  return {.name = commit.name,
          .requirements = {*same_table, iceberg::AssertRefSnapshotId{iceberg::kMainBranch, std::nullopt}},
          .updates = {commit.updates.begin() + kDescribingUpdates, commit.updates.end()}};
}

}  // namespace frazil::catalog
