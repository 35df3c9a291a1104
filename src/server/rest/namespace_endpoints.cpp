#include <set>

#include "base/text.h"
#include "base/utf8.h"
#include "catalog/catalogs.h"
#include "server/rest/endpoints.h"
#include "server/rest/identifiers.h"
#include "server/rest/lookups.h"

namespace frazil::server::rest {
namespace {

using iceberg::JsonObject;
using iceberg::JsonWriter;
using iceberg::Properties;

// What the catalog's columns hold.
constexpr std::size_t kMaxKeyCharacters = 255;
constexpr std::size_t kMaxValueCharacters = 1000;

// Iceberg's JDBC catalog marks a namespace with `exists`.
void check_property(const std::string& key, const std::string& value) {
  check_utf8(key);
  check_utf8(value);
  if (key == "exists" || to_lower(key).starts_with("frazil."))
    throw Error(ErrorKind::InvalidArgument, "namespace property " + quote_literal(key) + " is reserved");
  if (key.empty() || count_characters(key) > kMaxKeyCharacters || count_characters(value) > kMaxValueCharacters) {
    throw Error(ErrorKind::InvalidArgument,
                "a namespace property takes a key of 1 to 255 characters, and a value of up to 1000");
  }
}

Reply namespace_reply(const std::string& schema, const Properties& properties) {
  return object_reply([&](JsonWriter& out) {
    out.member("namespace", levels_of(schema));
    out.member("properties", properties);
  });
}

Reply list_namespaces(const Call& call) {
  std::string parent = call.query("parent").value_or("");
  if (!parent.empty()) {
    parent = namespace_from_text(parent);
    check_namespace(call.catalog(), parent);
  }
  return page_reply(call, "namespaces", child_namespaces(call.catalog(), parent),
                    [](JsonWriter& out, const std::string& schema) { write_json(out, levels_of(schema)); });
}

Reply create_namespace(const Call& call) {
  std::string schema;
  Properties properties;
  call.read_body([&](JsonObject& body) {
    schema = body.required("namespace", namespace_from_json);
    properties = body.or_empty("properties", iceberg::as_properties);
  });
  catalog::check_schema_name(schema);
  for (const auto& [key, value] : properties) check_property(key, value);
  if (const auto taken = call.catalog().find_schema(schema)) {
    throw Error(ErrorKind::DuplicateSchema, "Namespace already exists: " + *taken,
                taken == schema ? "" : "Namespaces must differ by more than letter case.");
  }
  call.catalog().create_schema(schema);
  if (!properties.empty()) call.catalog().update_schema_properties(schema, properties, {});
  return namespace_reply(schema, properties);
}

Reply load_namespace(const Call& call) {
  const std::string schema = namespace_in_path(call);
  const bool is_schema = check_namespace(call.catalog(), schema);
  return namespace_reply(schema, is_schema ? call.catalog().schema_properties(schema) : Properties{});
}

Reply find_namespace(const Call& call) {
  check_namespace(call.catalog(), namespace_in_path(call));
  return no_content();
}

Reply drop_namespace(const Call& call) {
  const std::string schema = namespace_in_path(call);
  if (const auto children = child_namespaces(call.catalog(), schema); !children.empty()) {
    throw Error(ErrorKind::SchemaNotEmpty, "Namespace " + schema + " is not empty: it holds " + children.front());
  }
  check_schema(call.catalog(), schema);
  call.catalog().drop_schema(schema);
  return no_content();
}

Reply update_namespace(const Call& call) {
  const std::string schema = namespace_in_path(call);
  Properties updates;
  std::set<std::string> removals;
  call.read_body([&](JsonObject& body) {
    updates = body.or_empty("updates", iceberg::as_properties);
    removals.insert_range(body.or_empty("removals", iceberg::list_of(iceberg::as_string)));
  });
  for (const std::string& key : removals) check_property(key, {});
  std::vector<std::string> updated;
  for (const auto& [key, value] : updates) {
    check_property(key, value);
    if (removals.contains(key))
      return error_reply(HttpStatus::UnprocessableContent, quote_literal(key) + " is both updated and removed");
    updated.push_back(key);
  }

  check_schema(call.catalog(), schema);
  const Properties before = call.catalog().schema_properties(schema);
  std::vector<std::string> removed;
  std::vector<std::string> missing;
  for (const std::string& key : removals) (before.contains(key) ? removed : missing).push_back(key);
  call.catalog().update_schema_properties(schema, updates, removed);
  return object_reply([&](JsonWriter& out) {
    out.member("updated", updated);
    out.member("removed", removed);
    out.member("missing", missing);
  });
}

}  // namespace

std::vector<Endpoint> namespace_endpoints() {
  return {{"GET", "/namespaces", list_namespaces},
          {"POST", "/namespaces", create_namespace},
          {"GET", "/namespaces/{namespace}", load_namespace},
          {"HEAD", "/namespaces/{namespace}", find_namespace},
          {"DELETE", "/namespaces/{namespace}", drop_namespace},
          {"POST", "/namespaces/{namespace}/properties", update_namespace}};
}

}  // namespace frazil::server::rest
