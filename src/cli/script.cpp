#include "cli/script.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "cli/interrupt.h"

namespace frazil::cli {
namespace {

constexpr std::size_t kPieceSize = std::size_t{64} * 1024;
constexpr std::size_t kFilePieceSize = std::size_t{1} << 20U;
constexpr std::size_t kMaxStatementMb = 32;
constexpr std::size_t kMaxStatementSize = kMaxStatementMb << 20U;

bool ends_data(std::string_view line) {
  return line.starts_with("\\.") && line.find_first_not_of(" \t\r\n", 2) == std::string_view::npos;
}

bool holds_end_of_data(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("\n\\.", at)) != std::string_view::npos; ++at) {
    const std::string_view line = text.substr(at + 1);
    if (ends_data(line.substr(0, line.find('\n')))) return true;
  }
  return false;
}

// Empty at the file's end.
std::string read_file_piece(std::ifstream& file, const std::string& path) {
  std::string piece(kFilePieceSize, '\0');
  file.read(piece.data(), std::ssize(piece));
  if (!file && !file.eof()) {
    throw Error(ErrorKind::Io, "cannot read script " + path + ": " + std::generic_category().message(errno));
  }
  piece.resize(static_cast<std::size_t>(file.gcount()));
  return piece;
}

void check_statement_size(std::string_view text) {
  if (text.size() <= kMaxStatementSize) return;
  throw Error(ErrorKind::LimitExceeded, "a statement is over the limit of " + std::to_string(kMaxStatementMb) + " MB",
              "Is a quote or a comment left open? Load many rows with COPY.");
}

}  // namespace

std::string read_script_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::string piece; !(piece = read_file_piece(file, path)).empty();) text += piece;
  return text;
}

std::string read_standard_input() {
  while (true) {
    if (!wait_for_standard_input()) throw_if_interrupted();
    std::string piece(kPieceSize, '\0');
    const ssize_t size = ::read(STDIN_FILENO, piece.data(), piece.size());
    if (size >= 0) {
      // Ctrl-C also ends the program that feeds the pipe, and what it wrote until then is not the whole.
      throw_if_interrupted();
      piece.resize(static_cast<std::size_t>(size));
      return piece;
    }
    if (errno != EINTR && errno != EAGAIN) {
      throw Error(ErrorKind::Io, "cannot read standard input: " + std::generic_category().message(errno));
    }
  }
}

Script::Script(std::string_view text) : has_own_input_(true) {
  splitter_.append(text);
  splitter_.close();
}

Script Script::of_file(const std::string& path) {
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  Script script([file, path](Awaiting) { return read_file_piece(*file, path); });
  script.has_own_input_ = true;
  script.read_more(Awaiting::Statement);
  return script;
}

std::optional<sql::ScriptStatement> Script::next(sql::Backslash backslash) {
  // Data that the COPY left unread must not be taken for statements.
  while (data_ == Data::Inline) read_data();
  while (true) {
    std::optional<sql::ScriptStatement> statement = splitter_.next(backslash);
    check_statement_size(statement ? statement->text : splitter_.rest());
    if (statement || splitter_.is_closed()) return statement;
    read_more(splitter_.is_midway() ? Awaiting::RestOfStatement : Awaiting::Statement);
  }
}

void Script::begin_data() {
  if (!splitter_.rest().contains('\n') && splitter_.rest().contains("\r\\.\r")) {
    throw Error(ErrorKind::Syntax, "a carriage return alone ends no line of a script's data: use LF or CRLF");
  }
  data_ = !has_own_input_ || may_find_end_of_data() ? Data::Inline : Data::StandardInput;
  if (data_ == Data::Inline) after_copy_ = next_line(kMaxStatementSize + 1).value_or("");
  check_statement_size(after_copy_);
  is_within_line_ = false;
}

std::string Script::read_data() {
  if (data_ == Data::StandardInput) return read_standard_input();
  std::string piece;
  while (data_ == Data::Inline && piece.size() < kPieceSize) {
    const std::optional<std::string_view> line = next_line(kPieceSize);
    if (line && (is_within_line_ || !ends_data(*line))) {
      piece += *line;
      is_within_line_ = !line->ends_with('\n');
      continue;
    }
    splitter_.put_back(std::exchange(after_copy_, {}));
    data_ = Data::None;
    if (!line && has_own_input_)
      throw Error(ErrorKind::BadCopyData, "the script ends within the data, before a line of \\.");
  }
  return piece;
}

void Script::read_more(Awaiting awaiting) {
  const std::string piece = read_(awaiting);
  if (piece.empty()) splitter_.close();
  splitter_.append(piece);
}

// What goes on for longer than any statement is taken for data, so that a large dump need not be held in memory.
bool Script::may_find_end_of_data() {
  for (std::size_t searched = 0; !holds_end_of_data(splitter_.rest().substr(searched));) {
    if (splitter_.is_closed()) return false;
    if (splitter_.rest().size() > kMaxStatementSize) return true;
    searched = std::max<std::size_t>(splitter_.rest().size(), 2) - 2;
    read_more(Awaiting::Data);
  }
  return true;
}

std::optional<std::string_view> Script::next_line(std::size_t most) {
  while (true) {
    const std::optional<std::string_view> line = splitter_.take_line(most);
    if (line || splitter_.is_closed()) return line;
    read_more(Awaiting::Data);
  }
}

}  // namespace frazil::cli
