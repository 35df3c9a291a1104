#pragma once

#include "catalog/catalog_settings.h"
#include "catalog/glue/glue_client.h"
#include "catalog/metadata_files.h"
#include "catalog/remote_catalog.h"

namespace frazil::catalog {

// AWS Glue's Data Catalog, through its own API. A schema is a Glue database, and only its Iceberg tables show.
//
// A commit writes the next metadata file durably, and then points the table's entry at it, provided that the entry
// still has the version that was read.
class GlueCatalog final : public RemoteCatalog {
 public:
  // `store` and `clock` outlive it.
  GlueCatalog(const std::string& database, const CatalogSettings& settings, storage::AwsSettings aws,
              storage::ObjectStore& store, Clock& clock);

  bool commits_tables_together() override { return false; }
  std::optional<std::string> find_pointer(const TableName& name) override;

 private:
  using Json = GlueClient::Json;

  std::vector<std::string> fetch_schemas() override;
  std::optional<iceberg::Properties> fetch_schema(const std::string& schema) override;
  std::optional<std::vector<TableName>> fetch_tables(const std::string& schema) override;
  std::optional<Table> fetch_table(const TableName& name) override;
  void send_create_schema(const std::string& schema) override;
  void send_drop_schema(const std::string& schema) override;
  void send_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                              std::span<const std::string> removals) override;
  void send_register(const TableName& name, const std::string& metadata_location) override;
  void send_pointer(const TableName& name, const std::string& from, const std::string& to) override;
  void send_rename(const TableName& from, const TableName& to) override;
  void send_drop(const TableName& name) override;
  TableCommit send_stage(TableCommit creation) override;
  std::vector<Table> send_commit(std::span<const TableCommit> commits) override;

  std::optional<Json> fetch_entry(const TableName& name);
  Json existing_entry(const TableName& name);
  Table table_of(const TableName& name, const Json& entry);
  void create_entry(const std::string& schema, Json input);
  void update_entry(const std::string& schema, const Json& entry, Json input);
  // Returns nothing if the entry changed meanwhile.
  std::optional<Table> try_commit(const TableCommit& commit);
  bool has_pointed_at(const Table& version);

  GlueClient client_;
  std::string warehouse_;
  MetadataFiles metadata_files_;
};

}  // namespace frazil::catalog
