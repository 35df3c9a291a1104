#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "engine/copy/dialect.h"

namespace frazil::engine {

// The text of one row: a line, several if a value holds line breaks, or a JSON object.
struct Record {
  std::string_view text;
  std::int64_t line = 0;  // where it begins, from 1
};

// "orders.csv, line 7".
std::string place_of(const std::string& source, std::int64_t line);

// Cuts a stream into records, and does as little else as it can: this is the one step of a load that is not parallel.
// What it returns is good until its next call. Errors name the source and the line.
class RecordReader {
 public:
  RecordReader(std::string source, CopyInput input) : source_(std::move(source)), input_(std::move(input)) {}

  // The next line that is not empty, without consuming anything.
  std::string_view peek_line();
  // As much of the text ahead as has been read, and the line that it begins on.
  std::string_view buffered() const { return rest(); }
  std::int64_t line() const { return line_; }

  std::optional<Record> next_line(const Dialect& dialect);
  // The objects may follow one another, or be the elements of one array.
  std::optional<Record> next_object();

 private:
  // Where in the JSON text the reader is, between objects.
  enum class JsonState : std::uint8_t { Start, Sequence, ArrayStart, AfterComma, AfterElement, AfterArray };

  std::string_view rest() const { return std::string_view(buffer_).substr(position_); }
  // Adds to `rest`. False at the end of the input.
  bool read_more();
  Record consume(std::size_t size);
  void consume_line_break();
  // Passes white space and an array's punctuation. False at the end of the input.
  bool seek_object();
  [[noreturn]] void fail(const std::string& message, const std::string& hint = {}) const;

  std::string source_;
  CopyInput input_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::int64_t line_ = 1;
  bool ended_ = false;
  JsonState json_ = JsonState::Start;
};

}  // namespace frazil::engine
