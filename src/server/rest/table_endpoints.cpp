#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "catalog/commit_evidence.h"
#include "iceberg/metadata_json.h"
#include "iceberg/partition_json.h"
#include "iceberg/requirement_json.h"
#include "iceberg/schema_json.h"
#include "iceberg/update_json.h"
#include "server/rest/endpoints.h"
#include "server/rest/identifiers.h"
#include "server/rest/locations.h"
#include "server/rest/lookups.h"
#include "table/access/table_paths.h"
#include "table/definition.h"
#include "table/foreign/foreign_commit.h"
#include "table/foreign/foreign_definition.h"
#include "table/history/metadata_names.h"
#include "table/managed.h"

namespace frazil::server::rest {
namespace {

using catalog::TableCommit;
using catalog::TableName;
using iceberg::JsonObject;
using iceberg::JsonWriter;

// A staged table has no file yet.
Reply table_reply(const Call& call, const std::optional<std::string>& metadata_location,
                  const iceberg::TableMetadata& metadata) {
  return object_reply([&](JsonWriter& out) {
    out.member("metadata-location", metadata_location);
    out.member("metadata", metadata);
    out.member("config", call.table_config ? call.table_config(metadata.location) : iceberg::Properties{});
  });
}

Reply table_reply(const Call& call, const catalog::Table& table) {
  return table_reply(call, table.metadata_location, *table.metadata);
}

// Whether a parameter that is one of two words, in any letter case, is the second.
bool query_chooses(const Call& call, const std::string& name, const std::string& usual, const std::string& other) {
  const std::string word = to_lower(call.query(name).value_or(usual));
  if (word == usual || word == other) return word == other;
  throw Error(ErrorKind::InvalidArgument, name + " must be " + usual + " or " + other + ", not " + quote_literal(word));
}

Reply list_tables(const Call& call) {
  const std::string schema = namespace_in_path(call);
  if (!check_namespace(call.catalog(), schema)) return identifiers_reply(call, {});
  return identifiers_reply(call, call.catalog().list_tables(schema));
}

Reply create_table(const Call& call) {
  table::ForeignDefinition definition{.name = {.schema = namespace_in_path(call)}};
  bool is_staged = false;
  call.read_body([&](JsonObject& body) {
    definition.name.table = body.required("name", name_from_json);
    definition.schema = body.required("schema", iceberg::schema_from_json);
    definition.spec = body.or_empty("partition-spec", iceberg::proposed_spec_from_json);
    definition.order = body.or_empty("write-order", iceberg::proposed_order_from_json);
    definition.location = body.or_empty("location", iceberg::as_string);
    definition.properties = body.or_empty("properties", iceberg::as_properties);
    is_staged = body.or_empty("stage-create", iceberg::as_bool);
  });
  admit_folders(call, definition.location, definition.properties);
  check_free(call.catalog(), definition.name, Relation::Table);
  if (is_staged) return table_reply(call, std::nullopt, table::stage_foreign(call.lake, std::move(definition)));
  return table_reply(call, table::create_foreign(call.lake, std::move(definition)));
}

Reply register_table(const Call& call) {
  TableName name{.schema = namespace_in_path(call)};
  std::string file;
  bool overwrites = false;
  call.read_body([&](JsonObject& body) {
    name.table = body.required("name", name_from_json);
    file = body.required("metadata-location", iceberg::as_string);
    overwrites = body.or_empty("overwrite", iceberg::as_bool);
  });
  check_schema(call.catalog(), name.schema);
  const bool replaces = overwrites && std::ranges::contains(call.catalog().list_tables(name.schema), name);
  if (!replaces) check_free(call.catalog(), name, Relation::Table);
  try {
    const TableName replaced = replaces ? name : TableName{};
    admit_metadata_file(call, file, replaced);
    check_adoption(call.policy, file, replaced);
    if (replaces) {
      table::register_over(call.lake, name, file);
    } else {
      table::register_table(call.lake, name, file);
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Corrupt) throw;
    throw Error(ErrorKind::InvalidArgument, error.message());
  }
  return table_reply(call, existing_table(call.catalog(), name));
}

Reply load_table(const Call& call) {
  const catalog::Table table = existing_table(call.catalog(), identifier_in_path(call, "table"));
  if (!query_chooses(call, "snapshots", "all", "refs")) return table_reply(call, table);
  iceberg::TableMetadata metadata = *table.metadata;
  std::set<std::int64_t> named;
  for (const auto& [name, ref] : metadata.refs) named.insert(ref.snapshot_id);
  std::erase_if(metadata.snapshots, [&](const auto& snapshot) { return !named.contains(snapshot.snapshot_id); });
  return table_reply(call, table.metadata_location, metadata);
}

Reply find_table(const Call& call) {
  check_table(call.catalog(), identifier_in_path(call, "table"));
  return no_content();
}

TableCommit commit_from_json(TableName name, JsonObject& object) {
  return {.name = std::move(name),
          .requirements = object.required("requirements", iceberg::list_of(iceberg::requirement_from_json)),
          .updates = object.required("updates", iceberg::list_of(iceberg::update_from_json))};
}

std::vector<catalog::Table> commit_all(const Call& call, std::span<const TableCommit> commits) {
  for (const TableCommit& commit : commits) {
    if (is_creation(commit)) {
      if (const auto taken = call.catalog().load_table(commit.name))
        throw Error(ErrorKind::DuplicateTable, "Requirement failed: table already exists: " + taken->name.to_string());
      check_free(call.catalog(), commit.name, Relation::Table);
      admit_commit(call, commit, nullptr);
    } else {
      const catalog::Table base = existing_table(call.catalog(), commit.name);
      admit_commit(call, commit, &base);
    }
  }
  return table::commit_foreign(call.lake, commits);
}

Reply commit_table(const Call& call) {
  const TableName name = identifier_in_path(call, "table");
  TableCommit commit;
  call.read_body([&](JsonObject& body) {
    if (body.optional("identifier", identifier_from_json).value_or(name) != name)
      throw Error(ErrorKind::InvalidArgument, "\"identifier\" is not the table in the path");
    commit = commit_from_json(name, body);
  });
  return table_reply(call, commit_all(call, {&commit, 1}).front());
}

Reply commit_transaction(const Call& call) {
  std::vector<TableCommit> commits;
  call.read_body([&](JsonObject& body) {
    commits = body.required("table-changes", iceberg::list_of([](const iceberg::Json& json) {
                              JsonObject change(json);
                              return commit_from_json(change.required("identifier", identifier_from_json), change);
                            }));
  });
  if (!commits.empty()) commit_all(call, commits);
  return no_content();
}

Reply drop_table(const Call& call) {
  const TableName name = identifier_in_path(call, "table");
  const bool purge = query_chooses(call, "purgeRequested", "false", "true");
  check_table(call.catalog(), name);
  table::drop_table(call.lake, name, purge);
  return no_content();
}

Reply rename_table(const Call& call) {
  const auto [from, to] = renaming_in_body(call);
  table::check_may_alter(existing_table(call.catalog(), from));
  table::check_not_metadata_name(to.table);
  check_free_for(call.catalog(), from, to);
  call.catalog().rename_table(from, to);
  return no_content();
}

// Reports of scans and commits are taken, so that clients log no failure, and not kept.
Reply report_metrics(const Call& call) {
  call.read_body([](JsonObject& body) { body.required("report-type", iceberg::as_string); });
  existing_table(call.catalog(), identifier_in_path(call, "table"));
  return no_content();
}

}  // namespace

std::vector<Endpoint> table_endpoints() {
  return {{"GET", "/namespaces/{namespace}/tables", list_tables},
          {"POST", "/namespaces/{namespace}/tables", create_table},
          {"POST", "/namespaces/{namespace}/register", register_table},
          {"GET", "/namespaces/{namespace}/tables/{table}", load_table},
          {"HEAD", "/namespaces/{namespace}/tables/{table}", find_table},
          {"POST", "/namespaces/{namespace}/tables/{table}", commit_table},
          {"DELETE", "/namespaces/{namespace}/tables/{table}", drop_table},
          {"POST", "/namespaces/{namespace}/tables/{table}/metrics", report_metrics},
          {"POST", "/tables/rename", rename_table},
          {"POST", "/transactions/commit", commit_transaction}};
}

}  // namespace frazil::server::rest
