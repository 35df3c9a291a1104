#include "sql/run/setting_rules.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <format>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "engine/copy/byte_streams.h"
#include "sql/syntax/cursor.h"
#include "sql/syntax/spelling.h"

namespace frazil::sql {
namespace {

bool is_one_of(std::string_view value, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices, [value](std::string_view choice) { return equals_ignoring_case(value, choice); });
}

Error must_be(std::string_view what) { return {ErrorKind::InvalidArgument, std::format("it must be {}", what)}; }
Error only(std::string_view what) { return {ErrorKind::Unsupported, std::format("only {} is supported", what)}; }

std::string any_text(std::string_view value) { return std::string(value); }

std::string boolean(std::string_view value) {
  if (is_one_of(value, {"on", "true", "yes", "1"})) return "on";
  if (is_one_of(value, {"off", "false", "no", "0"})) return "off";
  throw must_be("on or off");
}

std::string only_off(std::string_view value) { return boolean(value) == "off" ? "off" : throw only("off"); }
std::string only_on(std::string_view value) { return boolean(value) == "on" ? "on" : throw only("on"); }
std::string only_hex(std::string_view value) { return is_one_of(value, {"hex"}) ? "hex" : throw only("hex"); }

std::string interval_style(std::string_view value) {
  return is_one_of(value, {"postgres"}) ? "postgres" : throw only("postgres");
}

// SQL_ASCII asks for no conversion, and psql asks for it in the C locale.
std::string encoding(std::string_view value) {
  if (is_one_of(value, {"sql_ascii"})) return "SQL_ASCII";
  return engine::is_utf8_name(value) ? "UTF8" : throw only("UTF8");
}

std::string date_style(std::string_view value) {
  std::string words = to_lower(value);
  std::erase(words, ' ');
  if (is_one_of(words, {"iso", "mdy", "us", "iso,mdy", "iso,us", "mdy,iso"})) return "ISO, MDY";
  if (is_one_of(words, {"ymd", "iso,ymd"})) return "ISO, YMD";
  if (is_one_of(words, {"dmy", "iso,dmy"})) return "ISO, DMY";
  throw only("ISO");
}

template <int Least, int Most>
std::string integer(std::string_view value) {
  const std::optional<int> number = parse_number<int>(value);
  if (!number || *number < Least || *number > Most) throw must_be(std::format("a number from {} to {}", Least, Most));
  return std::to_string(*number);
}

std::string percentage(std::string_view value) {
  const std::optional<double> percent = parse_number<double>(value);
  return percent && *percent >= 0 && *percent <= 100 ? std::string(value) : throw must_be("a number from 0 to 100");
}

std::string isolation(std::string_view value) {
  // PostgreSQL's name for snapshot isolation, which is the one that its drivers know.
  if (is_one_of(value, {"snapshot"})) return "repeatable read";
  if (is_one_of(value, {"serializable", "repeatable read", "read committed", "read uncommitted"})) {
    return to_lower(value);
  }
  throw must_be("serializable, snapshot, repeatable read, read committed or read uncommitted");
}

std::string message_level(std::string_view value) {
  if (is_one_of(value,
                {"debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "notice", "warning", "error"})) {
    return to_lower(value);
  }
  throw must_be("debug, log, notice, warning or error");
}

std::string milliseconds(std::string_view value) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, std::int64_t>>(
      {{"", 1}, {"ms", 1}, {"s", 1000}, {"min", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}});
  const std::size_t digits = std::min(value.find_first_not_of("0123456789"), value.size());
  const std::string_view unit = value.substr(std::min(value.find_first_not_of(' ', digits), value.size()));
  const std::optional<int> count = parse_number<int>(value.substr(0, digits));
  for (const auto& [name, length] : kUnits) {
    if (count && unit == name && *count * length <= std::numeric_limits<int>::max()) {
      return std::to_string(*count * length);
    }
  }
  throw must_be("a number of milliseconds, or one with ms, s, min, h or d, of at most 24 days");
}

std::string search_path(std::string_view value) {
  std::vector<std::string> schemas = schemas_of_path(value);
  for (std::string& schema : schemas) schema = spell_name(schema);
  return join(schemas, ", ");
}

// Those that tune a Redshift cluster are kept and do nothing. Those that would change an answer take one value only.
constexpr auto kRules = std::to_array<SettingRule>({
    {"analyze_threshold_percent", "10", percentage},
    {"application_name", "", any_text},
    {"bytea_output", "hex", only_hex},
    {"cast_super_null_on_error", "on", only_on},
    {"client_encoding", "UTF8", encoding},
    {"client_min_messages", "notice", message_level},
    {"database", catalog::kMainDatabase, any_text},
    {"DateStyle", "ISO, MDY", date_style},
    {"default_table_access_method", "iceberg"},
    {"default_transaction_isolation", "repeatable read", isolation},
    {"default_transaction_read_only", "off", boolean},
    {"describe_field_name_in_uppercase", "off", only_off},
    {"downcase_delimited_identifier", "on", only_on},
    {"enable_case_sensitive_identifier", "off", only_off},
    {"enable_case_sensitive_super_attribute", "off", only_off},
    {"enable_numeric_rounding", "on", only_on},
    {"enable_result_cache_for_session", "off", boolean},
    {"enable_vacuum_boost", "off", boolean},
    {"extra_float_digits", "1", integer<-15, 3>},
    {"idle_in_transaction_session_timeout", "0", milliseconds},
    {"in_hot_standby", "off"},
    {"integer_datetimes", "on"},
    {"IntervalStyle", "postgres", interval_style},
    {"is_superuser", "off"},
    {"json_serialization_enable", "on", boolean},
    {"json_serialization_parse_nested_strings", "off", only_off},
    {"max_concurrency_scaling_clusters", "1", integer<0, 10>},
    {"max_identifier_length", "127"},
    {"max_index_keys", "32"},
    {"multi_table_transactions", "off", boolean},
    {"mv_enable_aqmv_for_session", "on", boolean},
    {"navigate_super_null_on_error", "on", only_on},
    {"parse_super_null_on_error", "off", only_off},
    {"query_group", "default", any_text},
    {"search_path", "public", search_path},
    {"server_encoding", "UTF8"},
    {"server_version", "16.0"},
    {"server_version_num", "160000"},
    {"session_authorization", "admin"},
    {"spectrum_enable_pseudo_columns", "off", boolean},
    {"standard_conforming_strings", "on", boolean},
    {"statement_timeout", "0", milliseconds},
    {"stored_proc_log_min_messages", "log", any_text},
    {"TimeZone", "UTC", any_text},
    {"transaction_isolation", "repeatable read", isolation},
    {"transaction_read_only", "off", boolean},
    {"wlm_query_slot_count", "1", integer<1, 50>},
});

}  // namespace

std::span<const SettingRule> setting_rules() { return kRules; }

const SettingRule& setting_rule(std::string_view name) {
  for (const SettingRule& rule : kRules) {
    if (equals_ignoring_case(rule.name, name)) return rule;
  }
  throw Error(ErrorKind::UndefinedObject, std::format("unrecognized configuration parameter \"{}\"", name),
              "SHOW ALL lists the settings.");
}

std::vector<std::string> schemas_of_path(std::string_view search_path) {
  try {
    const std::vector<std::vector<Token>> tokens = tokenize(search_path);
    if (tokens.empty()) return {};
    Cursor in(search_path, tokens.front());
    std::vector<std::string> schemas =
        in.list([](Cursor& entry) { return entry.accept("$user") ? std::string("$user") : entry.name(); });
    if (in.at_end() && tokens.size() == 1) return schemas;
    throw in.unexpected("a comma");
  } catch (const Error&) {
    throw must_be("names of schemas with commas between them");
  }
}

}  // namespace frazil::sql
