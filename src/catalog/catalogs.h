#pragma once

#include <map>
#include <memory>

#include "catalog/catalog.h"

namespace frazil::catalog {

// For a new schema. Throws InvalidDefinition if SQL would take the name for one of its own schemas.
void check_schema_name(const std::string& name);

// The catalogs of one process, each a database to SQL. As a Catalog, it has the main one's schemas and views, and
// passes a call about a table to the database in that table's name. Safe on any thread, once all are attached.
class Catalogs final : public Catalog {
 public:
  // `main` outlives this.
  explicit Catalogs(Catalog& main) : main_(main) {}

  // The names that `catalog` returns must hold `database`. With no catalog, it is one more name for the main one.
  void attach(const std::string& database, std::unique_ptr<Catalog> catalog);
  // The main one first.
  std::vector<std::string> databases() const;
  bool has_database(const std::string& database) const;
  // For calls about its schemas. Throws UndefinedDatabase.
  Catalog& in(const std::string& database) const;

  // The schema that holds the tables of the one named, as its catalog spells it: itself or, for an external schema,
  // the one that it stands for. Pass every name that a user typed through this. Throws UndefinedDatabase.
  std::optional<SchemaName> resolve(const SchemaName& name) const;

  void check_writable() override { main_.check_writable(); }

  std::vector<std::string> list_schemas() override { return main_.list_schemas(); }
  std::optional<std::string> find_schema(const std::string& schema) override { return main_.find_schema(schema); }
  void create_schema(const std::string& schema) override { main_.create_schema(schema); }
  void drop_schema(const std::string& schema) override { main_.drop_schema(schema); }
  iceberg::Properties schema_properties(const std::string& schema) override { return main_.schema_properties(schema); }
  void update_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                std::span<const std::string> removals) override {
    main_.update_schema_properties(schema, updates, removals);
  }
  ViewCatalog* views() override { return main_.views(); }
  // An external schema has none of its own, so a walk over all schemas meets each table once.
  std::vector<TableName> list_tables(const std::string& schema) override { return main_.list_tables(schema); }
  bool owns_files() override { return main_.owns_files(); }
  bool commits_tables_together() override { return main_.commits_tables_together(); }

  std::optional<Table> load_table(const TableName& name) override;
  Table register_table(const TableName& name, const std::string& metadata_location) override;
  // These two throw Unsupported for names in different databases.
  void rename_table(const TableName& from, const TableName& to) override;
  std::vector<Table> commit(std::span<const TableCommit> commits) override;
  void drop_table(const TableName& name) override;
  TableCommit stage(TableCommit creation) override;

 private:
  Catalog& main_;
  std::map<std::string, std::unique_ptr<Catalog>> attached_;
};

}  // namespace frazil::catalog
