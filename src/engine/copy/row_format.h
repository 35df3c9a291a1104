#pragma once

#include <string>
#include <vector>

#include "engine/copy/dialect.h"
#include "engine/result.h"

namespace frazil::engine {

// Writes rows as lines of CSV, of PostgreSQL's or Redshift's text format, or of JSON.
class RowFormat {
 public:
  // With no format in `options`, it is text. Throws for options that such lines cannot follow.
  RowFormat(std::vector<Column> columns, const CopyOptions& options);

  // Each appends one line, with its line break. JSON has no header.
  void append_header(std::string& out) const;
  void append_row(std::string& out, const Batch& batch, std::size_t row) const;

 private:
  void append_object(std::string& out, const Batch& batch, std::size_t row) const;
  void append_field(std::string& out, std::string_view text) const;
  void append_csv_field(std::string& out, std::string_view text) const;
  void append_delimited_field(std::string& out, std::string_view text) const;
  void append_text_field(std::string& out, std::string_view text) const;

  std::vector<Column> columns_;
  Dialect dialect_;
  std::vector<std::string> json_keys_;  // quoted, with their colons
  bool has_bare_hex_;                   // binary values lack their \x, as in Redshift's files
};

}  // namespace frazil::engine
