#include "server/pgwire/startup.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>

#include "base/text.h"
#include "engine/engine.h"
#include "server/pgwire/fields.h"
#include "server/pgwire/replies.h"

namespace frazil::server::pgwire {
namespace {

// These stand where a start-up message has its version.
constexpr std::uint32_t kCancelRequest = 80'877'102;
constexpr std::uint32_t kSslRequest = 80'877'103;
constexpr std::uint32_t kGssRequest = 80'877'104;
constexpr std::uint32_t kVersion = 3U << 16U;

constexpr auto kReportedSettings = std::to_array<std::string_view>(
    {"application_name", "client_encoding", "DateStyle", "default_transaction_read_only", "in_hot_standby",
     "integer_datetimes", "IntervalStyle", "is_superuser", "search_path", "server_encoding", "server_version",
     "session_authorization", "standard_conforming_strings", "TimeZone"});

constexpr auto kWordsForNo = std::to_array<std::string_view>({"false", "off", "no", "0"});

StartupParameters read_parameters(Channel& channel, std::uint32_t version, FieldReader& in) {
  if (version >> 16U != kVersion >> 16U) {
    throw Error(ErrorKind::Unsupported, std::format("unsupported frontend protocol {}.{}: the server speaks 3.0",
                                                    version >> 16U, version & 0xFFFFU));
  }
  StartupParameters parameters;
  std::vector<std::string> extensions;
  for (std::string name = in.string(); !name.empty(); name = in.string()) {
    std::string value = in.string();
    if (name.starts_with("_pq_.")) {
      extensions.push_back(name);
    } else {
      parameters.emplace_back(name, std::move(value));
    }
  }
  in.expect_end();
  if (version != kVersion || !extensions.empty()) {
    channel.send_with(Reply::NegotiateProtocolVersion, [&](std::string& out) {
      append_integer<std::uint32_t>(out, kVersion);
      append_integer<std::uint32_t>(out, static_cast<std::uint32_t>(extensions.size()));
      for (const std::string& name : extensions) append_string(out, name);
    });
  }
  return parameters;
}

// Words are set apart by white space, and a backslash makes the next character plain.
std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (std::string_view(" \t\r\n").contains(text[at])) {
      words.emplace_back();
    } else {
      if (text[at] == '\\' && at + 1 < text.size()) ++at;
      words.back() += text[at];
    }
  }
  std::erase(words, "");
  return words;
}

// `-c name=value`, `-cname=value` and `--name=value`.
void apply_options(std::string_view options, sql::Session& session) {
  const std::vector<std::string> words = split_words(options);
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool is_setting = word->starts_with("-c") || word->starts_with("--");
    const std::string setting = !is_setting ? "" : *word == "-c" && word + 1 != words.end() ? *++word : word->substr(2);
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      throw Error(ErrorKind::Syntax, std::format("invalid connection option \"{}\"", *word), "Write -c name=value.");
    }
    std::string name = setting.substr(0, equals);
    std::ranges::replace(name, '-', '_');
    session.set(name, setting.substr(equals + 1));
  }
}

// Drivers send parameters of their own making, which are no reason to turn them away.
void set_if_known(const std::string& name, const std::string& value, sql::Session& session) {
  try {
    session.set(name, value);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::UndefinedObject) throw;
  }
}

}  // namespace

std::variant<StartupParameters, CancelKey> read_startup(Channel& channel, const std::optional<Tls>& tls) {
  std::set<std::uint32_t> answered;
  while (true) {
    const std::string packet = channel.receive_startup();
    FieldReader in(packet);
    const auto code = in.integer<std::uint32_t>();
    if (code == kCancelRequest) return CancelKey{in.integer<std::uint32_t>(), in.integer<std::uint32_t>()};
    const bool asks_encryption = code == kSslRequest || code == kGssRequest;
    if (!asks_encryption || !answered.insert(code).second) return read_parameters(channel, code, in);
    if (code == kSslRequest && tls) {
      channel.encrypt(*tls);
    } else {
      channel.decline_encryption();
    }
  }
}

bool is_redshift_driver(const StartupParameters& parameters) {
  return std::ranges::contains(parameters, "client_protocol_version", &StartupParameters::value_type::first);
}

void apply_startup(const StartupParameters& parameters, sql::Session& session) {
  // A parameter that is given by name overrides the same one in `options`.
  for (const auto& [name, value] : parameters) {
    if (name == "options") apply_options(value, session);
  }
  for (const auto& [name, value] : parameters) {
    if (name == "database" && !value.empty() && value != engine::kDatabaseName) {
      throw Error(ErrorKind::UndefinedDatabase, std::format("database \"{}\" does not exist", value),
                  std::format("The one database is \"{}\".", engine::kDatabaseName));
    }
    if (name == "replication" && !std::ranges::contains(kWordsForNo, to_lower(value))) {
      throw Error(ErrorKind::Unsupported, "replication connections are not supported");
    }
    if (name != "user" && name != "database" && name != "options") set_if_known(name, value, session);
  }
}

void send_welcome(Channel& channel, CancelKey key) {
  channel.send_with(Reply::Authentication, [](std::string& out) { append_integer<std::int32_t>(out, 0); });
  channel.send_with(Reply::BackendKeyData, [&](std::string& out) {
    append_integer<std::uint32_t>(out, key.id);
    append_integer<std::uint32_t>(out, key.secret);
  });
}

void ReportedSettings::send_changes(Channel& channel, const sql::Session& session) {
  for (const std::string_view name : kReportedSettings) {
    const std::string value = session.setting(name);
    const auto [sent, is_first] = sent_.try_emplace(name, value);
    if (is_first || std::exchange(sent->second, value) != value) send_parameter_status(channel, name, value);
  }
}

}  // namespace frazil::server::pgwire
