#include "catalog/rest/rest_messages.h"

#include <ranges>

#include "catalog/commit_evidence.h"
#include "iceberg/partition_json.h"
#include "iceberg/requirement_json.h"
#include "iceberg/schema_json.h"
#include "iceberg/update_json.h"
#include "storage/http_client.h"

namespace frazil::catalog {
namespace {

using iceberg::JsonWriter;

std::string object_text(const std::function<void(JsonWriter&)>& write_members) {
  JsonWriter out;
  out.begin_object();
  write_members(out);
  out.end_object();
  return std::move(out).finish();
}

std::vector<std::string> levels_of(const std::string& schema) {
  return schema | std::views::split('.') | std::ranges::to<std::vector<std::string>>();
}

// A space is never a plus, which servers disagree on. Nor may a name of dots step out of its place in the path.
std::string path_segment(const std::string& name) {
  if (name == "." || name == "..")
    throw Error(ErrorKind::InvalidArgument, "a REST catalog cannot hold the name \"" + name + '"');
  return storage::percent_encoded(name);
}

void write_identifier(JsonWriter& out, std::string_view key, const TableName& name) {
  out.key(key);
  out.begin_object();
  out.member("namespace", levels_of(name.schema));
  out.member("name", name.table);
  out.end_object();
}

}  // namespace

std::string encoded_namespace(const std::string& schema) {
  constexpr char kLevelSeparator = '\x1F';
  std::string levels = schema;
  std::ranges::replace(levels, '.', kLevelSeparator);
  return path_segment(levels);
}

std::string namespace_path(const std::string& schema) { return "/namespaces/" + encoded_namespace(schema); }

std::string table_path(const TableName& name) {
  return namespace_path(name.schema) + "/tables/" + path_segment(name.table);
}

std::string create_namespace_body(const std::string& schema) {
  return object_text([&](JsonWriter& out) {
    out.member("namespace", levels_of(schema));
    out.member("properties", iceberg::Properties{});
  });
}

std::string namespace_properties_body(const iceberg::Properties& updates, std::span<const std::string> removals) {
  return object_text([&](JsonWriter& out) {
    out.member("updates", updates);
    out.member("removals", std::vector(removals.begin(), removals.end()));
  });
}

std::string register_body(const TableName& name, const std::string& metadata_location, bool overwrite) {
  return object_text([&](JsonWriter& out) {
    out.member("name", name.table);
    out.member("metadata-location", metadata_location);
    if (overwrite) out.member("overwrite", overwrite);
  });
}

std::string rename_body(const TableName& from, const TableName& to) {
  return object_text([&](JsonWriter& out) {
    write_identifier(out, "source", from);
    write_identifier(out, "destination", to);
  });
}

std::string create_table_body(const TableCommit& creation, bool staged) {
  using namespace iceberg;
  const std::vector<Update>& updates = creation.updates;
  return object_text([&](JsonWriter& out) {
    out.member("name", creation.name.table);
    out.member("stage-create", staged);
    if (const auto* added = first_of<AddSchema>(updates)) out.member("schema", added->schema);
    if (const auto* added = first_of<AddPartitionSpec>(updates)) out.member("partition-spec", added->spec);
    if (const auto* added = first_of<AddSortOrder>(updates)) out.member("write-order", added->order);
    if (const auto* set = first_of<SetLocation>(updates); set != nullptr && !set->location.empty()) {
      out.member("location", set->location);
    }
    Properties properties;
    if (const auto* set = first_of<SetProperties>(updates)) properties = set->updates;
    if (const auto* version = first_of<UpgradeFormatVersion>(updates)) {
      properties["format-version"] = std::to_string(version->format_version);
    }
    out.member("properties", properties);
  });
}

std::string commit_body(const TableCommit& commit) {
  return object_text([&](JsonWriter& out) {
    write_identifier(out, "identifier", commit.name);
    out.member("requirements", commit.requirements);
    out.member("updates", commit.updates);
  });
}

std::string transaction_body(std::span<const TableCommit> commits) {
  return object_text([&](JsonWriter& out) {
    out.key("table-changes");
    out.begin_array();
    for (const TableCommit& commit : commits) out.literal(commit_body(commit));
    out.end_array();
  });
}

}  // namespace frazil::catalog
