#pragma once

#include "catalog/remote_catalog.h"
#include "catalog/rest/rest_client.h"
#include "storage/routing_store.h"

namespace frazil::catalog {

// A catalog that speaks Iceberg's REST protocol. The service checks a commit's requirements and writes the metadata.
class RestCatalog final : public RemoteCatalog {
 public:
  // `store` and `clock` outlive it.
  RestCatalog(const std::string& database, CatalogSettings settings, storage::AwsSettings aws,
              storage::RoutingStore& store, Clock& clock);

  bool owns_files() override;
  bool commits_tables_together() override;
  std::optional<std::string> find_pointer(const TableName& name) override;

 private:
  std::vector<std::string> fetch_schemas() override;
  std::vector<std::string> fetch_nested_schemas(const std::string& parent) override;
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

  bool is_glue() const { return client_->settings().signing_name == "glue"; }
  std::optional<std::vector<std::string>> fetch_namespaces(const std::string& query);
  Table send_create(const TableCommit& creation, bool staged);
  std::optional<Table> try_to_stage(const TableCommit& creation);
  Table create_at_once(const TableCommit& creation);

  std::shared_ptr<RestClient> client_;  // the store shares it, to renew credentials
  storage::RoutingStore& store_;
};

}  // namespace frazil::catalog
