#include "catalog/glue/glue_catalog.h"

#include <nlohmann/json.hpp>

#include <format>

#include "base/random.h"
#include "base/text.h"
#include "catalog/glue/glue_entries.h"

namespace frazil::catalog {

GlueCatalog::GlueCatalog(const std::string& database, const CatalogSettings& settings, storage::AwsSettings aws,
                         storage::ObjectStore& store, Clock& clock)
    : RemoteCatalog(database, clock),
      client_(database, settings.catalog_id, std::move(aws), clock),
      warehouse_(settings.warehouse),
      metadata_files_(store) {}

std::vector<std::string> GlueCatalog::fetch_schemas() {
  std::vector<std::string> schemas;
  for (const Json& database :
       client_.get_all("GetDatabases", Json::object(), "DatabaseList").value_or(std::vector<Json>{})) {
    schemas.push_back(text_in(database, "Name"));
  }
  return schemas;
}

std::optional<iceberg::Properties> GlueCatalog::fetch_schema(const std::string& schema) {
  return client_.get("GetDatabase", {{"Name", schema}}, "Database").transform(database_properties);
}

std::optional<std::vector<TableName>> GlueCatalog::fetch_tables(const std::string& schema) {
  const auto entries = client_.get_all("GetTables", {{"DatabaseName", schema}}, "TableList");
  if (!entries) return std::nullopt;
  std::vector<TableName> names;
  for (const Json& entry : *entries) {
    if (is_iceberg_entry(entry)) names.push_back(name_of(schema, text_in(entry, "Name")));
  }
  return names;
}

std::optional<Table> GlueCatalog::fetch_table(const TableName& name) {
  for (std::optional<Json> entry = fetch_entry(name); entry;) {
    try {
      return table_of(name, *entry);
    } catch (const Error& error) {
      // Later commits, or a purge, may have removed the file since its name was read.
      const std::string tried = metadata_location_in(*entry);
      if (error.kind() != ErrorKind::FileNotFound) throw;
      entry = fetch_entry(name);
      if (entry && metadata_location_in(*entry) == tried) throw;
    }
  }
  return std::nullopt;
}

std::optional<std::string> GlueCatalog::find_pointer(const TableName& name) {
  return fetch_entry(name).transform(metadata_location_in);
}

void GlueCatalog::send_create_schema(const std::string& schema) {
  client_.change("CreateDatabase", {{"DatabaseInput", {{"Name", schema}}}});
}

// Glue would drop the database's tables with it, also those that are not Iceberg's.
void GlueCatalog::send_drop_schema(const std::string& schema) {
  const auto entries = client_.get_all("GetTables", {{"DatabaseName", schema}}, "TableList");
  if (entries && !entries->empty()) {
    throw Error(ErrorKind::SchemaNotEmpty,
                std::format(R"(cannot drop schema "{}": it is not empty, but holds "{}")", schema,
                            text_in(entries->front(), "Name")),
                "Drop its tables and views first. Those that are not Iceberg's must be dropped in Glue.");
  }
  client_.change("DeleteDatabase", {{"Name", schema}});
}

void GlueCatalog::send_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                         std::span<const std::string> removals) {
  const std::optional<Json> database = client_.get("GetDatabase", {{"Name", schema}}, "Database");
  if (!database) throw Error(ErrorKind::UndefinedSchema, std::format("schema \"{}\" does not exist", schema));
  iceberg::Properties properties = database_properties(*database);
  for (const std::string& key : removals) properties.erase(key);
  for (const auto& [key, value] : updates) properties[key] = value;
  client_.change("UpdateDatabase", {{"Name", schema}, {"DatabaseInput", database_input(*database, properties)}});
}

void GlueCatalog::send_register(const TableName& name, const std::string& metadata_location) {
  metadata_files_.forget(metadata_location);  // whoever wrote the file may have used its name before
  const Table table{name, metadata_location, metadata_files_.read(metadata_location)};
  create_entry(name.schema, table_input(Json::object(), table));
}

void GlueCatalog::send_pointer(const TableName& name, const std::string& from, const std::string& to) {
  const Json entry = existing_entry(name);
  if (metadata_location_in(entry) != from) {
    throw Error(ErrorKind::LostRace, std::format("another writer changed table \"{}\"", name.to_string()));
  }
  update_entry(name.schema, entry, table_input(entry, {name, to, metadata_files_.read(to)}));
}

// Glue cannot rename, so the entry is copied. A commit to the old one after that would be lost, so it is closed to
// writers, with the version check that deleting lacks. A crash leaves the table under one name or both.
void GlueCatalog::send_rename(const TableName& from, const TableName& to) {
  const Json entry = existing_entry(from);
  Json copy = table_input(entry);
  copy["Name"] = to.table;
  Json closed = table_input(entry);
  closed["Parameters"]["table_type"] = "RENAMED";
  // Another rename of this table writes the same entries, and must not be taken for this one.
  constexpr const char* kMarkKey = "frazil_rename";
  const std::string mark = random_uuid();
  copy["Parameters"][kMarkKey] = mark;
  closed["Parameters"][kMarkKey] = mark;
  const auto is_ours = [&](const Json& now) {
    return now.contains("Parameters") && text_in(now["Parameters"], kMarkKey) == mark;
  };
  const auto delete_entry = [&](const TableName& name) {
    change([&] { send_drop(name); }, [&] { return !has_table(name); });
  };
  const auto entry_is = [&](const TableName& name, const auto& test) {
    return fetch_entry(name).transform(test).value_or(false);
  };
  const auto is_copy = [&](const Json& now) {
    return is_ours(now) && metadata_location_in(now) == metadata_location_in(entry);
  };
  change([&] { create_entry(to.schema, copy); }, [&] { return entry_is(to, is_copy); });
  try {
    change([&] { update_entry(from.schema, entry, closed); }, [&] { return entry_is(from, is_ours); });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::CommitUnknown && entry_is(to, is_copy)) delete_entry(to);
    throw;
  }
  delete_entry(from);
}

void GlueCatalog::send_drop(const TableName& name) {
  client_.change("DeleteTable", {{"DatabaseName", name.schema}, {"Name", name.table}});
}

std::optional<GlueCatalog::Json> GlueCatalog::fetch_entry(const TableName& name) {
  return client_.get("GetTable", {{"DatabaseName", name.schema}, {"Name", name.table}}, "Table");
}

GlueCatalog::Json GlueCatalog::existing_entry(const TableName& name) {
  std::optional<Json> entry = fetch_entry(name);
  if (entry && is_iceberg_entry(*entry)) return *std::move(entry);
  throw Error(ErrorKind::UndefinedTable, std::format("table \"{}\" does not exist", name.to_string()));
}

Table GlueCatalog::table_of(const TableName& name, const Json& entry) {
  if (!is_iceberg_entry(entry)) {
    throw Error(ErrorKind::Unsupported, std::format("\"{}\" is in Glue, but is not an Iceberg table", name.to_string()),
                "Its files may be readable with read_parquet, read_csv or read_json.");
  }
  // Glue folds names to lower case.
  const std::string schema = text_in(entry, "DatabaseName");
  Table table{name_of(schema.empty() ? name.schema : schema, text_in(entry, "Name")), metadata_location_in(entry)};
  try {
    table.metadata = metadata_files_.read(table.metadata_location);
  } catch (const Error& error) {
    throw error.in("table " + quote_name(name.to_string()));
  }
  return table;
}

void GlueCatalog::create_entry(const std::string& schema, Json input) {
  client_.change("CreateTable", {{"DatabaseName", schema}, {"TableInput", std::move(input)}});
}

// Glue would keep every version of the entry, up to a quota that a busy table soon reaches.
void GlueCatalog::update_entry(const std::string& schema, const Json& entry, Json input) {
  const std::string version = text_in(entry, "VersionId");
  if (version.empty())
    throw Error(ErrorKind::Unsupported, "Glue gave the table no version, so a commit would be unsafe");
  client_.change(
      "UpdateTable",
      {{"DatabaseName", schema}, {"TableInput", std::move(input)}, {"VersionId", version}, {"SkipArchive", true}});
}

}  // namespace frazil::catalog
