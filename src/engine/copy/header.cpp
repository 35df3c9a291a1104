#include "engine/copy/header.h"

#include <algorithm>
#include <format>

#include "base/error.h"
#include "engine/copy/line_cells.h"
#include "engine/copy/spelling.h"

namespace frazil::engine {
namespace {

constexpr std::int64_t kMaxTitleLines = 50;

bool is_spaced(std::string_view line, char delimiter) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == delimiter && !line.substr(i + 1).starts_with(' ')) return false;
  }
  return line.contains(delimiter);
}

}  // namespace

std::vector<std::string> names_in(std::string_view line, const Dialect& dialect) {
  CellStore store;
  std::vector<Cell> fields;
  try {
    split_line(line, dialect, store, fields);
  } catch (const Error&) {
    return {};
  }
  std::vector<std::string> names;
  for (const Cell& field : fields) names.emplace_back(trimmed(field.text).empty() ? "" : field.text);
  return names;
}

bool is_header(const CopyTarget& target, std::span<const std::string> names) {
  // A line that ends in delimiters has blank names. With just one name before them, it is more likely a row.
  while (names.size() > 2 && names.back().empty()) names = names.first(names.size() - 1);
  std::vector<bool> named(target.columns.size());
  for (const std::string& name : names) {
    if (const auto index = target.find(name)) named[*index] = true;
  }
  const auto count = static_cast<std::size_t>(std::ranges::count(named, true));
  return count > 0 && (count == names.size() || count == named.size());
}

Dialect header_dialect(std::string_view line, const Dialect& usual, const CopyTarget& target) {
  Dialect dialect = usual;
  for (const char delimiter : {usual.delimiter, ';', '\t', '|'}) {
    dialect.delimiter = delimiter;
    dialect.spaced = is_spaced(line, delimiter);
    if (is_header(target, names_in(line, dialect))) return dialect;
  }
  return usual;
}

void check_not_misspelled(const CopyTarget& target, std::span<const std::string> names) {
  std::size_t alike = 0;
  const std::string* unknown = nullptr;
  for (const std::string& name : names) {
    alike += target.find_alike(name) ? 1 : 0;
    if (unknown == nullptr && !target.find(name)) unknown = &name;
  }
  if (unknown == nullptr || alike < 2 || 2 * alike <= names.size()) return;
  throw Error(ErrorKind::BadCopyData, "it looks like a header, but the table has no " + column_place(*unknown),
              "Correct the name, or add IGNOREHEADER 1 to load by position. If the line is a row, add HEADER false.");
}

void check_no_header_in(std::string_view below, std::int64_t line, const Dialect& dialect, const CopyTarget& target) {
  for (; line <= kMaxTitleLines && !below.empty() && target.columns.size() > 1; ++line) {
    const std::string_view text = below.substr(0, below.find_first_of("\r\n"));
    below.remove_prefix(text.size());
    below.remove_prefix(std::min<std::size_t>(below.starts_with("\r\n") ? 2 : 1, below.size()));
    const std::vector<std::string> names = names_in(text, header_dialect(text, dialect, target));
    if (names.size() < 2 || !is_header(target, names)) continue;
    throw Error(ErrorKind::BadCopyData, std::format("it stands above the header, which is line {}", line),
                std::format("To pass over a title, add IGNOREHEADER {}. If all are rows, add HEADER false.", line));
  }
}

}  // namespace frazil::engine
