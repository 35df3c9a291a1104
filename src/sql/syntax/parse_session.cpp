// Transaction modes, settings, and SHOW.

#include <utility>

#include "base/text.h"
#include "sql/syntax/grammar.h"
#include "sql/syntax/spelling.h"

namespace frazil::sql {
namespace {

std::string parse_isolation_level(Cursor& in) {
  for (const char* level : {"serializable", "snapshot", "repeatable read", "read committed", "read uncommitted"}) {
    if (in.accept(level)) return level;
  }
  throw in.unexpected("SERIALIZABLE, SNAPSHOT, REPEATABLE READ, READ COMMITTED or READ UNCOMMITTED");
}

// A transaction's modes are settings, whose names start with `prefix`.
std::vector<Assignment> parse_modes(Cursor& in, const std::string& prefix) {
  std::vector<Assignment> modes;
  while (!in.at_end()) {
    if (in.accept("isolation level")) {
      modes.push_back({prefix + "isolation", parse_isolation_level(in)});
    } else if (in.accept("read only")) {
      modes.push_back({prefix + "read_only", "on"});
    } else if (in.accept("read write")) {
      modes.push_back({prefix + "read_only", "off"});
    } else if (!in.accept_any({"deferrable", "not deferrable"})) {
      throw in.unexpected("ISOLATION LEVEL, READ ONLY or READ WRITE");
    }
    in.accept(",");
  }
  return modes;
}

std::string parse_setting_name(Cursor& in) {
  if (in.accept("time zone")) return "timezone";
  if (in.accept("transaction isolation level")) return "transaction_isolation";
  if (in.accept("session authorization")) return "session_authorization";
  // Redshift's JDBC driver sets this for a read-only connection.
  if (in.accept("readonly")) return "default_transaction_read_only";
  return join(in.dotted_name(2), ".");
}

std::string parse_value(Cursor& in) {
  const bool negative = !in.accept("+") && in.accept("-");
  if (in.peek().kind == TokenKind::Number) return (negative ? "-" : "") + in.next().value;
  if (negative || (!in.peek().is_name() && in.peek().kind != TokenKind::String)) throw in.unexpected("a value");
  return in.next().value;
}

// A name keeps its quotes, as it may hold a comma. A string is itself a list.
std::string parse_path_entry(Cursor& in) {
  if (in.accept("$user")) return spell_name("$user");
  return in.peek().is_name() ? spell_name(in.name()) : in.string();
}

Assignment parse_assignment(Cursor& in) {
  if (in.accept("names")) return {"client_encoding", parse_value(in)};
  if (in.accept("schema")) return {"search_path", parse_path_entry(in)};
  const bool time_zone = in.at("time zone");
  std::string name = parse_setting_name(in);
  if (name == "timezone" && in.accept("interval")) {
    std::string offset = in.string();
    in.accept_any({"hour to minute", "hour"});
    return {std::move(name), std::move(offset)};
  }
  if (!in.accept_any({"to", "="}) && !time_zone) throw in.unexpected("TO or \"=\"");
  if (in.accept("default") || (time_zone && in.accept("local"))) return {.name = std::move(name)};
  std::string value = join(in.list(name == "search_path" ? parse_path_entry : parse_value), ", ");
  return {std::move(name), std::move(value)};
}

}  // namespace

Begin parse_begin(Cursor& in, std::string tag) {
  return {.modes = parse_modes(in, "transaction_"), .tag = std::move(tag)};
}

Set parse_set(Cursor& in) {
  if (in.accept("session characteristics as transaction")) return {parse_modes(in, "default_transaction_")};
  if (in.at("session authorization") || in.peek().is_any({"role", "global", "variable"})) {
    throw in.unsupported(in.at("session") ? "SET SESSION AUTHORIZATION" : "SET " + to_upper(in.peek().value));
  }
  const bool local = !in.accept("session") && in.accept("local");
  if (in.accept("transaction")) return {.assignments = parse_modes(in, "transaction_"), .local = true};
  return {.assignments = {parse_assignment(in)}, .local = local};
}

Statement::Body parse_reset(Cursor& in) {
  if (in.accept("all")) return ResetAll{};
  if (in.accept("use")) return Set{.assignments = {Assignment{.name = "database"}}, .tag = "RESET"};
  return Set{.assignments = {Assignment{.name = parse_setting_name(in)}}, .tag = "RESET"};
}

Statement::Body parse_discard(Cursor& in) {
  if (in.accept("all")) return Discard{.all = true};
  if (in.accept_any({"temp", "temporary"})) return Discard{};
  if (in.peek().is_any({"plans", "sequences"})) return NoOperation{"DISCARD " + to_upper(in.next().value)};
  throw in.unexpected("ALL, PLANS, SEQUENCES or TEMP");
}

Statement::Body parse_show(Cursor& in) {
  if (in.accept_any({"table", "streaming table"})) return ShowTable{parse_table_name(in)};
  if (in.accept("maintenance")) return ShowMaintenance{};
  if (in.accept("streaming tables")) return ShowStreams{};
  if (std::optional<ShowList> list = accept_show_list(in)) return std::move(*list);
  if (in.accept("view")) return ShowView{parse_table_name(in)};
  if (in.accept("all")) return ShowSetting{};
  return ShowSetting{parse_setting_name(in)};
}

}  // namespace frazil::sql
