#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/copy/copy_from.h"

namespace frazil::engine {

// How lines of CSV, or of PostgreSQL's or Redshift's text format, are spelled.
struct Dialect {
  CopyFormat format = CopyFormat::Text;
  char delimiter = '\t';
  char quote = '"';
  char escape = '"';
  std::string null_text;
  bool spaced = false;       // a space after a delimiter is part of it
  bool backslashes = false;  // they escape what follows
  bool quoted = false;       // of a Delimited file: its values may be in quotes

  // Between a delimiter and a quote, it is no part of the value.
  bool is_padding(char c) const { return (c == ' ' || c == '\t') && c != delimiter; }

  bool begins_field(std::string_view line, std::size_t index) const {
    while (index > 0 && is_padding(line[index - 1])) --index;
    return index == 0 || line[index - 1] == delimiter;
  }

  std::string_view after_padding(std::string_view text) const {
    while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
    return text;
  }

  // Whether, within CSV's quotes, the character at `index` only makes the next one plain.
  bool escapes_at(std::string_view text, std::size_t index) const {
    return text[index] == escape && index + 1 < text.size() && (text[index + 1] == quote || text[index + 1] == escape);
  }
};

// With no format in `options`, it is text. Throws InvalidArgument for characters that could not be told apart.
Dialect dialect_of(const CopyOptions& options);

// `options` with the format, the compression and a TSV file's delimiter filled in from the file's extensions, where
// the statement did not give them. An extension that says nothing means CSV, or Delimited under
// Redshift's defaults.
CopyOptions options_for_file(CopyOptions options, const std::string& path);

}  // namespace frazil::engine
