#include "engine/copy/record_cells.h"

#include <algorithm>

#include "base/utf8.h"
#include "engine/copy/json_cells.h"
#include "engine/copy/line_cells.h"
#include "engine/copy/spelling.h"

namespace frazil::engine {
namespace {

using Kind = Cell::Kind;

bool is_utf8(std::string_view text) { return valid_utf8_size(text) == text.size(); }

bool holds_objects(const Cell& value) {
  return value.kind == Kind::Array && !value.items.empty() && value.items.front().kind == Kind::Object;
}

Error bad_encoding() {
  return {ErrorKind::BadCopyData, "the text is not valid UTF-8, or holds a zero byte",
          "Name the file's encoding, as in ENCODING 'WIN1252', 'LATIN1' or 'UTF16LE'; or its format or compression."};
}

// Takes the records of one batch apart, and knows at any time which column an error would be about.
class Splitter {
 public:
  Splitter(const FileShape& shape, const CopyTarget& target, CellStore& store, CellColumns& columns)
      : shape_(shape), target_(target), store_(store), columns_(columns) {}

  void split(std::string_view record, std::size_t row) {
    column_.reset();
    if (shape_.dialect.format == CopyFormat::Json) {
      split_object(record, row);
    } else {
      split_fields(record, row);
    }
  }

  std::string_view column_name() const { return column_ ? target_.columns[*column_].name : std::string_view(); }

 private:
  void blame_field(std::size_t field) {
    if (field < shape_.columns.size()) column_ = shape_.columns[field];
  }

  void split_fields(std::string_view line, std::size_t row) {
    try {
      split_line(line, shape_.dialect, store_, fields_);
    } catch (const Error&) {
      if (!is_utf8(line)) throw bad_encoding();
      blame_field(fields_.size());
      throw;
    }
    if (shape_.options.fill_record && fields_.size() < shape_.columns.size()) {
      fields_.resize(shape_.columns.size(), {.kind = shape_.options.has_role ? Kind::Text : Kind::Null});
    }
    if (fields_.size() != shape_.columns.size()) throw wrong_count(line);
    // An escape in the text format can stand for any byte.
    const bool is_sound = is_utf8(line) && (shape_.dialect.format == CopyFormat::Csv || !line.contains('\\'));
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      Cell field = fields_[i];
      column_ = shape_.columns[i];
      if (!is_sound && !is_utf8(field.text)) throw bad_encoding();
      if (column_) {
        const LogicalType& type = target_.columns[*column_].type;
        if (is_blank_of_no_text(field, type)) field.kind = Kind::Null;
        if (field.has_value() && type.id() == LogicalTypeId::VARIANT) field = parse_json(field.text, store_);
        columns_[*column_][row] = tidied(field, type);
      } else if (!shape_.has_unwanted_fields && !trimmed(field.text).empty()) {
        throw Error(ErrorKind::BadCopyData, std::format("field {} has a value, but no column", i + 1));
      }
    }
  }

  // Spreadsheets quote or pad an empty cell, which only a string could mean as a value.
  bool is_blank_of_no_text(const Cell& field, const LogicalType& type) const {
    const bool is_string =
        type.id() == LogicalTypeId::VARCHAR || (type.id() == LogicalTypeId::BLOB && !shape_.options.has_role);
    return shape_.dialect.format != CopyFormat::Text && !is_string && trimmed(field.text).empty();
  }

  // Of a JSON member.
  bool means_null(const Cell& cell, const LogicalType& type) const {
    if (cell.kind != Kind::Text || type.id() == LogicalTypeId::VARIANT) return false;
    return cell.text == shape_.options.null_text || (shape_.options.has_role && is_blank_of_no_text(cell, type));
  }

  Cell tidied(Cell cell, const LogicalType& type) const {
    if (cell.kind != Kind::Text || type.id() != LogicalTypeId::VARCHAR) return cell;
    const CopyOptions& options = shape_.options;
    const bool is_blank = options.blanks_as_null && !cell.text.empty() && trimmed(cell.text).empty();
    if (options.trim_blanks) cell.text = cell.text.substr(0, cell.text.find_last_not_of(" \t") + 1);
    return is_blank || (options.empty_as_null && cell.text.empty()) ? Cell{.kind = Kind::Null} : cell;
  }

  Error wrong_count(std::string_view line) {
    if (!is_utf8(line)) return bad_encoding();
    blame_field(fields_.size());
    std::string hint = fields_.size() > shape_.columns.size()
                           ? "A value that holds the delimiter, such as a number with a comma, needs quotes."
                           : "To load only some columns, list them: COPY t (a, b) FROM ...";
    for (const char other : {'|', ';', '\t', ','}) {
      if (other != shape_.dialect.delimiter &&
          std::cmp_equal(std::ranges::count(line, other) + 1, shape_.columns.size()) && line.contains(other)) {
        hint = std::format("If the values are separated by {0}, add DELIMITER {0}.", shown_character(other));
      }
    }
    return {ErrorKind::BadCopyData, std::format("expected {} values, found {}", shape_.columns.size(), fields_.size()),
            hint};
  }

  void split_object(std::string_view text, std::size_t row) {
    if (!is_utf8(text)) throw bad_encoding();
    const std::span<const Cell> items = parse_json(text, store_).items;
    std::optional<std::string_view> unknown;
    std::size_t found = 0;
    for (std::size_t i = 0; i < items.size(); i += 2) {
      const std::string_view key = items[i].text;
      // Most files keep the table's order.
      column_ = found < columns_.size() && target_.columns[found].name == key ? found : target_.find(key);
      if (!column_) {
        unknown = unknown.value_or(key);
        continue;
      }
      Cell& cell = columns_[*column_][row];
      if (cell.kind != Kind::Absent) throw Error(ErrorKind::BadCopyData, "its key appears more than once");
      const LogicalType& type = target_.columns[*column_].type;
      cell = means_null(items[i + 1], type) ? Cell{.kind = Kind::Null} : tidied(items[i + 1], type);
      ++found;
    }
    column_.reset();
    if (shape_.options.has_role) {
      for (std::vector<Cell>& cells : columns_) {
        if (cells[row].kind == Kind::Absent) cells[row].kind = Kind::Null;
      }
    }
    if (shape_.options.has_role || shape_.options.json_auto) return;
    if (found == 0 && std::ranges::any_of(items, holds_objects)) {
      throw Error(ErrorKind::BadCopyData, "it has none of the columns to load, and seems to wrap the rows",
                  "Each row is an object: one a line, or all in one array. If this is a row, add JSON 'auto'.");
    }
    // Beside a column that is missing, an unknown key is most likely its name misspelled.
    if (unknown && found < columns_.size() && !target_.is_listed) {
      throw Error(ErrorKind::BadCopyData, "the table has no " + column_place(*unknown),
                  "To pass over other keys, add JSON 'auto', or list the columns to load.");
    }
  }

  const FileShape& shape_;
  const CopyTarget& target_;
  CellStore& store_;
  CellColumns& columns_;
  std::vector<Cell> fields_;
  std::optional<std::size_t> column_;
};

}  // namespace

void split_records(const RecordBatch& batch, const CopyTarget& target, CellStore& store, CellColumns& columns) {
  columns.resize(target.columns.size());
  for (std::vector<Cell>& cells : columns) cells.assign(batch.entries.size(), {});
  Splitter splitter(*batch.shape, target, store, columns);
  for (std::size_t row = 0; row < batch.entries.size(); ++row) {
    try {
      splitter.split(batch.record(row), row);
    } catch (const Error& error) {
      throw locate(error, batch, row, splitter.column_name());
    }
  }
}

Error locate(const Error& error, const RecordBatch& batch, std::size_t record, std::string_view column) {
  const std::int64_t line = batch.entries[record].line;
  std::string place = place_of(batch.shape->source, line);
  if (!column.empty()) place += ", " + column_place(column);
  std::string hint = error.hint();
  if (line == batch.shape->doubtful_line) {
    hint += hint.empty() ? "" : " ";
    hint +=
        "If this line is a title, or a header that does not name the table's columns, add IGNOREHEADER 1, or the "
        "number of lines above the rows.";
  }
  return Error(error.kind(), error.message(), hint).in(place);
}

}  // namespace frazil::engine
