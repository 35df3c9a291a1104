#include "stream/delivery/schema_text.h"

#include <nlohmann/json.hpp>

#include "storage/location.h"
#include "stream/registry/registry.h"
#include "stream/schema/bundle.h"

namespace frazil::stream {

std::optional<std::string> schema_file(std::string_view schema) {
  const std::size_t first = schema.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  const bool is_text = first == std::string_view::npos || schema[first] == '{' || schema[first] == '[' ||
                       schema == "true" || schema == "false";
  if (is_text || names_registry(schema)) return std::nullopt;
  return storage::local_path(schema);
}

SchemaText fetch_schema_text(const Environment& environment, const std::string& typed) {
  if (const auto path = schema_file(typed)) return {.json = bundle_schema_file(*path, environment.check_file)};
  if (!names_registry(typed)) return {.json = typed};
  const auto registry = connect_registry(typed, environment.connections, environment.lake.clock(), environment.stop);
  return {.json = registry->fetch_schema(), .registry = typed};
}

bool is_same_json(const std::string& a, const std::string& b) {
  return a == b || nlohmann::json::parse(a, nullptr, false) == nlohmann::json::parse(b, nullptr, false);
}

}  // namespace frazil::stream
