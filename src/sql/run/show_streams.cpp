#include <format>

#include "base/text.h"
#include "iceberg/json_writer.h"
#include "sql/run/rows.h"
#include "sql/run/statements.h"
#include "stream/delivery/status.h"

namespace frazil::sql {
namespace {

Cell text_or_null(const std::string& text) { return text.empty() ? Cell() : Cell(text); }

// Each source tells its lag in units of its own.
std::string lag_text(const stream::Lag& lag) {
  std::vector<std::string> parts;
  if (lag.ms) parts.push_back(std::format("{:.1f} seconds", static_cast<double>(*lag.ms) / 1000));
  if (lag.records) parts.push_back(std::format("{} records", *lag.records));
  if (lag.bytes) parts.push_back(std::format("{} bytes", *lag.bytes));
  return join(parts, ", ");
}

std::string dropped_fields_json(stream::DroppedFields dropped) {
  if (dropped.others > 0) dropped.by_name["(others)"] += dropped.others;
  return dropped.by_name.empty() ? "" : iceberg::json_text_of(dropped.by_name);
}

Row status_row(const stream::StreamStatus& status) {
  return {status.name.schema,
          status.name.table,
          std::string(to_string(status.state)),
          text_or_null(status.source),
          text_or_null(lag_text(status.lag)),
          status.totals.rows,
          status.totals.dead_letters,
          text_or_null(dropped_fields_json(status.totals.dropped_fields)),
          text_or_null(status.last_error),
          text_or_null(join(status.gaps, "; "))};
}

}  // namespace

std::vector<engine::Column> columns_of(const ShowStreams& /*show*/) {
  constexpr auto kCount = engine::SqlType::BigInt;
  // clang-format off
  return {{"schema_name"}, {"table_name"}, {"state"}, {"source"}, {"lag"}, {"rows", kCount}, {"dead_letters", kCount},
          {"dropped_fields"}, {"last_error"}, {"gaps"}};
  // clang-format on
}

Outcome run(Context& context, const ShowStreams& show) {
  std::vector<Row> rows;
  for (const stream::StreamStatus& status : stream::stream_statuses(context.lake)) rows.push_back(status_row(status));
  return {.tag = "SHOW", .rows = listed_rows(columns_of(show), rows)};
}

}  // namespace frazil::sql
