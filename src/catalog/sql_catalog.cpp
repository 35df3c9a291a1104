#include "catalog/sql_catalog.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include "base/error.h"
#include "catalog/catalog_file.h"
#include "catalog/commit_evidence.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

// A swap is lost only to another that won, so these many in a row take a crowd.
constexpr int kMaxSwapAttempts = 20;

Error undefined_table(const TableName& name) {
  return {ErrorKind::UndefinedTable, std::format("table \"{}\" does not exist", name.to_string())};
}

TableName existing_table(SqlConnection& sql, const TableName& name) {
  const auto entry = select_entry(sql, name);
  if (!entry || !entry->is_table) throw undefined_table(name);
  return entry->name;
}

// Two creations that run at once have each found the folder empty. Only under the catalog's lock does one see the
// other.
void check_folder_is_free(SqlConnection& sql, const std::string& folder) {
  for (const Entry& entry : select_all_entries(sql)) {
    if (!entry.metadata_location.starts_with(folder + "/")) continue;
    throw Error(ErrorKind::InvalidDefinition,
                std::format(R"(location '{}' holds the metadata of "{}")", folder, entry.name.to_string()),
                "Give the table an empty folder of its own.");
  }
}

}  // namespace

SqlCatalog::SqlCatalog(std::shared_ptr<SqlDatabase> database, storage::ObjectStore& store, Clock& clock)
    : database_(std::move(database)), metadata_files_(store), views_(*database_, store), clock_(clock) {}

SqlCatalog::SqlCatalog(std::string warehouse, storage::ObjectStore& store, Clock& clock,
                       std::function<void(const std::string&)> on_create)
    : SqlCatalog(std::make_shared<CatalogFile>(std::move(warehouse), std::move(on_create)), store, clock) {}

void SqlCatalog::check_writable() { database_->check_writable(); }

std::vector<std::string> SqlCatalog::list_schemas() {
  std::vector<std::string> schemas;
  database_->read([&](SqlConnection& sql) { schemas = select_schemas(sql); });
  return schemas;
}

std::optional<std::string> SqlCatalog::find_schema(const std::string& schema) {
  std::optional<std::string> found;
  database_->read([&](SqlConnection& sql) { found = select_schema(sql, schema); });
  return found;
}

void SqlCatalog::create_schema(const std::string& schema) {
  database_->write([&](SqlConnection& sql) {
    if (const auto taken = select_schema(sql, schema)) {
      throw Error(ErrorKind::DuplicateSchema, std::format("schema \"{}\" already exists", *taken));
    }
    insert_schema(sql, schema);
  });
}

void SqlCatalog::drop_schema(const std::string& schema) {
  database_->write([&](SqlConnection& sql) {
    const std::string found = existing_schema(sql, schema);
    if (found == kDefaultSchema) {
      throw Error(ErrorKind::PermissionDenied, std::format("cannot drop schema \"{}\": it always exists", found));
    }
    if (const auto entries = select_entries(sql, found); !entries.empty()) {
      throw Error(
          ErrorKind::SchemaNotEmpty,
          std::format(R"(cannot drop schema "{}": it is not empty, but holds "{}")", found, entries[0].name.table),
          "Drop its tables and views first.");
    }
    delete_schema(sql, found);
  });
}

iceberg::Properties SqlCatalog::schema_properties(const std::string& schema) {
  iceberg::Properties properties;
  database_->read(
      [&](SqlConnection& sql) { properties = select_schema_properties(sql, existing_schema(sql, schema)); });
  return properties;
}

void SqlCatalog::update_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                          std::span<const std::string> removals) {
  database_->write([&](SqlConnection& sql) {
    const std::string found = existing_schema(sql, schema);
    for (const std::string& key : removals) delete_schema_property(sql, found, key);
    for (const auto& [key, value] : updates) upsert_schema_property(sql, found, key, value);
    insert_schema(sql, found);  // a schema with no row would be gone
  });
}

std::vector<TableName> SqlCatalog::list_tables(const std::string& schema) {
  std::vector<Entry> entries;
  database_->read([&](SqlConnection& sql) { entries = select_entries(sql, existing_schema(sql, schema)); });
  std::vector<TableName> names;
  for (Entry& entry : entries) {
    if (entry.is_table) names.push_back(std::move(entry.name));
  }
  return names;
}

std::optional<Table> SqlCatalog::load_table(const TableName& name) {
  std::optional<Entry> entry = find_table(name);
  while (entry) {
    try {
      return Table{entry->name, entry->metadata_location, metadata_files_.read(entry->metadata_location)};
    } catch (const Error& error) {
      // Later commits, or a purge, may have removed the file since its name was read.
      const Entry tried = *std::exchange(entry, find_table(name));
      if (!entry || entry->metadata_location != tried.metadata_location) continue;
      const auto home = database_->original();
      const std::string hint =
          home ? std::format("The warehouse was made at {}, and its tables' paths point there.", *home) : error.hint();
      throw Error(error.kind(), error.message(), hint).in(std::format("table \"{}\"", tried.name.to_string()));
    }
  }
  return std::nullopt;
}

Table SqlCatalog::register_table(const TableName& name, const std::string& metadata_location) {
  const std::string location = storage::absolute_uri(metadata_location);
  // Whoever wrote the file may have used its name before.
  metadata_files_.forget(location);
  Table table{name, location, metadata_files_.read(location)};
  database_->write([&](SqlConnection& sql) {
    table.name = free_name(sql, name);
    insert_table(sql, table.name, location);
  });
  return table;
}

void SqlCatalog::rename_table(const TableName& from, const TableName& to) {
  database_->write([&](SqlConnection& sql) {
    const TableName old_name = existing_table(sql, from);
    const auto taken = select_entry(sql, to);
    const bool changes_case_only = taken && taken->name == old_name && to.table != old_name.table;
    update_table_name(sql, old_name, changes_case_only ? TableName{old_name.schema, to.table} : free_name(sql, to));
  });
}

void SqlCatalog::drop_table(const TableName& name) {
  database_->write([&](SqlConnection& sql) { delete_table(sql, existing_table(sql, name)); });
}

std::vector<Table> SqlCatalog::commit(std::span<const TableCommit> commits) {
  if (commits.empty()) return {};
  check_writable();
  for (int attempt = 0; attempt < kMaxSwapAttempts; ++attempt) {
    if (auto tables = try_commit(commits)) return *std::move(tables);
  }
  throw Error(ErrorKind::LostRace,
              std::format("other writers keep changing table \"{}\"", commits[0].name.to_string()));
}

std::optional<std::string> SqlCatalog::find_pointer(const TableName& name) {
  return find_table(name).transform([](const Entry& entry) { return entry.metadata_location; });
}

void SqlCatalog::move_pointer(const TableName& name, const std::string& from, const std::string& to) {
  database_->write([&](SqlConnection& sql) {
    const auto entry = select_entry(sql, name);
    if (!entry || !entry->is_table) throw undefined_table(name);
    if (entry->metadata_location != from) {
      throw Error(ErrorKind::LostRace, std::format("another writer changed table \"{}\"", name.to_string()));
    }
    update_metadata_location(sql, entry->name, to);
  });
}

std::optional<Entry> SqlCatalog::find_table(const TableName& name) {
  std::optional<Entry> entry;
  database_->read([&](SqlConnection& sql) { entry = select_entry(sql, name); });
  return entry && entry->is_table ? entry : std::nullopt;
}

std::optional<std::vector<Table>> SqlCatalog::try_commit(std::span<const TableCommit> commits) {
  std::vector<Swap> swaps;
  bool swapped = false;
  try {
    std::set<TableName> names;
    for (const TableCommit& commit : commits) {
      if (!names.insert(swaps.emplace_back(prepare(commit)).next.name).second) {
        throw Error(ErrorKind::InvalidArgument, std::format("one commit names \"{}\" twice", commit.name.to_string()));
      }
    }
    swapped = swap_pointers(swaps);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::CommitUnknown) discard_new_files(swaps);
    throw;
  }
  if (!swapped) {
    discard_new_files(swaps);
    return std::nullopt;
  }

  std::vector<Table> tables;
  for (const Swap& swap : swaps) {
    if (swap.base && swap.has_new_file()) metadata_files_.retire(*swap.base, *swap.next.metadata);
    tables.push_back(swap.next);
  }
  return tables;
}

SqlCatalog::Swap SqlCatalog::prepare(const TableCommit& commit) {
  const bool creates = is_creation(commit);
  Swap swap{.base = creates ? std::nullopt : load_table(commit.name)};
  if (creates) database_->read([&](SqlConnection& sql) { swap.next.name = free_name(sql, commit.name); });
  if (swap.base) swap.next = *swap.base;

  const iceberg::TableMetadata* base = swap.next.metadata.get();
  for (const iceberg::Requirement& requirement : commit.requirements) iceberg::check(requirement, base);
  if (!creates && base == nullptr) throw undefined_table(commit.name);
  if (!creates && commit.updates.empty()) return swap;

  const std::string base_location = swap.next.metadata_location;
  swap.next.metadata = std::make_shared<const iceberg::TableMetadata>(
      iceberg::apply_updates(base, base_location, commit.updates, clock_.now_ms()));
  swap.next.metadata_location = metadata_files_.write(swap.next.metadata, base_location);
  return swap;
}

bool SqlCatalog::swap_pointers(std::span<const Swap> swaps) {
  bool unmoved = false;
  database_->write([&](SqlConnection& sql) {
    unmoved = std::ranges::all_of(swaps, [&](const Swap& swap) {
      if (!swap.base) return true;
      const auto entry = select_entry(sql, swap.base->name);
      return entry && entry->name == swap.base->name && entry->metadata_location == swap.base->metadata_location;
    });
    if (!unmoved) return;
    for (const Swap& swap : swaps) {
      if (!swap.base) {
        const TableName name = free_name(sql, swap.next.name);
        check_folder_is_free(sql, swap.next.metadata->location);
        insert_table(sql, name, swap.next.metadata_location);
      } else if (swap.has_new_file()) {
        update_metadata_location(sql, swap.next.name, swap.next.metadata_location);
      }
    }
  });
  return unmoved;
}

void SqlCatalog::discard_new_files(std::span<const Swap> swaps) {
  for (const Swap& swap : swaps) {
    if (swap.has_new_file()) metadata_files_.discard(swap.next.metadata_location);
  }
}

}  // namespace frazil::catalog
