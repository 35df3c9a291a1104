#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sql/syntax/lexer.h"

namespace frazil::sql {

// One statement of a script, from its first token, not yet parsed.
struct ScriptStatement {
  std::string text;
  std::size_t line = 1;  // of the script, where it starts
};

// Cuts a script into statements as it arrives, in pieces that may end anywhere.
class Splitter {
 public:
  void append(std::string_view text);
  // No more will be appended, so the last statement needs no semicolon, and the last line no line break.
  void close() { closed_ = true; }
  bool is_closed() const { return closed_; }

  // Nothing if no whole statement is left.
  std::optional<ScriptStatement> next(Backslash backslash = Backslash::Plain);

  // For data that follows a statement: the text up to and with the next line break, or the first `most` bytes of that,
  // if they have arrived. It is good until the next call.
  std::optional<std::string_view> take_line(std::size_t most);
  void put_back(std::string_view line);

  // What has arrived and was not handed out.
  std::string_view rest() const { return std::string_view(buffer_).substr(start_); }
  // Whether, after `next` gave nothing, a statement or a comment has begun and not ended.
  bool is_midway() const;

 private:
  std::string_view take(std::size_t end);

  std::string buffer_;
  std::size_t start_ = 0;    // all before it was handed out
  std::size_t scanned_ = 0;  // the tokens from `start_` to here are whole, and none is a semicolon
  std::size_t line_ = 1;     // at `start_`
  bool closed_ = false;
};

}  // namespace frazil::sql
