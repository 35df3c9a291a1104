#include "engine/copy/text_source.h"

#include <algorithm>

#include "engine/copy/byte_streams.h"
#include "engine/copy/header.h"

namespace frazil::engine {
namespace {

constexpr std::size_t kBatchBytes = 4 << 20;

CopyInput plain_text(const std::string& source, CopyInput bytes, const CopyOptions& options) try {
  if (options.compression) bytes = decompressed(std::move(bytes), *options.compression);
  return as_utf8(std::move(bytes), options.encoding);
} catch (const Error& error) {
  throw error.kind() == ErrorKind::BadCopyData ? error.in(source) : error;
}

// Spreadsheets write such lines below a table, and an export writes one for a row of NULLs.
bool has_only_delimiters(std::string_view line, const Dialect& dialect) {
  const auto is_filler = [&](char c) { return c == dialect.delimiter || c == dialect.quote || c == ' '; };
  return std::ranges::all_of(line, is_filler) && line.contains(dialect.delimiter) &&
         std::ranges::all_of(names_in(line, dialect), &std::string::empty);
}

}  // namespace

TextSource::TextSource(const std::string& source, CopyInput bytes, const CopyOptions& options, const CopyTarget& target)
    : target_(target),
      shape_(std::make_shared<FileShape>(source, options, dialect_of(options), in_order(target.columns.size()))),
      reader_(source, plain_text(source, std::move(bytes), options)),
      blank_is_row_(target.columns.size() == 1 && !options.ignore_blank_lines) {
  if (shape_->dialect.format != CopyFormat::Json) read_header(options);
  blank_is_row_ = shape_->columns.size() == 1 && !options.ignore_blank_lines;
}

// Excel names the delimiter in a first line such as `sep=;`.
void TextSource::read_delimiter_line() {
  const std::string_view line = reader_.peek_line();
  if (line.size() != 5 || !line.starts_with("sep=")) return;
  if (shape_->options.delimiter && shape_->options.delimiter != line.substr(4)) return;
  shape_->options.delimiter = line.substr(4);
  shape_->dialect = dialect_of(shape_->options);
  reader_.next_line(shape_->dialect);
}

void TextSource::read_header(const CopyOptions& options) {
  Dialect& dialect = shape_->dialect;
  const int skipped = options.header_lines.value_or(0);
  const bool is_undeclared_csv = dialect.format == CopyFormat::Csv && !options.header_lines;
  if (is_undeclared_csv) read_delimiter_line();
  // Programs send text with no header, and a lone value may well be its column's name.
  const bool may_have_names =
      options.header_lines ? skipped > 0 : dialect.format == CopyFormat::Csv || target_.columns.size() > 1;
  // Blank lines above a lone column's name are no rows.
  if (blank_is_row_ && may_have_names && skipped <= 1 && is_header(target_, names_in(reader_.peek_line(), dialect)))
    blank_is_row_ = false;
  // The last line that the statement skips may be the header, and so may the first that it does not.
  for (int number = 1; number <= skipped + 1; ++number) {
    const bool is_skipped = number <= skipped;
    const bool is_candidate = may_have_names && number >= skipped && (is_skipped || skipped == 0 || !blank_is_row_);
    if (is_candidate && !options.delimiter && dialect.format == CopyFormat::Csv) {
      dialect = header_dialect(reader_.peek_line(), dialect, target_);
    }
    const std::optional<Record> record = is_skipped ? reader_.next_line(dialect) : next_line();
    if (!record) return;
    const std::vector<std::string> names = names_in(record->text, dialect);
    try {
      if (is_candidate && is_header(target_, names)) {
        shape_->columns = map_by_name(target_, names);
        shape_->has_unwanted_fields = target_.is_listed;
        if (is_undeclared_csv && names.size() > 1) header_ = record->text;
        return;
      }
      if (dialect.format == CopyFormat::Csv && may_have_names && !is_skipped && (skipped == 0 || !options.has_role)) {
        check_no_header_in(reader_.buffered(), reader_.line(), dialect, target_);
      }
      if (is_undeclared_csv) check_not_misspelled(target_, names);
      if (number == skipped) check_positions(target_, names);
    } catch (const Error& error) {
      throw error.in(place_of(shape_->source, record->line));
    }
    if (is_skipped) continue;
    first_ = record;
    if (may_have_names) shape_->doubtful_line = record->line;
    // Some programs end every line with the delimiter.
    if (names.size() == shape_->columns.size() + 1 && names.back().empty()) shape_->columns.emplace_back();
  }
}

void TextSource::check_is_row(const Record& record) const {
  const CopyOptions& options = shape_->options;
  if (record.text == header_ && !header_.empty()) {
    throw Error(ErrorKind::BadCopyData, "the header appears again",
                "Load joined files one by one, or by a glob. If the line is a row, add HEADER.")
        .in(place_of(shape_->source, record.line));
  }
  if (shape_->dialect.format != CopyFormat::Csv || shape_->source == kClientSource || options.has_role) return;
  if (record.text.starts_with(kUtf8Mark)) {
    throw Error(ErrorKind::BadCopyData, "it has a byte-order mark, as if another file began here",
                "Load joined files one by one, or by a glob. If the mark is part of a value, put that in quotes.")
        .in(place_of(shape_->source, record.line));
  }
  if (!options.null_text && !options.empty_as_null && has_only_delimiters(record.text, shape_->dialect)) {
    throw Error(ErrorKind::BadCopyData, "the row is empty: it has only delimiters",
                "Add IGNOREBLANKLINES to pass over such lines, or NULL '' to load them as rows of NULLs.")
        .in(place_of(shape_->source, record.line));
  }
}

std::optional<Record> TextSource::next() {
  if (shape_->dialect.format == CopyFormat::Json) return reader_.next_object();
  const std::optional<Record> record = first_ ? std::exchange(first_, std::nullopt) : next_line();
  if (record) check_is_row(*record);
  return record;
}

std::optional<Record> TextSource::next_line() {
  const Dialect& dialect = shape_->dialect;
  const bool skips_empty_rows =
      dialect.format == CopyFormat::Csv && shape_->options.ignore_blank_lines && !shape_->options.has_role;
  // PostgreSQL's clients and dumps end their rows with one. In a CSV file it is a value.
  const bool may_have_marker =
      dialect.format == CopyFormat::Csv ? shape_->source == kClientSource : dialect.format != CopyFormat::Delimited;
  bool ended = false;
  while (const std::optional<Record> record = reader_.next_line(dialect)) {
    const bool is_blank = record->text.find_first_not_of(' ') == std::string_view::npos && dialect.delimiter != ' ';
    if ((is_blank || record->text.empty()) && (ended || !blank_is_row_)) continue;
    if (skips_empty_rows && has_only_delimiters(record->text, dialect)) continue;
    if (ended) {
      throw Error(ErrorKind::BadCopyData, "there is data after the end marker \\.",
                  "If the marker is a value, put it in quotes.")
          .in(place_of(shape_->source, record->line));
    }
    ended = may_have_marker && record->text == "\\.";
    if (!ended) return record;
  }
  return std::nullopt;
}

bool TextSource::read(RecordBatch& batch) {
  batch.shape = shape_;
  batch.text.clear();
  batch.entries.clear();
  while (batch.entries.size() < STANDARD_VECTOR_SIZE && batch.text.size() < kBatchBytes) {
    const std::optional<Record> record = next();
    if (!record) break;
    batch.text += record->text;
    batch.entries.push_back({batch.text.size(), record->line});
  }
  return !batch.entries.empty();
}

}  // namespace frazil::engine
