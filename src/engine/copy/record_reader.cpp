#include "engine/copy/record_reader.h"

#include <algorithm>
#include <format>
#include <utility>

#include "engine/copy/byte_streams.h"
#include "engine/copy/spelling.h"

namespace frazil::engine {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::size_t kReadSize = 1 << 18;
constexpr std::size_t kMaxRecordSize = 256 << 20;

std::size_t find_line_break(std::string_view text, std::size_t from) {
  // A window at a time, or a file with only carriage returns would be searched to its end for every line.
  constexpr std::size_t kWindow = 1024;
  for (; from < text.size(); from += kWindow) {
    const std::string_view window = text.substr(from, kWindow);
    const std::size_t feed = window.find('\n');
    const std::size_t found = std::min(feed, window.substr(0, feed).find('\r'));
    if (found != kNotFound) return from + found;
  }
  return text.size();
}

// Just past the quote that closes a value, whose text begins at `from`.
std::size_t skip_quoted(std::string_view text, std::size_t from, const Dialect& dialect) {
  for (std::size_t i = from; i < text.size(); ++i) {
    if (dialect.escapes_at(text, i)) {
      ++i;
    } else if (text[i] == dialect.quote) {
      return i + 1;
    }
  }
  return kNotFound;
}

// These three return where the first record of `text` ends, which is its size if it might go on, and kNotFound if it
// must. In CSV, a quote is special only at the start of a value, so that 5" can be a value.
std::size_t csv_end(std::string_view text, const Dialect& dialect) {
  std::size_t end = find_line_break(text, 0);
  for (std::size_t i = 0; (i = text.substr(0, end).find(dialect.quote, i)) != kNotFound;) {
    i = dialect.begins_field(text, i) ? skip_quoted(text, i + 1, dialect) : i + 1;
    if (i == kNotFound) return kNotFound;
    if (i > end) end = find_line_break(text, i);
  }
  return end;
}

std::size_t text_end(std::string_view text) {
  for (std::size_t end = find_line_break(text, 0);; end = find_line_break(text, end + 1)) {
    const std::size_t backslashes = end - (text.substr(0, end).find_last_not_of('\\') + 1);
    if (backslashes % 2 == 0 || end == text.size()) return end;
  }
}

std::size_t object_end(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string) {
      if (c == '\n') return i;  // no string may hold one, and the parser will say so
      if (c == '\\') ++i;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}' && --depth == 0) {
      return i + 1;
    }
  }
  return kNotFound;
}

}  // namespace

std::string place_of(const std::string& source, std::int64_t line) { return std::format("{}, line {}", source, line); }

void RecordReader::fail(const std::string& message, const std::string& hint) const {
  throw Error(ErrorKind::BadCopyData, message, hint).in(place_of(source_, line_));
}

bool RecordReader::read_more() {
  if (ended_) return false;
  buffer_.erase(0, std::exchange(position_, 0));
  if (buffer_.size() > kMaxRecordSize) {
    fail(std::format("the row is longer than {} MB", kMaxRecordSize >> 20), "Is a quote or a brace left open?");
  }
  // Doubling keeps the searches of one long record linear.
  const std::size_t before = buffer_.size();
  const std::size_t wanted = std::min(before + std::max(before, kReadSize), kMaxRecordSize + 1);
  try {
    while (!ended_ && buffer_.size() < wanted) {
      const std::string piece = input_();
      ended_ = piece.empty();
      buffer_ += piece;
    }
  } catch (const Error& error) {
    throw error.kind() == ErrorKind::BadCopyData ? error.in(source_) : error;
  }
  return buffer_.size() > before;
}

Record RecordReader::consume(std::size_t size) {
  const Record record{rest().substr(0, size), line_};
  position_ += size;
  for (std::size_t i = 0; (i = record.text.find('\n', i)) != kNotFound; ++i) ++line_;
  return record;
}

void RecordReader::consume_line_break() {
  if (rest().empty()) return;
  position_ += rest().starts_with("\r\n") ? 2 : 1;
  ++line_;
}

std::string_view RecordReader::peek_line() {
  if (rest().empty()) read_more();
  const std::string_view text = rest().substr(std::min(rest().find_first_not_of("\r\n"), rest().size()));
  return text.substr(0, find_line_break(text, 0));
}

std::optional<Record> RecordReader::next_line(const Dialect& dialect) {
  const auto find_end = [&] {
    if (dialect.format == CopyFormat::Csv) return csv_end(rest(), dialect);
    return dialect.backslashes ? text_end(rest()) : find_line_break(rest(), 0);
  };
  std::size_t end = find_end();
  // Two more bytes show the whole line break.
  while ((end == kNotFound || end + 2 > rest().size()) && read_more()) end = find_end();
  // DOS ended a file with Ctrl-Z, and Windows still does when it joins files.
  if (ended_ && dialect.format == CopyFormat::Csv && rest().ends_with('\x1A')) {
    buffer_.pop_back();
    end = find_end();
  }
  if (rest().empty()) return std::nullopt;
  if (end == kNotFound) {
    fail("a quoted value is never closed", "Within quotes, write a quote twice, or name its escape with ESCAPE.");
  }
  const Record record = consume(end);
  consume_line_break();
  return record;
}

bool RecordReader::seek_object() {
  using enum JsonState;
  while (!rest().empty() || read_more()) {
    const char c = rest().front();
    if (c == '{' && json_ != AfterElement && json_ != AfterArray) {
      json_ = json_ == Start || json_ == Sequence ? Sequence : AfterElement;
      return true;
    }
    if (c == '\xEF' && json_ == Sequence) {
      // Files that were joined each keep their byte-order mark.
      if (rest().size() < kUtf8Mark.size()) read_more();
      if (rest().starts_with(kUtf8Mark)) {
        consume(kUtf8Mark.size());
        continue;
      }
    }
    if (c == '[' && json_ == Start) {
      json_ = ArrayStart;
    } else if (c == ',' && json_ == AfterElement) {
      json_ = AfterComma;
    } else if (c == ']' && (json_ == ArrayStart || json_ == AfterElement)) {
      json_ = AfterArray;
    } else if (!std::string_view(" \t\r\n").contains(c)) {
      fail("unexpected " + shown_character(c) + " in JSON", "Each row is an object: one a line, or all in one array.");
    }
    consume(1);
  }
  if (json_ != Start && json_ != Sequence && json_ != AfterArray) fail("the JSON array is never closed");
  return false;
}

std::optional<Record> RecordReader::next_object() {
  if (!seek_object()) return std::nullopt;
  std::size_t end = object_end(rest());
  while (end == kNotFound && read_more()) end = object_end(rest());
  if (end == kNotFound) fail("the JSON object is never closed");
  return consume(end);
}

}  // namespace frazil::engine
