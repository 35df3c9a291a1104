#include "cli/ingest_report.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "base/text.h"
#include "cli/display.h"
#include "sql/syntax/spelling.h"

namespace frazil::cli {
namespace {

constexpr std::size_t kExamplesPerCode = 2;
constexpr std::size_t kDroppedNamesShown = 10;

std::string size_text(double bytes) {
  if (bytes < 1e3) return std::format("{:.0f} B", bytes);
  if (bytes < 1e6) return std::format("{:.1f} kB", bytes / 1e3);
  return bytes < 1e9 ? std::format("{:.1f} MB", bytes / 1e6) : std::format("{:.2f} GB", bytes / 1e9);
}

std::string sql_name(const std::string& schema, const std::string& table) {
  return printable(sql::spell_name(schema) + "." + sql::spell_name(table));
}

std::string refusals_text(const stream::Tally& tally) {
  std::map<stream::RejectionCode, std::vector<stream::Refusal>> by_code;
  for (const stream::Refusal& refusal : tally.refusals) by_code[refusal.example.code].push_back(refusal);
  std::string text;
  std::int64_t unlisted = tally.dead_letters;
  for (auto& [code, refusals] : by_code) {
    std::int64_t count = 0;
    for (const stream::Refusal& refusal : refusals) count += refusal.count;
    unlisted -= count;
    text += std::format("  {} {}\n", count, to_string(code));
    std::ranges::stable_sort(refusals, std::greater(), &stream::Refusal::count);
    for (const stream::Refusal& refusal : refusals | std::views::take(kExamplesPerCode)) {
      const stream::Rejection& example = refusal.example;
      text += printable(std::format("      {}: {}: {}", refusal.position, example.path, example.message)) + '\n';
    }
  }
  return unlisted > 0 ? text + std::format("  {} more, at other fields\n", unlisted) : text;
}

std::string dropped_text(const stream::DroppedFields& dropped) {
  std::vector<std::pair<std::string, std::int64_t>> fields(dropped.by_name.begin(), dropped.by_name.end());
  std::ranges::stable_sort(fields, [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<std::string> parts;
  for (const auto& [name, count] : fields | std::views::take(kDroppedNamesShown)) {
    parts.push_back(std::format("{} ({})", printable(name), count));
  }
  if (fields.size() > kDroppedNamesShown || dropped.others > 0) parts.emplace_back("and more");
  return parts.empty() ? "" : "Dropped fields that the schema does not have: " + join(parts, ", ") + '\n';
}

}  // namespace

std::string ingest_progress_text(const stream::IngestProgress& progress, double seconds) {
  const auto bytes = static_cast<double>(progress.bytes);
  std::string text = std::format("Read {}, {}, {}/s", counted(progress.records, "record"), size_text(bytes),
                                 size_text(bytes / seconds));
  if (progress.bytes_left) text += ", " + size_text(static_cast<double>(*progress.bytes_left)) + " to go";
  return text;
}

std::string ingest_report_text(const catalog::TableName& table, const stream::IngestReport& report) {
  const stream::Tally& tally = report.delivered;
  const std::string name = sql_name(table.schema, table.table);
  std::string text = report.created ? "Created streaming table " + name + '\n' : "";
  text += std::format("Delivered {} to {}\n", counted(tally.rows, "record"), name);
  text += dropped_text(tally.dropped_fields);
  if (!report.warning.empty()) text += "Warning: " + printable(report.warning) + '\n';
  if (tally.dead_letters == 0) return text;
  return text + std::format("Refused {}:\n{}They are kept as dead letters: SELECT * FROM {}\n",
                            counted(tally.dead_letters, "record"), refusals_text(tally),
                            sql_name(table.schema, table.table + "_dead_letters"));
}

}  // namespace frazil::cli
