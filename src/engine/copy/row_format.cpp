#include "engine/copy/row_format.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "engine/copy/byte_streams.h"
#include "engine/copy/spelling.h"
#include "engine/text_form.h"

namespace frazil::engine {
namespace {

// A parser keeps one value of each key, so a repeated name gains a number that no other column has.
std::vector<std::string> distinct_keys(const std::vector<Column>& columns) {
  std::set<std::string> taken;
  for (const Column& column : columns) taken.insert(column.name);
  std::set<std::string> seen;
  std::vector<std::string> keys;
  for (const Column& column : columns) {
    std::string name = column.name;
    if (!seen.insert(name).second) {
      for (int number = 2; !taken.insert(name).second; ++number) name = column.name + "_" + std::to_string(number);
    }
    append_json_string(keys.emplace_back(), name);
    keys.back() += ':';
  }
  return keys;
}

}  // namespace

RowFormat::RowFormat(std::vector<Column> columns, const CopyOptions& options)
    : columns_(std::move(columns)),
      dialect_(dialect_of(options)),
      json_keys_(distinct_keys(columns_)),
      has_bare_hex_(options.has_role) {
  if (dialect_.format == CopyFormat::Parquet || options.compression) {
    throw Error(ErrorKind::Unsupported, "COPY TO STDOUT takes no Parquet or compression", "Copy to a file.");
  }
  if (options.date_format || options.timestamp_format) {
    throw Error(ErrorKind::Unsupported, "COPY TO takes no date or time format", "Use TO_CHAR in a query.");
  }
  if (options.encoding && !is_utf8_name(*options.encoding)) {
    throw Error(ErrorKind::Unsupported, "COPY TO writes only UTF8");
  }
}

void RowFormat::append_header(std::string& out) const {
  if (dialect_.format == CopyFormat::Json) return;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (i > 0) out += dialect_.delimiter;
    append_field(out, columns_[i].name);
  }
  out += '\n';
}

void RowFormat::append_row(std::string& out, const Batch& batch, std::size_t row) const {
  if (dialect_.format == CopyFormat::Json) {
    append_object(out, batch, row);
    return;
  }
  std::string text;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (i > 0) out += dialect_.delimiter;
    if (batch.columns[i].nulls[row]) {
      out += dialect_.quoted ? '"' + dialect_.null_text + '"' : dialect_.null_text;
    } else {
      text.clear();
      append_text(text, columns_[i].type, batch.columns[i], row);
      const bool is_bare = has_bare_hex_ && columns_[i].type == SqlType::Varbyte;
      append_field(out, std::string_view(text).substr(is_bare ? 2 : 0));
    }
  }
  out += '\n';
}

void RowFormat::append_object(std::string& out, const Batch& batch, std::size_t row) const {
  out += '{';
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (i > 0) out += ',';
    out += json_keys_[i];
    append_json(out, columns_[i].type, batch.columns[i], row);
  }
  out += "}\n";
}

void RowFormat::append_field(std::string& out, std::string_view text) const {
  if (dialect_.format == CopyFormat::Csv) {
    append_csv_field(out, text);
  } else if (dialect_.format == CopyFormat::Delimited) {
    append_delimited_field(out, text);
  } else {
    append_text_field(out, text);
  }
}

void RowFormat::append_csv_field(std::string& out, std::string_view text) const {
  const auto is_special = [this](char c) {
    return c == dialect_.delimiter || c == dialect_.quote || c == '\n' || c == '\r';
  };
  // `\.` alone on a line would end the data, and a byte-order mark would begin another file.
  if (text != dialect_.null_text && text != "\\." && !text.starts_with(kUtf8Mark) &&
      std::ranges::none_of(text, is_special)) {
    out += text;
    return;
  }
  out += dialect_.quote;
  for (const char c : text) {
    if (c == dialect_.quote || c == dialect_.escape) out += dialect_.escape;
    out += c;
  }
  out += dialect_.quote;
}

// Where Redshift would write a line that nothing can read back, this fails.
void RowFormat::append_delimited_field(std::string& out, std::string_view text) const {
  if (dialect_.quoted) out += '"';
  char last = '\0';
  for (const char c : text) {
    const bool is_line_break = c == '\n' || c == '\r';
    if (dialect_.backslashes) {
      const bool is_quote = dialect_.quoted && (c == '"' || c == '\'');
      if (is_line_break || is_quote || c == dialect_.delimiter || c == '\\') out += '\\';
    } else if (is_line_break || (c == dialect_.delimiter && (!dialect_.quoted || last == '"'))) {
      throw Error(ErrorKind::InvalidValue,
                  "a value holds " + shown_character(c) + ", which would end it early in the file",
                  "Add ESCAPE, or use CSV.");
    }
    out += last = c;
  }
  if (dialect_.quoted) out += '"';
}

void RowFormat::append_text_field(std::string& out, std::string_view text) const {
  for (const char c : text) {
    const bool is_control = c >= '\b' && c <= '\r';
    if (is_control || c == '\\' || c == dialect_.delimiter) out += '\\';
    out += is_control ? std::string_view("btnvfr")[c - '\b'] : c;
  }
}

}  // namespace frazil::engine
