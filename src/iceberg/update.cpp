#include "iceberg/update.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "iceberg/add_or_reuse.h"
#include "iceberg/layout_rules.h"
#include "iceberg/metadata_logs.h"

namespace frazil::iceberg {
namespace {

constexpr int kUnsortedOrderId = 0;

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorKind::InvalidArgument, message); }

template <typename T>
int resolve(const std::vector<T>& items, int T::* id, int wanted, int last_added, const std::string& what) {
  if (wanted == kLastAdded) wanted = last_added;
  if (!std::ranges::contains(items, wanted, id))
    refuse("the table has no " + what + " with id " + std::to_string(wanted));
  return wanted;
}

void remove_statistics(std::vector<StatisticsFile>& files, std::int64_t snapshot_id) {
  std::erase_if(files, [&](const StatisticsFile& file) { return file.snapshot_id == snapshot_id; });
}

void replace_statistics(std::vector<StatisticsFile>& files, const StatisticsFile& file) {
  remove_statistics(files, file.snapshot_id);
  files.push_back(file);
}

// Applies the updates of one commit, in order.
class Updater {
 public:
  Updater(TableMetadata& table, bool is_new) : table_(table), is_new_(is_new) {}

  void operator()(const AssignUuid& update) {
    if (!table_.table_uuid.empty() && table_.table_uuid != update.uuid) refuse("a table's UUID cannot change");
    table_.table_uuid = update.uuid;
  }

  void operator()(const UpgradeFormatVersion& update) {
    const std::string version = std::to_string(update.format_version);
    if (update.format_version < 1 || update.format_version > kMaxFormatVersion)
      refuse("format version " + version + " is not supported");
    if (!is_new_ && update.format_version < table_.format_version) {
      refuse("cannot downgrade the table from format version " + std::to_string(table_.format_version) + " to " +
             version);
    }
    table_.format_version = update.format_version;
  }

  void operator()(const AddSchema& update) {
    std::set<int> ids;
    for (const Field* field : all_fields(update.schema.fields)) {
      if (!ids.insert(field->id).second) refuse("the schema uses field id " + std::to_string(field->id) + " twice");
      table_.last_column_id = std::max(table_.last_column_id, field->id);
    }
    last_schema_ = add_or_reuse(table_.schemas, update.schema, &Schema::schema_id, 0);
  }

  void operator()(const AddPartitionSpec& update) {
    for (const PartitionField& field : update.spec.fields) {
      table_.last_partition_id = std::max(table_.last_partition_id, field.field_id);
    }
    last_spec_ = add_or_reuse(table_.partition_specs, update.spec, &PartitionSpec::spec_id, 0);
  }

  void operator()(const AddSortOrder& update) {
    if (!update.order.fields.empty()) {
      last_order_ = add_or_reuse(table_.sort_orders, update.order, &SortOrder::order_id, kUnsortedOrderId + 1);
      return;
    }
    if (!std::ranges::contains(table_.sort_orders, kUnsortedOrderId, &SortOrder::order_id))
      table_.sort_orders.emplace_back();
    last_order_ = kUnsortedOrderId;
  }

  void operator()(const SetCurrentSchema& update) {
    table_.current_schema_id = resolve(table_.schemas, &Schema::schema_id, update.schema_id, last_schema_, "schema");
  }

  void operator()(const SetDefaultSpec& update) {
    table_.default_spec_id =
        resolve(table_.partition_specs, &PartitionSpec::spec_id, update.spec_id, last_spec_, "partition spec");
  }

  void operator()(const SetDefaultSortOrder& update) {
    table_.default_sort_order_id =
        resolve(table_.sort_orders, &SortOrder::order_id, update.order_id, last_order_, "sort order");
  }

  void operator()(const AddSnapshot& update) {
    const Snapshot& snapshot = update.snapshot;
    if (snapshot.snapshot_id == kNoSnapshotId) refuse("a snapshot cannot have the id -1, which stands for none");
    if (table_.find_snapshot(snapshot.snapshot_id) != nullptr)
      refuse("the table already has snapshot " + std::to_string(snapshot.snapshot_id));
    if (table_.format_version >= 2) take_sequence_number(snapshot);
    if (table_.format_version >= 3) take_row_ids(snapshot);
    table_.last_updated_ms = std::max(table_.last_updated_ms, snapshot.timestamp_ms);
    table_.snapshots.push_back(snapshot);
  }

  void operator()(const SetSnapshotRef& update) {
    if (table_.find_snapshot(update.ref.snapshot_id) == nullptr)
      refuse("the table has no snapshot " + std::to_string(update.ref.snapshot_id));
    if (update.name == kMainBranch && update.ref.kind != SnapshotRef::Kind::Branch) refuse("\"main\" must be a branch");
    table_.refs.insert_or_assign(update.name, update.ref);
  }

  void operator()(const RemoveSnapshotRef& update) {
    if (table_.refs.erase(update.name) > 0 && update.name == kMainBranch) replaces_table_ = true;
  }

  void operator()(const SetLocation& update) { table_.location = update.location; }

  void operator()(const SetProperties& update) {
    for (const auto& [key, value] : update.updates) table_.properties.insert_or_assign(key, value);
  }

  void operator()(const RemoveProperties& update) {
    for (const std::string& key : update.keys) table_.properties.erase(key);
  }

  void operator()(const RemoveSnapshots& update) {
    removed_snapshots_.insert(update.snapshot_ids.begin(), update.snapshot_ids.end());
    const auto is_removed = [&](const auto& item) { return removed_snapshots_.contains(item.snapshot_id); };
    std::erase_if(table_.snapshots, is_removed);
    std::erase_if(table_.statistics, is_removed);
    std::erase_if(table_.partition_statistics, is_removed);
    // A gap in the log would answer for its time with the snapshot before it, so all that is older goes too.
    auto& log = table_.snapshot_log;
    log.erase(log.begin(), std::find_if(log.rbegin(), log.rend(), is_removed).base());
  }

  void operator()(const SetStatistics& update) { replace_statistics(table_.statistics, update.file); }

  void operator()(const RemoveStatistics& update) { remove_statistics(table_.statistics, update.snapshot_id); }

  void operator()(const SetPartitionStatistics& update) {
    replace_statistics(table_.partition_statistics, update.file);
  }

  void operator()(const RemovePartitionStatistics& update) {
    remove_statistics(table_.partition_statistics, update.snapshot_id);
  }

  void operator()(const RemovePartitionSpecs& update) {
    if (std::ranges::contains(update.spec_ids, table_.default_spec_id))
      refuse("the default partition spec cannot be removed");
    std::erase_if(table_.partition_specs,
                  [&](const PartitionSpec& spec) { return std::ranges::contains(update.spec_ids, spec.spec_id); });
  }

  void operator()(const RemoveSchemas& update) {
    const auto is_removed = [&](int id) { return std::ranges::contains(update.schema_ids, id); };
    if (is_removed(table_.current_schema_id)) refuse("the current schema cannot be removed");
    for (const Snapshot& snapshot : table_.snapshots) {
      if (snapshot.schema_id && is_removed(*snapshot.schema_id))
        refuse("the schema of snapshot " + std::to_string(snapshot.snapshot_id) + " cannot be removed");
    }
    std::erase_if(table_.schemas, [&](const Schema& schema) { return is_removed(schema.schema_id); });
  }

  void operator()(const AddEncryptionKey& update) {
    if (!std::ranges::contains(table_.encryption_keys, update.key.key_id, &EncryptedKey::key_id))
      table_.encryption_keys.push_back(update.key);
  }

  void operator()(const RemoveEncryptionKey& update) {
    std::erase_if(table_.encryption_keys, [&](const EncryptedKey& key) { return key.key_id == update.key_id; });
  }

  // Clients assert nothing when they expire snapshots, so a branch or tag may have come to one since they chose it.
  void check_refs_remain() const {
    for (const auto& [name, ref] : table_.refs) {
      if (!removed_snapshots_.contains(ref.snapshot_id)) continue;
      throw Error(ErrorKind::LostRace, "snapshot " + std::to_string(ref.snapshot_id) +
                                           " cannot be removed: it is in use by " + quote_name(name));
    }
  }

 private:
  void take_sequence_number(const Snapshot& snapshot) {
    // A replacement starts a line of its own, whatever was committed while it was written.
    const bool may_repeat = replaces_table_ && !snapshot.parent_snapshot_id && snapshot.sequence_number > 0;
    if (snapshot.sequence_number <= table_.last_sequence_number && !may_repeat) {
      throw Error(ErrorKind::LostRace,
                  "sequence number " + std::to_string(snapshot.sequence_number) + " is already taken");
    }
    table_.last_sequence_number = std::max(table_.last_sequence_number, snapshot.sequence_number);
  }

  void take_row_ids(const Snapshot& snapshot) {
    if (!snapshot.first_row_id || !snapshot.added_rows || *snapshot.added_rows < 0) {
      refuse("a snapshot of a v3 table needs first-row-id and added-rows");
    }
    if (*snapshot.first_row_id < table_.next_row_id) {
      throw Error(ErrorKind::LostRace, "row id " + std::to_string(*snapshot.first_row_id) + " is already taken");
    }
    if (__builtin_add_overflow(*snapshot.first_row_id, *snapshot.added_rows, &table_.next_row_id))
      refuse("the table has run out of row ids");
  }

  TableMetadata& table_;
  bool is_new_;
  bool replaces_table_ = false;
  int last_schema_ = kLastAdded;
  int last_spec_ = kLastAdded;
  int last_order_ = kLastAdded;
  std::set<std::int64_t> removed_snapshots_;
};

// A new table that names no spec or sort order is unpartitioned and unsorted.
void complete_new_table(TableMetadata& table) {
  if (table.location.empty() || table.current_schema_id < 0) refuse("a new table needs a location and a schema");
  Updater update(table, true);
  if (table.default_spec_id < 0) {
    update(AddPartitionSpec{});
    update(SetDefaultSpec{});
  }
  if (table.default_sort_order_id < 0) {
    update(AddSortOrder{});
    update(SetDefaultSortOrder{});
  }
}

}  // namespace

TableMetadata apply_updates(const TableMetadata* base, const std::string& base_location,
                            std::span<const Update> updates, std::int64_t now_ms) {
  TableMetadata table = base == nullptr ? TableMetadata{} : *base;
  // Other engines refuse metadata whose times run backwards, whatever this machine's clock says.
  table.last_updated_ms = std::max(table.last_updated_ms, now_ms);

  Updater updater(table, base == nullptr);
  for (const Update& update : updates) std::visit(updater, update);
  updater.check_refs_remain();

  if (base == nullptr) complete_new_table(table);
  if (table.table_uuid.empty() && table.format_version >= 2) table.table_uuid = random_uuid();
  if (base == nullptr || layout_differs(*base, table)) check_layout(table);
  log_current_snapshot(table, base);
  if (base != nullptr && !base_location.empty()) {
    log_previous_version(table, {.timestamp_ms = base->last_updated_ms, .metadata_file = base_location});
  }
  return table;
}

}  // namespace frazil::iceberg
