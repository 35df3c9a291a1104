#include "engine/copy/line_cells.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "base/error.h"

namespace frazil::engine {
namespace {

constexpr std::size_t kMaxFields = 100'000;

Cell text_cell(std::string_view text) { return {.kind = Cell::Kind::Text, .text = text}; }

// These take one field off the front of `rest`, and leave its delimiter.
Cell take_plain(std::string_view& rest, const Dialect& dialect) {
  const std::string_view text(rest.begin(), std::ranges::find(rest, dialect.delimiter));
  rest.remove_prefix(text.size());
  return text == dialect.null_text ? Cell{.kind = Cell::Kind::Null} : text_cell(text);
}

Cell take_quoted(std::string_view& rest, const Dialect& dialect, CellStore& store) {
  std::string unescaped;
  std::size_t copied = 1;
  std::size_t end = 1;
  for (; end < rest.size(); ++end) {
    if (dialect.escapes_at(rest, end)) {
      unescaped += rest.substr(copied, end - copied);
      copied = ++end;
    } else if (rest[end] == dialect.quote) {
      break;
    }
  }
  const std::string_view after = dialect.after_padding(rest.substr(std::min(end + 1, rest.size())));
  if (end == rest.size() || (!after.empty() && after.front() != dialect.delimiter)) {
    throw Error(ErrorKind::BadCopyData, "a quoted value does not end at a delimiter",
                "Check the DELIMITER. Within quotes, write a quote twice, or name its escape with ESCAPE.");
  }
  const std::string_view tail = rest.substr(copied, end - copied);
  rest = after;
  return text_cell(copied == 1 ? tail : store.keep(unescaped += tail));
}

// Takes what follows a backslash off the front of `rest`, and returns the byte that it stands for.
char take_escape(std::string_view& rest) {
  const bool is_hex = rest.front() == 'x';
  const std::string_view digits = is_hex ? rest.substr(1, 2) : rest.substr(0, 3);
  unsigned code = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 8);
  if (error == std::errc{}) {
    rest = {end, rest.end()};
    return static_cast<char>(code);
  }
  const char letter = rest.front();
  rest.remove_prefix(1);
  const std::size_t control = std::string_view("btnvfr").find(letter);
  return control == std::string_view::npos ? letter : static_cast<char>('\b' + control);
}

Cell take_escaped(std::string_view& rest, const Dialect& dialect, CellStore& store) {
  std::string_view after = rest;
  const Cell plain = take_plain(after, dialect);
  if (!plain.text.contains('\\')) {
    rest = after;
    return plain;
  }
  std::string text;
  while (!rest.empty() && rest.front() != dialect.delimiter) {
    const char c = rest.front();
    rest.remove_prefix(1);
    text += c == '\\' && !rest.empty() ? take_escape(rest) : c;
  }
  return text_cell(store.keep(text));
}

// A quote closes a value only before a delimiter, since Redshift does not double those within it.
Cell take_delimited(std::string_view& rest, const Dialect& dialect, CellStore& store) {
  const std::string_view bare = dialect.quoted ? dialect.after_padding(rest) : std::string_view();
  const char quote = bare.starts_with('"') || bare.starts_with('\'') ? bare.front() : '\0';
  if (quote != '\0') rest = bare;
  std::string_view after = rest;
  if (const Cell plain = take_plain(after, dialect);
      quote == '\0' && !(dialect.backslashes && plain.text.contains('\\'))) {
    rest = after;
    return plain;
  }
  const auto ends_at = [&](std::size_t index) { return index == rest.size() || rest[index] == dialect.delimiter; };
  std::string text;
  std::size_t end = quote == '\0' ? 0 : 1;
  for (; quote == '\0' ? !ends_at(end) : end < rest.size() && (rest[end] != quote || !ends_at(end + 1)); ++end) {
    if (dialect.backslashes && rest[end] == '\\' && end + 1 < rest.size()) ++end;
    text += rest[end];
  }
  if (quote != '\0' && end++ == rest.size()) {
    throw Error(ErrorKind::BadCopyData, "a quoted value is not closed on its line",
                "If the file is CSV, add that option.");
  }
  const bool is_null = text == dialect.null_text || (quote != '\0' && rest.substr(1, end - 2) == dialect.null_text);
  rest.remove_prefix(end);
  return is_null ? Cell{.kind = Cell::Kind::Null} : text_cell(store.keep(text));
}

}  // namespace

void split_line(std::string_view line, const Dialect& dialect, CellStore& store, std::vector<Cell>& fields) {
  fields.clear();
  while (true) {
    if (dialect.format == CopyFormat::Text) {
      fields.push_back(take_escaped(line, dialect, store));
    } else if (dialect.format == CopyFormat::Delimited) {
      fields.push_back(take_delimited(line, dialect, store));
    } else if (const std::string_view bare = dialect.after_padding(line); bare.starts_with(dialect.quote)) {
      line = bare;
      fields.push_back(take_quoted(line, dialect, store));
    } else {
      fields.push_back(take_plain(line, dialect));
    }
    if (line.empty()) return;
    if (fields.size() == kMaxFields) {
      throw Error(ErrorKind::BadCopyData, "the line has more than " + std::to_string(kMaxFields) + " values");
    }
    line.remove_prefix(dialect.spaced && line.substr(1).starts_with(' ') ? 2 : 1);
  }
}

}  // namespace frazil::engine
