#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace frazil::sql {

enum class TokenKind : std::uint8_t {
  Space,  // white space, a comment or a byte order mark
  Word,
  QuotedName,
  String,
  Bytes,  // X'00ff'
  Number,
  Parameter,
  Symbol,  // one character, or `::`
  End,     // of a statement
};

// What a backslash is in a string that has no prefix, by the setting standard_conforming_strings.
enum class Backslash : std::uint8_t { Plain, Escape };

// How far the token at some place reaches.
struct Extent {
  TokenKind kind = TokenKind::End;
  std::size_t end = 0;
  bool closed = true;  // false if the text ends inside its quotes or comment
};

// Measures the token at `offset`, which is inside `text`. Any bytes will do.
Extent scan(std::string_view text, std::size_t offset, Backslash backslash = Backslash::Plain);
// Whether more text could make it longer.
bool may_grow(std::string_view text, const Extent& token);

struct Token {
  TokenKind kind = TokenKind::End;
  std::size_t offset = 0;
  std::size_t end = 0;
  std::string value;  // a name folded to lower case, a string without its quotes and escapes, and else as written
  Backslash backslash = Backslash::Plain;  // as it was read

  // Whether it is this keyword, given in lower case, or this symbol.
  bool is(std::string_view text) const {
    return (kind == TokenKind::Word || kind == TokenKind::Symbol) && value == text;
  }
  bool is_any(std::initializer_list<std::string_view> texts) const;
  bool is_name() const { return kind == TokenKind::Word || kind == TokenKind::QuotedName; }
  // 1 for an opening bracket of any shape, -1 for a closing one, and else 0.
  int nesting() const;
};

// The tokens of each statement that has any, without spaces and closed by End. Throws Syntax.
std::vector<std::vector<Token>> tokenize(std::string_view text, Backslash backslash = Backslash::Plain);

}  // namespace frazil::sql
