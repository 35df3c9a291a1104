#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "sql/splitter.h"

namespace frazil::cli {

// What a script needs more text for.
enum class Awaiting : std::uint8_t { Statement, RestOfStatement, Data };

// Throws Io.
std::string read_script_file(const std::string& path);

// The next piece of standard input, as soon as there is one; empty at its end. Throws Io, or Cancelled after Ctrl-C.
std::string read_standard_input();

// Statements, and the data of their COPY … FROM STDIN.
class Script {
 public:
  // One that is read only as far as it has run. `read` gives an empty piece at the end. Data follows its statement,
  // from the next line up to a line of `\.`.
  using Reader = std::function<std::string(Awaiting)>;
  explicit Script(Reader read) : read_(std::move(read)) {}
  // One that is given whole. Data is in it if a line of `\.` is, and else is standard input.
  explicit Script(std::string_view text);
  // The same, but read as it runs. Throws Io at once if the file cannot be read.
  static Script of_file(const std::string& path);

  // Throws LimitExceeded for a statement that is too long.
  std::optional<sql::ScriptStatement> next(sql::Backslash backslash);

  // For the statement that was handed out last: the data a piece at a time, with an empty piece at its end.
  void begin_data();
  std::string read_data();

 private:
  enum class Data : std::uint8_t { None, Inline, StandardInput };

  void read_more(Awaiting awaiting);
  bool may_find_end_of_data();
  std::optional<std::string_view> next_line(std::size_t most);

  Reader read_;
  bool has_own_input_ = false;  // so standard input is free for data
  sql::Splitter splitter_;
  Data data_ = Data::None;
  bool is_within_line_ = false;  // of the data
  std::string after_copy_;       // the rest of the line that the COPY ended on
};

}  // namespace frazil::cli
