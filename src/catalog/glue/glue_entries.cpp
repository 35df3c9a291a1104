#include "catalog/glue/glue_entries.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <format>

#include "base/text.h"
#include "base/utf8.h"

namespace frazil::catalog {
namespace {

using GlueJson = nlohmann::json;

constexpr std::array<std::pair<const char*, const char*>, 2> kDatabaseMembers{
    {{"location", "LocationUri"}, {"comment", "Description"}}};

// Glue refuses an input with members that only its replies have.
GlueJson members_of(const GlueJson& entry, std::initializer_list<const char*> keys) {
  GlueJson kept = GlueJson::object();
  for (const char* key : keys) {
    if (entry.contains(key) && !entry[key].is_null()) kept[key] = entry[key];
  }
  return kept;
}

std::string parameter_in(const GlueJson& entry, const char* key) {
  return entry.contains("Parameters") ? text_in(entry["Parameters"], key) : "";
}

// Only for show: engines take the real types from the metadata.
std::string hive_type(const iceberg::Type& type) {
  using enum iceberg::TypeId;
  std::string members;
  for (const iceberg::Field& field : type.fields) {
    members += (members.empty() ? "" : ",") + (type.id == Struct ? field.name + ":" : "") + hive_type(field.type);
  }
  // clang-format off
  switch (type.id) {
    case Boolean:       return "boolean";
    case Int:           return "int";
    case Long:          return "bigint";
    case Float:         return "float";
    case Double:        return "double";
    case Decimal:       return std::format("decimal({},{})", type.precision, type.scale);
    case Date:          return "date";
    case Timestamp:
    case Timestamptz:
    case TimestampNs:
    case TimestamptzNs: return "timestamp";
    case Fixed:
    case Binary:        return "binary";
    case Struct:        return "struct<" + members + ">";
    case List:          return "array<" + members + ">";
    case Map:           return "map<" + members + ">";
    default:            return "string";
  }
  // clang-format on
}

bool fits_glue(std::string_view text, std::size_t max_characters) {
  return count_characters(text) <= max_characters &&
         std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; });
}

// Glue would refuse the whole commit for one column that it cannot show.
GlueJson shown_columns(const iceberg::Schema& schema) {
  constexpr std::size_t kMaxNameCharacters = 255;
  constexpr std::size_t kMaxTypeCharacters = 131'072;
  GlueJson columns = GlueJson::array();
  for (const iceberg::Field& field : schema.fields) {
    const std::string type = hive_type(field.type);
    if (!fits_glue(field.name, kMaxNameCharacters) || !fits_glue(type, kMaxTypeCharacters)) continue;
    columns.push_back({{"Name", field.name},
                       {"Type", type},
                       {"Parameters",
                        {{"iceberg.field.id", std::to_string(field.id)},
                         {"iceberg.field.optional", field.required ? "false" : "true"},
                         {"iceberg.field.current", "true"}}}});
  }
  return columns;
}

// Glue's users write comments on columns there, and nowhere else.
void keep_comments(const GlueJson& old_columns, GlueJson& columns) {
  for (const GlueJson& old_column : old_columns) {
    if (text_in(old_column, "Comment").empty()) continue;
    for (GlueJson& column : columns) {
      if (text_in(column, "Name") == text_in(old_column, "Name")) column["Comment"] = old_column["Comment"];
    }
  }
}

}  // namespace

std::string text_in(const GlueJson& entry, const char* key) {
  return entry.contains(key) && entry[key].is_string() ? entry[key].get<std::string>() : "";
}

iceberg::Properties database_properties(const GlueJson& database) {
  iceberg::Properties properties;
  if (database.contains("Parameters") && database["Parameters"].is_object()) {
    for (const auto& item : database["Parameters"].items())
      properties[item.key()] = parameter_in(database, item.key().c_str());
  }
  for (const auto& [property, member] : kDatabaseMembers) {
    if (std::string text = text_in(database, member); !text.empty()) properties[property] = std::move(text);
  }
  return properties;
}

GlueJson database_input(const GlueJson& database, iceberg::Properties properties) {
  GlueJson input =
      members_of(database, {"Name", "CreateTableDefaultPermissions", "TargetDatabase", "FederatedDatabase"});
  for (const auto& [property, member] : kDatabaseMembers) {
    if (auto found = properties.extract(property)) input[member] = found.mapped();
  }
  input["Parameters"] = properties;
  return input;
}

bool is_iceberg_entry(const GlueJson& table) {
  return equals_ignoring_case(parameter_in(table, "table_type"), "iceberg") && !metadata_location_in(table).empty();
}

std::string metadata_location_in(const GlueJson& table) { return parameter_in(table, "metadata_location"); }

GlueJson table_input(const GlueJson& table) {
  return members_of(table, {"Name", "Description", "Owner", "Retention", "StorageDescriptor", "PartitionKeys",
                            "TableType", "Parameters"});
}

GlueJson table_input(const GlueJson& table, const Table& next) {
  GlueJson input = table_input(table);
  input["Name"] = next.name.table;
  input["TableType"] = "EXTERNAL_TABLE";
  GlueJson& parameters = input["Parameters"];
  parameters["table_type"] = "ICEBERG";
  parameters["metadata_location"] = next.metadata_location;
  if (const std::string previous = metadata_location_in(table); !previous.empty()) {
    parameters["previous_metadata_location"] = previous;
  }
  GlueJson& storage = input["StorageDescriptor"];
  GlueJson columns = shown_columns(next.metadata->schema());
  keep_comments(storage["Columns"], columns);
  storage["Columns"] = std::move(columns);
  storage["Location"] = next.metadata->location;
  return input;
}

}  // namespace frazil::catalog
