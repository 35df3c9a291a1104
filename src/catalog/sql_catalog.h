#pragma once

#include <functional>
#include <string>

#include "base/clock.h"
#include "catalog/catalog.h"
#include "catalog/catalog_rows.h"
#include "catalog/metadata_files.h"
#include "catalog/metadata_pointers.h"
#include "catalog/sql_database.h"
#include "catalog/sql_views.h"
#include "storage/object_store.h"

namespace frazil::catalog {

// A catalog in the layout of Iceberg's JDBC catalog, on SQLite or PostgreSQL.
//
// A commit writes each table's next metadata file durably, and only then moves all their pointers in one database
// transaction, provided that none has moved since it was read. So a crash leaves the old versions or the new, and at
// worst a file that nothing refers to.
class SqlCatalog final : public Catalog, public MetadataPointers {
 public:
  // `store` and `clock` outlive the catalog.
  SqlCatalog(std::shared_ptr<SqlDatabase> database, storage::ObjectStore& store, Clock& clock);
  // The embedded catalog, in the local folder `warehouse`: see CatalogFile.
  SqlCatalog(std::string warehouse, storage::ObjectStore& store, Clock& clock,
             std::function<void(const std::string&)> on_create = {});

  void check_writable() override;

  std::vector<std::string> list_schemas() override;
  std::optional<std::string> find_schema(const std::string& schema) override;
  void create_schema(const std::string& schema) override;
  void drop_schema(const std::string& schema) override;
  iceberg::Properties schema_properties(const std::string& schema) override;
  void update_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                std::span<const std::string> removals) override;

  ViewCatalog* views() override { return &views_; }

  std::vector<TableName> list_tables(const std::string& schema) override;
  std::optional<Table> load_table(const TableName& name) override;
  Table register_table(const TableName& name, const std::string& metadata_location) override;
  void rename_table(const TableName& from, const TableName& to) override;
  void drop_table(const TableName& name) override;

  std::vector<Table> commit(std::span<const TableCommit> commits) override;

  std::optional<std::string> find_pointer(const TableName& name) override;
  void move_pointer(const TableName& name, const std::string& from, const std::string& to) override;

 private:
  // One table's part in an attempt to commit. With no updates, `next` is `base`, and only must not have moved.
  struct Swap {
    std::optional<Table> base;
    Table next;

    bool has_new_file() const { return !base || base->metadata_location != next.metadata_location; }
  };

  std::optional<Entry> find_table(const TableName& name);
  std::optional<std::vector<Table>> try_commit(std::span<const TableCommit> commits);
  Swap prepare(const TableCommit& commit);
  bool swap_pointers(std::span<const Swap> swaps);
  void discard_new_files(std::span<const Swap> swaps);

  std::shared_ptr<SqlDatabase> database_;
  MetadataFiles metadata_files_;
  SqlViews views_;
  Clock& clock_;
};

}  // namespace frazil::catalog
