#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "catalog/catalog_settings.h"
#include "server/gate.h"
#include "stream/source/settings.h"

namespace frazil::cli {

// A key of the config file, with its value as an option would take it.
struct ConfigEntry {
  std::vector<std::string> sections;
  std::string key;
  std::vector<std::string> values;  // several for an array
};

struct ConfigFile {
  // From the sections `kafka`, `registry` and `aws`. No option sets these, since other users can read a command line.
  stream::ConnectionSettings connections;
  // From the sections `users`, `tls` and `access`.
  server::SecuritySettings security;
  catalog::NamedCatalogs catalogs;
  // All the rest, for the command line's parser to judge.
  std::vector<ConfigEntry> options;
};

// Throws LimitExceeded, or Syntax unless it is UTF-8.
std::string config_text(std::istream& file);

// Reads TOML. Throws Syntax or InvalidArgument, naming a line or a key but never a value, which may be a secret.
ConfigFile read_config_file(std::istream& text);

}  // namespace frazil::cli
