#include "cli/security_config.h"

#include <algorithm>
#include <format>

#include "base/text.h"
#include "server/auth/crypto.h"

namespace frazil::cli {
namespace {

constexpr std::size_t kMd5Digits = 32;

std::string dotted_key(const ConfigEntry& entry) { return join(entry.sections, ".") + "." + entry.key; }

Error unknown_key(const ConfigEntry& entry, std::string hint) {
  return {ErrorKind::InvalidArgument, std::format("unknown key \"{}\"", dotted_key(entry)), std::move(hint)};
}

void require_value(bool holds, const ConfigEntry& entry, std::string_view expected) {
  if (!holds) throw Error(ErrorKind::InvalidArgument, std::format("\"{}\" must be {}", dotted_key(entry), expected));
}

bool is_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void take_user_entry(const ConfigEntry& entry, server::Users& users) {
  constexpr const char* kHint = "[users.NAME] takes role, scram, md5 and token-sha256. `frazil user NAME` writes them.";
  constexpr std::string_view kHash = "a hash, as `frazil user` writes it";
  if (entry.sections.size() != 2) throw unknown_key(entry, kHint);
  server::check_user_name(entry.sections[1]);
  server::User& user = users[entry.sections[1]];
  const std::string value = join(entry.values, ",");
  if (entry.key == "role") {
    const auto* name = std::ranges::find(sql::kRoleNames, value);
    require_value(name != sql::kRoleNames.end(), entry, "admin, writer or reader");
    user.role = static_cast<sql::Role>(name - sql::kRoleNames.begin());
  } else if (entry.key == "scram") {
    user.scram = server::ScramSecret::parse(value);
    require_value(user.scram.has_value(), entry, kHash);
  } else if (entry.key == "md5") {
    require_value(value.starts_with("md5") && is_hex(value.substr(3), kMd5Digits), entry, kHash);
    user.md5 = value;
  } else if (entry.key == "token-sha256") {
    require_value(is_hex(value, 2 * server::kSha256Size), entry, kHash);
    user.token_sha256 = value;
  } else {
    throw unknown_key(entry, kHint);
  }
}

void take_tls_entry(const ConfigEntry& entry, std::optional<server::TlsFiles>& files) {
  const std::string key = dotted_key(entry);
  if (key != "tls.certificate" && key != "tls.key") throw unknown_key(entry, "[tls] takes certificate and key.");
  require_value(entry.values.size() == 1, entry, "the path of a PEM file");
  if (!files) files.emplace();
  (key == "tls.key" ? files->key : files->certificate) = entry.values.front();
}

// A relative folder would open another each time that the server is started somewhere else.
std::vector<std::string> folders_in(const ConfigEntry& entry) {
  for (const std::string& folder : entry.values) {
    const bool is_bucket = folder.starts_with("s3://") && folder.size() > std::string_view("s3://").size();
    require_value(folder.starts_with('/') || folder.starts_with("file:/") || is_bucket, entry,
                  "a list of absolute paths and s3:// URIs");
    require_value(!folder.contains('*'), entry, "a list of folders, without wildcards");
  }
  return entry.values;
}

void take_access_entry(const ConfigEntry& entry, server::SecuritySettings& settings) {
  const std::string key = dotted_key(entry);
  if (key == "access.import") {
    settings.access.imports = folders_in(entry);
  } else if (key == "access.export") {
    settings.access.exports = folders_in(entry);
  } else if (key == "access.locations") {
    settings.access.locations = folders_in(entry);
  } else if (key == "access.sources") {
    require_value(std::ranges::all_of(entry.values, [](const std::string& start) { return start.contains(':'); }),
                  entry, "a list of addresses, such as kafka://broker:9092");
    settings.access.sources.append_range(entry.values);
  } else if (key == "access.hosts") {
    for (const std::string& host : entry.values) settings.hosts.push_back(to_lower(host));
  } else {
    throw unknown_key(entry, "[access] takes import, export, locations, sources and hosts.");
  }
}

}  // namespace

bool take_security_entry(const ConfigEntry& entry, server::SecuritySettings& settings) {
  const std::string section = entry.sections.empty() ? "" : entry.sections.front();
  if (section == "users") {
    take_user_entry(entry, settings.users);
  } else if (section == "tls") {
    take_tls_entry(entry, settings.tls);
  } else if (section == "access") {
    take_access_entry(entry, settings);
  } else {
    return false;
  }
  return true;
}

void check_security(const server::SecuritySettings& settings) {
  if (settings.tls && (settings.tls->certificate.empty() || settings.tls->key.empty())) {
    throw Error(ErrorKind::InvalidArgument, "[tls] needs both certificate and key");
  }
  for (const auto& [name, user] : settings.users) {
    if (user.scram || !user.md5.empty() || !user.token_sha256.empty()) continue;
    throw Error(ErrorKind::InvalidArgument, std::format("user {} has neither a password nor a token", quote_name(name)),
                "`frazil user` writes a whole entry.");
  }
}

}  // namespace frazil::cli
