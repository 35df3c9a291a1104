#include "catalog/rest/rest_catalog.h"

#include <format>
#include <ranges>

#include "base/text.h"
#include "catalog/call_retries.h"
#include "catalog/commit_evidence.h"
#include "catalog/rest/rest_messages.h"
#include "catalog/rest/staged_table.h"
#include "catalog/rest/vended_access.h"
#include "iceberg/metadata_json.h"

namespace frazil::catalog {
namespace {

using iceberg::as_string;
using iceberg::JsonObject;
using iceberg::list_of;

Table table_in(JsonObject& reply, const TableName& name) {
  return {name, reply.or_empty("metadata-location", as_string),
          std::make_shared<const iceberg::TableMetadata>(reply.required("metadata", iceberg::metadata_from_json))};
}

std::string schema_of(const iceberg::Json& levels) {
  return list_of(as_string)(levels) | std::views::join_with('.') | std::ranges::to<std::string>();
}

}  // namespace

RestCatalog::RestCatalog(const std::string& database, CatalogSettings settings, storage::AwsSettings aws,
                         storage::RoutingStore& store, Clock& clock)
    : RemoteCatalog(database, clock),
      client_(std::make_shared<RestClient>(database, std::move(settings), std::move(aws), clock)),
      store_(store) {}

bool RestCatalog::owns_files() {
  const CatalogSettings& settings = client_->settings();
  return settings.signing_name == "s3tables" || settings.warehouse.contains(":s3tablescatalog/");
}

// The protocol has it among the endpoints that go without saying, but few of the catalogs that list none have it.
bool RestCatalog::commits_tables_together() {
  return std::ranges::contains(client_->config().endpoints, "POST /v1/{prefix}/transactions/commit");
}

std::vector<std::string> RestCatalog::fetch_schemas() {
  if (auto schemas = fetch_namespaces("")) return *std::move(schemas);
  throw Error(ErrorKind::Io, std::format("there is no catalog at {}", client_->config().base_url),
              "Check its prefix and its warehouse in the config file's [catalogs] section.");
}

// AWS's catalogs have one level. Others that do refuse the question.
std::vector<std::string> RestCatalog::fetch_nested_schemas(const std::string& parent) {
  if (is_glue() || owns_files()) return {};
  try {
    return fetch_namespaces("?parent=" + encoded_namespace(parent)).value_or(std::vector<std::string>{});
  } catch (const Error& error) {
    using enum ErrorKind;
    if (error.kind() == InvalidArgument || error.kind() == Unsupported || error.kind() == PermissionDenied) return {};
    throw;
  }
}

std::optional<std::vector<std::string>> RestCatalog::fetch_namespaces(const std::string& query) {
  std::vector<std::string> schemas;
  const bool found = client_->get_pages("/namespaces" + query, [&](JsonObject& page) {
    schemas.append_range(page.or_empty("namespaces", list_of(schema_of)));
  });
  return found ? std::optional(std::move(schemas)) : std::nullopt;
}

std::optional<iceberg::Properties> RestCatalog::fetch_schema(const std::string& schema) {
  std::optional<iceberg::Properties> properties;
  client_->get(namespace_path(schema),
               [&](JsonObject& reply) { properties = reply.or_empty("properties", iceberg::as_properties); });
  return properties;
}

std::optional<std::vector<TableName>> RestCatalog::fetch_tables(const std::string& schema) {
  const auto identified = [&](const iceberg::Json& identifier) {
    return name_of(schema, JsonObject(identifier).required("name", as_string));
  };
  std::vector<TableName> names;
  const bool found = client_->get_pages(namespace_path(schema) + "/tables", [&](JsonObject& page) {
    names.append_range(page.or_empty("identifiers", list_of(identified)));
  });
  return found ? std::optional(std::move(names)) : std::nullopt;
}

std::optional<Table> RestCatalog::fetch_table(const TableName& name) {
  std::optional<Table> table;
  iceberg::Properties config;
  client_->get(table_path(name), [&](JsonObject& reply) {
    grant_vended_access(store_, client_, table.emplace(table_in(reply, name)), reply);
    config = reply.or_empty("config", iceberg::as_properties);
  });
  config.insert_range(client_->config().properties);
  if (table && equals_ignoring_case(config["scan-planning-mode"], "server")) {
    throw Error(ErrorKind::Unsupported,
                std::format("table \"{}\" may only be read by scans that its catalog plans", name.to_string()));
  }
  return table;
}

std::optional<std::string> RestCatalog::find_pointer(const TableName& name) {
  std::optional<std::string> pointer;
  client_->get(table_path(name), [&](JsonObject& reply) { pointer = reply.or_empty("metadata-location", as_string); });
  return pointer;
}

void RestCatalog::send_create_schema(const std::string& schema) {
  client_->change("POST", "/namespaces", create_namespace_body(schema), ErrorKind::DuplicateSchema);
}

void RestCatalog::send_drop_schema(const std::string& schema) {
  client_->change("DELETE", namespace_path(schema), std::nullopt, ErrorKind::SchemaNotEmpty);
}

void RestCatalog::send_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                         std::span<const std::string> removals) {
  client_->change("POST", namespace_path(schema) + "/properties", namespace_properties_body(updates, removals),
                  ErrorKind::LostRace);
}

void RestCatalog::send_register(const TableName& name, const std::string& metadata_location) {
  client_->change("POST", namespace_path(name.schema) + "/register", register_body(name, metadata_location, false),
                  ErrorKind::DuplicateTable);
}

// The request itself has no condition, so sending it again would undo the commits that followed the first.
void RestCatalog::send_pointer(const TableName& name, const std::string& from, const std::string& to) {
  if (find_pointer(name).value_or("") != from) {
    throw Error(ErrorKind::LostRace, std::format("another writer changed table \"{}\"", name.to_string()));
  }
  client_->change("POST", namespace_path(name.schema) + "/register", register_body(name, to, true),
                  ErrorKind::DuplicateTable);
}

void RestCatalog::send_rename(const TableName& from, const TableName& to) {
  client_->change("POST", "/tables/rename", rename_body(from, to), ErrorKind::DuplicateTable);
}

void RestCatalog::send_drop(const TableName& name) {
  client_->change("DELETE", std::format("{}?purgeRequested={}", table_path(name), owns_files()), std::nullopt,
                  ErrorKind::LostRace);
}

TableCommit RestCatalog::send_stage(TableCommit creation) {
  if (is_glue() && !owns_files()) place(creation, "", "Or give the database a location in Glue.");
  if (const std::optional<Table> staged = try_to_stage(creation)) return staged_creation(creation, *staged);
  return early_creation(creation, create_at_once(creation));
}

std::vector<Table> RestCatalog::send_commit(std::span<const TableCommit> commits) {
  const ErrorKind on_conflict = std::ranges::any_of(commits, is_creation) && commits.size() == 1
                                    ? ErrorKind::DuplicateTable
                                    : ErrorKind::LostRace;
  const auto sent = commits | std::views::transform(as_sent) | std::ranges::to<std::vector>();
  std::vector<Table> tables;
  if (sent.size() > 1) {
    client_->change("POST", "/transactions/commit", transaction_body(sent), on_conflict);
  } else if (const TableCommit& commit = sent.front(); !commit.updates.empty() || !is_creation(commits.front())) {
    client_->change("POST", table_path(commit.name), commit_body(commit), on_conflict,
                    [&](JsonObject& reply) { tables.push_back(table_in(reply, commit.name)); });
  }
  return tables;
}

Table RestCatalog::send_create(const TableCommit& creation, bool staged) {
  Table table;
  client_->change("POST", namespace_path(creation.name.schema) + "/tables", create_table_body(creation, staged),
                  ErrorKind::DuplicateTable, [&](JsonObject& reply) {
                    table = table_in(reply, creation.name);
                    grant_vended_access(store_, client_, table, reply);
                  });
  return table;
}

// Staging changes nothing that anyone sees, so it may be sent twice. S3 Tables refuses it as a bad request.
std::optional<Table> RestCatalog::try_to_stage(const TableCommit& creation) {
  for (CallRetries retries(clock());;) {
    try {
      return send_create(creation, true);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::Unsupported || error.kind() == ErrorKind::InvalidArgument) return std::nullopt;
      if (error.kind() != ErrorKind::CommitUnknown) throw;
      if (!retries.wait()) throw Error(ErrorKind::Io, error.message());
    }
  }
}

// The catalog chooses the UUID, so after a lost reply only a table's looks tell that it is ours. If it is a rival's
// after all, it is the very table that was asked for, and the first rows to be committed win.
Table RestCatalog::create_at_once(const TableCommit& creation) {
  std::optional<Table> table;
  bool was_lost = false;
  const auto send = [&] {
    try {
      table = send_create(creation, false);
    } catch (const Error& error) {
      was_lost |= error.kind() == ErrorKind::CommitUnknown;
      throw;
    }
  };
  change(send, [&] { return was_lost && (table = fetch_table(creation.name)) && is_just_made(creation, *table); });
  return table.value_or(Table{});
}

}  // namespace frazil::catalog
