#pragma once

#include <functional>

#include "base/clock.h"
#include "catalog/catalog.h"
#include "catalog/metadata_pointers.h"

namespace frazil::catalog {

// What the catalogs that are services share: Catalog's rules for names, and changes over a network that loses replies.
//
// A refusal proves less than it seems to. A proxy or the HTTP library may have sent the request twice, so that the
// first was applied and the second refused. So a change that fails is first looked for in the catalog.
class RemoteCatalog : public Catalog, public MetadataPointers {
 public:
  void check_writable() final {}

  std::vector<std::string> list_schemas() final;
  std::optional<std::string> find_schema(const std::string& schema) final;
  void create_schema(const std::string& schema) final;
  void drop_schema(const std::string& schema) final;
  iceberg::Properties schema_properties(const std::string& schema) final;
  void update_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                std::span<const std::string> removals) final;

  std::vector<TableName> list_tables(const std::string& schema) final;
  std::optional<Table> load_table(const TableName& name) final;
  Table register_table(const TableName& name, const std::string& metadata_location) final;
  void rename_table(const TableName& from, const TableName& to) final;
  void drop_table(const TableName& name) final;

  TableCommit stage(TableCommit creation) final;
  std::vector<Table> commit(std::span<const TableCommit> commits) final;

  void move_pointer(const TableName& name, const std::string& from, const std::string& to) final;

 protected:
  RemoteCatalog(std::string database, Clock& clock) : database_(std::move(database)), clock_(clock) {}

  Clock& clock() const { return clock_; }
  TableName name_of(std::string schema, std::string table) const {
    return {std::move(schema), std::move(table), database_};
  }

  // Calls `send` until it succeeds, `is_done`, or it fails for good.
  void change(const std::function<void()>& send, const std::function<bool()>& is_done);
  // Reads no metadata, so that a damaged table can be dropped.
  bool has_table(const TableName& name) { return find_pointer(name).has_value(); }
  // For a service that chooses no location: a creation with none gets a folder in that of its schema or, failing that,
  // in `warehouse`. If there is neither, throws InvalidDefinition with the hint.
  void place(TableCommit& creation, const std::string& warehouse, const std::string& hint);

 private:
  // The service's own calls, which take names exactly. Those that fetch return nothing for what does not exist. Those
  // that send do so once, and throw CommitUnknown if they cannot tell whether it was applied.
  virtual std::vector<std::string> fetch_schemas() = 0;
  // Those that lie in `parent`, at least of the next level.
  virtual std::vector<std::string> fetch_nested_schemas(const std::string& /*parent*/) { return {}; }
  virtual std::optional<iceberg::Properties> fetch_schema(const std::string& schema) = 0;
  virtual std::optional<std::vector<TableName>> fetch_tables(const std::string& schema) = 0;
  virtual std::optional<Table> fetch_table(const TableName& name) = 0;
  virtual void send_create_schema(const std::string& schema) = 0;
  virtual void send_drop_schema(const std::string& schema) = 0;
  virtual void send_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                      std::span<const std::string> removals) = 0;
  virtual void send_register(const TableName& name, const std::string& metadata_location) = 0;
  virtual void send_pointer(const TableName& name, const std::string& from, const std::string& to) = 0;
  virtual void send_rename(const TableName& from, const TableName& to) = 0;
  virtual void send_drop(const TableName& name) = 0;
  virtual TableCommit send_stage(TableCommit creation) = 0;
  virtual std::vector<Table> send_commit(std::span<const TableCommit> commits) = 0;

  // The main catalog has `public` even before the service does.
  bool is_implied(const std::string& schema) const { return schema == kDefaultSchema && database_ == kMainDatabase; }
  std::vector<std::string> top_schemas();
  std::string existing_schema(const std::string& schema);
  // The same, and made if it is only implied.
  std::string usable_schema(const std::string& schema);
  std::optional<TableName> respelled(const TableName& name);
  TableName existing_table(const TableName& name);
  TableName free_name(const TableName& name);

  std::string database_;
  Clock& clock_;
};

}  // namespace frazil::catalog
