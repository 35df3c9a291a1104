#include "cli/config_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <istream>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "cli/catalogs_config.h"
#include "cli/security_config.h"
#include "stream/source/kafka/kafka_client.h"

namespace frazil::cli {
namespace {

constexpr std::size_t kMaxConfigBytes = std::size_t{16} << 20U;
constexpr std::ptrdiff_t kMaxDots = 1000;

// The parser recurses for each part of a dotted key.
void check_dots(std::string_view text) {
  for (const auto [index, line] : text | std::views::split('\n') | std::views::enumerate) {
    if (std::ranges::count(line, '.') <= kMaxDots) continue;
    throw Error(ErrorKind::LimitExceeded, std::format("line {} has more than {} dots", index + 1, kMaxDots));
  }
}

// The parser's own description of a fault quotes what it saw.
toml::table parse_toml(std::string_view text) {
  check_dots(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const toml::source_position place = error.source().begin;
    throw Error(ErrorKind::Syntax, std::format("line {} is not valid TOML, at column {}", place.line, place.column),
                "Write each key once, as key = \"value\", with text in straight quotes, plain spaces, and LF or CRLF "
                "line ends.");
  }
}

std::string config_value(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return std::format("{}", number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  throw Error(ErrorKind::InvalidArgument,
              std::format("the value on line {} must be text, a number, true or false", node.source().begin.line));
}

void collect_entries(const toml::table& table, const std::vector<std::string>& sections,
                     std::vector<ConfigEntry>& entries) {
  for (const auto& [key, node] : table) {
    if (const toml::table* section = node.as_table()) {
      std::vector<std::string> path = sections;
      path.emplace_back(key.str());
      // It has no keys to be known by, and would be passed over in silence.
      if (section->empty() && path.size() == 2 && path.front() == "catalogs") entries.push_back({path, "uri", {""}});
      collect_entries(*section, path, entries);
      continue;
    }
    ConfigEntry& entry = entries.emplace_back(sections, std::string(key.str()));
    if (const toml::array* items = node.as_array()) {
      for (const toml::node& item : *items) entry.values.push_back(config_value(item));
    } else {
      entry.values.push_back(config_value(node));
    }
  }
}

// No shell has done so, and a folder named ~ is never what was meant.
void expand_home(ConfigEntry& entry) {
  const bool holds_paths =
      entry.sections.empty() ? entry.key == "warehouse" : entry.sections[0] == "tls" || entry.sections[0] == "access";
  const char* home = std::getenv("HOME");
  for (std::string& value : entry.values) {
    if (holds_paths && home != nullptr && value.starts_with("~/")) value.replace(0, 1, home);
  }
}

// Where the value of a key such as "aws.region" belongs, or null if it is in none of the three sections.
std::string* connection_setting(stream::ConnectionSettings& settings, const std::string& key) {
  if (key.starts_with("kafka.")) return &settings.kafka[key.substr(key.find('.') + 1)];
  if (key == "registry.url") return &settings.registry_url;
  if (key == "registry.user") return &settings.registry_user;
  if (key == "registry.password") return &settings.registry_password;
  if (key == "aws.region") return &settings.aws.region;
  if (key == "aws.endpoint") return &settings.aws.endpoints[""];
  if (key == "aws.s3-endpoint") return &settings.aws.endpoints["s3"];
  if (key == "aws.kinesis-endpoint") return &settings.aws.endpoints["kinesis"];
  if (key == "aws.glue-endpoint") return &settings.aws.endpoints["glue"];
  if (!key.starts_with("registry.") && !key.starts_with("aws.")) return nullptr;
  throw Error(ErrorKind::InvalidArgument, "unknown key \"" + key + '"',
              key.starts_with("aws.")
                  ? "[aws] takes region, endpoint, s3-endpoint, kinesis-endpoint and glue-endpoint. Credentials "
                    "come from AWS's environment variables and profiles."
                  : "[registry] takes url, user and password.");
}

void check_connections(const stream::ConnectionSettings& settings) {
  if (!settings.kafka.empty()) stream::check_kafka_properties(settings.kafka);
  if (settings.registry_url.empty() && !(settings.registry_user + settings.registry_password).empty()) {
    throw Error(ErrorKind::InvalidArgument, "[registry] has credentials, but no url",
                "They are sent to that registry alone.");
  }
}

}  // namespace

// The parser would seek in a stream, and the file may be a pipe from a store of secrets.
std::string config_text(std::istream& file) {
  std::string text;
  for (char c = 0; file.get(c); text += c) {
    if (text.size() == kMaxConfigBytes) {
      throw Error(ErrorKind::LimitExceeded, std::format("it is larger than {} MB", kMaxConfigBytes >> 20U));
    }
  }
  const std::string_view valid = std::string_view(text).substr(0, valid_utf8_size(text));
  if (valid.size() == text.size()) return text;
  throw Error(ErrorKind::Syntax, std::format("line {} is not UTF-8", std::ranges::count(valid, '\n') + 1),
              "Save the file as UTF-8.");
}

ConfigFile read_config_file(std::istream& text) {
  std::vector<ConfigEntry> entries;
  collect_entries(parse_toml(config_text(text)), {}, entries);
  ConfigFile file;
  for (ConfigEntry& entry : entries) {
    expand_home(entry);
    if (take_security_entry(entry, file.security) || take_catalog_entry(entry, file.catalogs)) continue;
    const std::string key = join(entry.sections, ".") + "." + entry.key;
    if (std::string* setting = connection_setting(file.connections, key)) {
      *setting = join(entry.values, ",");
    } else {
      file.options.push_back(std::move(entry));
    }
  }
  check_connections(file.connections);
  check_catalogs(file.catalogs);
  check_security(file.security);
  return file;
}

}  // namespace frazil::cli
