#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "stream/schema/json_characters.h"

namespace frazil::stream {

// Finds the end of a JSON value that may span lines and arrives in pieces. A value that was cut short never closes,
// so it is taken to end before the first line that, by its indentation and first character, is no part of it.
class ValueScanner {
 public:
  enum class Outcome : std::uint8_t {
    Open,      // all the bytes belong to it, and it goes on
    Closed,    // it ends with the bytes used
    CutShort,  // it ended with its last line, and the next record begins after the bytes used
  };

  struct Progress {
    Outcome outcome;
    std::size_t used;
  };

  ValueScanner() = default;
  // An element of an array gets the benefit of the doubt, so that a well-formed array splits right in any layout.
  ValueScanner(std::size_t indent, bool is_element) : indent_(indent), ignores_layout_(is_element) {}

  Progress scan(std::string_view bytes);

  bool in_string() const { return in_string_; }
  // How many bytes were used after the line feed that ends the value's last line so far; -1 within that line.
  std::int64_t bytes_past_line() const { return past_line_; }
  // The blanks used since the last line feed.
  std::size_t line_indent() const { return line_indent_; }

 private:
  std::size_t skip_string(std::string_view bytes, std::size_t from);
  bool goes_on_with(char first);

  std::size_t indent_ = 0;
  bool ignores_layout_ = false;
  std::size_t depth_ = 0;
  std::bitset<kMaxJsonDepth + 1> arrays_;  // by depth, whether the open bracket is an array's
  bool in_string_ = false;
  bool escaped_ = false;
  char previous_ = 0;  // the last character that was not blank
  std::int64_t past_line_ = -1;
  std::size_t line_indent_ = 0;
};

}  // namespace frazil::stream
