#pragma once

#include <algorithm>
#include <set>

#include "catalog/sql_catalog.h"
#include "iceberg/manifest_list_avro.h"
#include "storage/local_store.h"
#include "support/matchers.h"
#include "support/parquet_table.h"
#include "support/scratch_folder.h"
#include "support/scripted_catalog.h"
#include "table/alteration.h"
#include "table/autocommit.h"
#include "table/check.h"
#include "table/commit/manifest_writer.h"
#include "table/commit/summary.h"
#include "table/delete_loader.h"
#include "table/file_names.h"
#include "table/lineage_reader.h"
#include "table/referenced_files.h"

namespace frazil::table {

// The statements of an engine, on tables of two long columns, `id` and `n`.
namespace statements {

using Ids = std::set<std::int64_t>;
using Contents = std::multimap<std::int64_t, std::int64_t>;

struct Row {
  std::int64_t id = 0;
  std::int64_t n = 0;
  std::optional<std::int64_t> row_id;
  std::optional<std::int64_t> last_updated;
  ScanTask task;
  std::uint64_t position = 0;
};

inline catalog::TableName named(const std::string& table = "t") { return {catalog::kDefaultSchema, table}; }

inline iceberg::Predicate id_in(const Ids& ids) {
  return {.op = iceberg::Predicate::Op::In, .field_id = 1, .values = {ids.begin(), ids.end()}};
}

inline std::vector<Row> read_file(const TableView& view, const ScanTask& task) {
  const std::vector fields{column(1, "id", "long"), column(2, "n", "long")};
  std::vector<Row> rows;
  ParquetReader(view.store(), task.data->file.path).scan(fields, [&](ParquetReader::Batch batch) {
    for (std::size_t i = 0; i < batch[0].size(); ++i) {
      rows.push_back({.id = std::get<std::int64_t>(batch[0][i]),
                      .n = std::get<std::int64_t>(batch[1][i]),
                      .task = task,
                      .position = rows.size()});
    }
  });
  if (task.data->file.first_row_id) {
    const auto lineage = read_lineage(view.store(), *task.data);
    for (Row& row : rows) {
      row.row_id = lineage.at(row.position).row_id;
      row.last_updated = lineage.at(row.position).last_updated_sequence_number;
    }
  }
  const auto deleted = DeleteLoader(view.store(), view.metadata()).deleted_positions(task);
  std::erase_if(rows, [&](const Row& row) { return deleted.contains(row.position); });
  return rows;
}

// The rows with these ids, or all.
inline std::vector<Row> select(const TableView& view, const Ids& ids = {}) {
  std::vector<Row> rows;
  for (const ScanTask& task : view.plan(ids.empty() ? iceberg::Predicate{} : id_in(ids))) {
    rows.append_range(read_file(view, task));
  }
  std::erase_if(rows, [&](const Row& row) { return !ids.empty() && !ids.contains(row.id); });
  return rows;
}

inline Contents contents_of(const TableView& view) {
  Contents contents;
  for (const Row& row : select(view)) contents.emplace(row.id, row.n);
  return contents;
}

// Stores the first `lineage_columns` of `_row_id` and `_last_updated_sequence_number` too.
inline std::vector<iceberg::DataFile> write_rows(const TableView& view, const std::vector<Row>& rows,
                                                 std::size_t lineage_columns = 0) {
  if (rows.empty()) return {};
  if (view.metadata().format_version < 3) lineage_columns = 0;
  std::vector fields{column(1, "id", "long"), column(2, "n", "long"), column(iceberg::kRowIdFieldId, "_row_id", "long"),
                     column(iceberg::kLastUpdatedSequenceNumberFieldId, "_last_updated_sequence_number", "long")};
  fields.resize(2 + lineage_columns);
  const auto text = [](std::optional<std::int64_t> value) { return value ? std::to_string(*value) : "null"; };
  std::string json;
  for (const Row& row : rows) {
    json += (json.empty() ? "[[" : ",[") + text(row.id) + "," + text(row.n);
    if (lineage_columns > 0) json += "," + text(row.row_id);
    if (lineage_columns > 1) json += "," + text(row.last_updated);
    json += "]";
  }
  auto table = std::make_shared<iceberg::TableMetadata>(view.metadata());
  table->schemas = {{.schema_id = table->current_schema_id, .fields = fields}};
  DataWriter writer(view.store(), table, {});
  write_array(writer, *ParquetTable(fields).rows(json + "]"));
  return writer.finish();
}

// Deletes the rows with the `matched` ids. UPDATE and MERGE write them again with `n` one higher, and MERGE inserts
// the ids that it does not find.
inline void change(Transaction& transaction, Operation operation, Ids matched) {
  const auto view = transaction.view(named());
  transaction.begin_write(*view);
  StatementChanges changes{.operation = operation, .merge_may_insert = operation == Operation::Merge};
  std::vector<Row> rows = select(*view, matched);
  for (Row& row : rows) {
    changes.deleted_rows.push_back({row.task, {row.position}});
    matched.erase(row.id);
    ++row.n;
  }
  if (operation == Operation::Merge) {
    for (const std::int64_t id : matched) rows.push_back({.id = id});
  }
  if (operation != Operation::Delete) changes.added_files = write_rows(*view, rows, 1);
  transaction.apply(*view, std::move(changes));
}

using Statement = std::function<void(Transaction&)>;

inline Statement insert(const Ids& ids, const std::string& table = "t") {
  return [=](Transaction& transaction) {
    const auto view = transaction.view(named(table));
    transaction.begin_write(*view);
    std::vector<Row> rows;
    for (const std::int64_t id : ids) rows.push_back({.id = id});
    transaction.apply(*view, {.added_files = write_rows(*view, rows)});
  };
}

inline Statement erase(const Ids& ids) {
  return [=](Transaction& transaction) { change(transaction, Operation::Delete, ids); };
}

inline Statement update(const Ids& ids) {
  return [=](Transaction& transaction) { change(transaction, Operation::Update, ids); };
}

inline Statement merge(const Ids& ids) {
  return [=](Transaction& transaction) { change(transaction, Operation::Merge, ids); };
}

inline Statement truncate_table() {
  return [](Transaction& transaction) {
    const auto view = transaction.view(named());
    transaction.begin_write(*view);
    transaction.apply(*view, {.operation = Operation::Truncate, .removed_files = view->plan({})});
  };
}

}  // namespace statements

// A warehouse with the table "t", in the format version that the test is given. `lake` is the process under test,
// and `rival` is another process. Whatever a test does, the tables must be valid after it.
class LakeFixture : public testing::TestWithParam<int> {
 public:
  using Statement = statements::Statement;

  explicit LakeFixture(int version = GetParam()) : version(version) { create("t"); }

  ~LakeFixture() override {
    for (const auto& table : real_catalog.list_tables(catalog::kDefaultSchema)) {
      EXPECT_THAT(check_table(rival, table), testing::IsEmpty());
    }
  }

  catalog::TableCommit creation(const std::string& table) {
    return plan_create(rival, {.name = statements::named(table),
                               .columns = {column(0, "id", "long"), column(0, "n", "long")},
                               .properties = {{"format-version", std::to_string(version)}}});
  }
  void create(const std::string& table) { real_catalog.commit(std::vector{creation(table)}); }

  void run(const Statement& statement) { run_autocommit(lake, {}, statement); }
  void rival_runs(const Statement& statement) { run_autocommit(rival, {}, statement); }
  void alter(const Alteration& alteration) { alter_table(rival, statements::named(), alteration); }
  void set_property(const std::string& key, const std::string& value) { alter(SetTableProperties{{{key, value}}}); }

  std::shared_ptr<const TableView> view(const std::string& table = "t") {
    return Transaction(rival, {}).view(statements::named(table));
  }
  statements::Contents contents(const std::string& table = "t") { return statements::contents_of(*view(table)); }
  statements::Row row(std::int64_t id) { return statements::select(*view(), {id}).at(0); }
  iceberg::TableMetadata metadata() { return view()->metadata(); }
  iceberg::Snapshot snapshot() { return *metadata().current_snapshot(); }
  SnapshotFiles files() { return {rival, view()->table()}; }

  std::vector<iceberg::ManifestEntry> entries(iceberg::ManifestContent content, bool live = true) {
    std::vector<iceberg::ManifestEntry> found;
    const auto manifests = files().manifests();
    for (const auto& manifest : *manifests) {
      if (manifest.content == content) found.append_range(*files().read(manifest));
    }
    std::erase_if(found, [&](const auto& entry) { return entry.is_live() != live; });
    return found;
  }

  // Files that no table refers to.
  std::set<std::string> stray_files() {
    std::set<std::string> stray;
    store.list(lake.location(), [&](const storage::ObjectInfo& file) {
      if (file.location.contains("/data/") || file.location.contains("/metadata/")) stray.insert(file.location);
      return true;
    });
    for (const auto& table : real_catalog.list_tables(catalog::kDefaultSchema)) {
      for (const auto& location : referenced_files(store, rival.load(table)).locations) stray.erase(location);
    }
    return stray;
  }

  // What follows are commits that only other engines make.

  void foreign_commit(std::vector<iceberg::Update> updates) {
    real_catalog.commit(std::vector{catalog::TableCommit{.name = statements::named(), .updates = std::move(updates)}});
  }

  void foreign_snapshot(const FileChanges& changes, const std::string& operation, bool with_totals = true) {
    const iceberg::TableMetadata table = metadata();
    const std::int64_t id = table.last_sequence_number + 1;
    iceberg::Snapshot next{.snapshot_id = id,
                           .parent_snapshot_id = files().snapshot_id(),
                           .sequence_number = id,
                           .timestamp_ms = clock.now_ms(),
                           .manifest_list = new_metadata_location(table, ".avro")};
    iceberg::Properties summary = with_totals ? summarize(files(), changes) : iceberg::Properties();
    summary["operation"] = operation;
    next.summary = summary;
    if (table.format_version >= 3) next.first_row_id = table.next_row_id;
    NewFiles written(store);
    const NextManifests manifests = write_manifests(files(), changes, next, written);
    if (table.format_version >= 3) next.added_rows = manifests.assigned_rows;
    store.put(next.manifest_list, write_manifest_list(manifests.manifests, table.format_version, next));
    written.write_staged();
    written.keep_all();
    foreign_commit({iceberg::AddSnapshot{next}, iceberg::SetSnapshotRef{iceberg::kMainBranch, {.snapshot_id = id}}});
  }

  // Rewrites all files, with the rows in another order. With no `updated` id it is a compaction, and with one a
  // copy-on-write UPDATE.
  void rewrite(std::optional<std::int64_t> updated = std::nullopt) {
    const auto table = view();
    auto rows = statements::select(*table);
    std::ranges::reverse(rows);
    for (statements::Row& row : rows) {
      if (row.id == updated) row = {.id = row.id, .n = row.n + 1, .row_id = row.row_id};
    }
    FileChanges changes{.added = statements::write_rows(*table, rows, 2)};
    for (const ScanTask& task : table->plan({})) {
      changes.removed.push_back(task.data);
      changes.removed.append_range(task.deletes);
    }
    foreign_snapshot(changes, updated ? "overwrite" : "replace");
  }

  void delete_by_equality(std::int64_t id) {
    iceberg::DataFile file = statements::write_rows(*view(), {{.id = id}}).at(0);
    file.content = iceberg::FileContent::EqualityDeletes;
    file.equality_ids = {1};
    file.sort_order_id.reset();
    foreign_snapshot({.added = {file}}, "delete");
  }

  int version;
  ScratchFolder folder{"/dev/shm"};  // on a disk, thousands of commits would spend most of their time in fsync
  HastyClock clock;
  storage::LocalStore store;
  catalog::SqlCatalog real_catalog{folder.uri("warehouse"), store, clock};
  ScriptedCatalog catalog{real_catalog};
  Lake lake{folder.uri("warehouse"), catalog, store, clock};
  Lake rival{folder.uri("warehouse"), real_catalog, store, clock};
};

}  // namespace frazil::table
