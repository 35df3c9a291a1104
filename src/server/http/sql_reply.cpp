#include "server/http/sql_reply.h"

#include <optional>
#include <utility>

#include "base/utf8.h"
#include "iceberg/json_writer.h"

namespace frazil::server {
namespace {

std::string_view type_name(engine::SqlType type) {
  using enum engine::SqlType;
  // clang-format off
  switch (type) {
    case Unknown: case Varchar: return "varchar";
    case Boolean:     return "boolean";
    case SmallInt:    return "smallint";
    case Integer:     return "integer";
    case BigInt:      return "bigint";
    case Numeric:     return "numeric";
    case Real:        return "real";
    case Double:      return "double precision";
    case Varbyte:     return "varbyte";
    case Uuid:        return "uuid";
    case Date:        return "date";
    case Time:        return "time";
    case Timestamp:   return "timestamp";
    case TimestampNs: return "timestamp_ns";
    case TimestampTz: return "timestamptz";
    case Interval:    return "interval";
    case Json:        return "json";
  }
  // clang-format on
  std::unreachable();
}

void write_rows(iceberg::JsonWriter& out, const StatementResult& result) {
  out.key("columns");
  out.begin_array();
  for (const engine::Column& column : result.columns) {
    out.begin_object();
    out.member("name", as_utf8(column.name));
    out.member("type", type_name(column.type));
    out.end_object();
  }
  out.end_array();
  out.key("rows");
  out.begin_array();
  for (const std::string& row : result.rows) out.literal(row);
  out.end_array();
  out.member("truncated", result.is_truncated);
}

void write_statement(iceberg::JsonWriter& out, const StatementResult& result) {
  out.begin_object();
  out.member("command", result.command);
  out.key("notices");
  out.begin_array();
  for (const std::string& notice : result.notices) out.string(as_utf8(notice));
  out.end_array();
  write_rows(out, result);
  out.end_object();
}

// Never one that invites a client to repeat the request, since earlier statements may have committed.
HttpStatus script_status(const ScriptResult& result) {
  if (!result.error) return HttpStatus::Ok;
  return result.error->kind() == ErrorKind::PermissionDenied ? HttpStatus::Forbidden : HttpStatus::BadRequest;
}

}  // namespace

Reply sql_reply(const ScriptResult& result, std::string_view text) {
  const HttpStatus status = script_status(result);
  iceberg::JsonWriter out;
  out.begin_object();
  out.key("results");
  out.begin_array();
  for (const StatementResult& statement : result.statements) write_statement(out, statement);
  out.end_array();
  if (const std::optional<Error>& error = result.error) {
    out.key("error");
    out.begin_object();
    out.member("code", std::to_underlying(status));
    out.member("sqlstate", sqlstate(error->kind()));
    out.member("message", as_utf8(error->message()));
    if (!error->hint().empty()) out.member("hint", as_utf8(error->hint()));
    if (const auto offset = error->position()) out.member("position", count_characters(text.substr(0, *offset)) + 1);
    out.end_object();
  }
  out.end_object();
  return {.status = status, .body = std::move(out).finish() + '\n', .headers = {{"Cache-Control", "no-store"}}};
}

}  // namespace frazil::server
