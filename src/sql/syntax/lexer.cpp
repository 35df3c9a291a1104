#include "sql/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "sql/syntax/escapes.h"

namespace frazil::sql {
namespace {

// The byte-order mark, and the no-break and zero-width spaces of text that was copied from a page.
constexpr auto kWideSpaces = std::to_array<std::string_view>({"\uFEFF", "\u00A0", "\u202F", "\u200B"});
constexpr auto kCurlyQuotes = std::to_array<std::string_view>({"\u2018", "\u2019", "\u201C", "\u201D"});
constexpr auto kDashes = std::to_array<std::string_view>({"\u2013", "\u2014", "\u2212"});
constexpr auto kNowhere = std::string_view::npos;

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool continues_number(char c) { return is_digit(c) || c == '_'; }
bool starts_word(char c) { return is_ascii_letter(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80; }
bool continues_tag(char c) { return starts_word(c) || is_digit(c); }
bool continues_word(char c) { return continues_tag(c) || c == '$'; }

char char_at(std::string_view text, std::size_t offset) { return offset < text.size() ? text[offset] : '\0'; }

std::size_t skip(std::string_view text, std::size_t offset, bool (*passes)(char)) {
  while (offset < text.size() && passes(text[offset])) ++offset;
  return offset;
}

// Zero if `rest` begins with none.
std::size_t wide_space_size(std::string_view rest) {
  if (static_cast<unsigned char>(rest.front()) < 0x80) return 0;
  for (const std::string_view space : kWideSpaces) {
    if (rest.starts_with(space)) return space.size();
  }
  return 0;
}

std::size_t skip_word(std::string_view text, std::size_t offset) {
  while (offset < text.size() && continues_word(text[offset]) && wide_space_size(text.substr(offset)) == 0) ++offset;
  return offset;
}

Extent scan_block_comment(std::string_view text, std::size_t offset) {
  std::size_t depth = 0;
  while (offset < text.size()) {
    const std::string_view pair = text.substr(offset, 2);
    offset += pair == "/*" || pair == "*/" ? 2 : 1;
    if (pair == "/*") ++depth;
    if (pair == "*/" && --depth == 0) return {TokenKind::Space, offset};
  }
  return {TokenKind::Space, text.size(), false};
}

Extent scan_quoted(std::string_view text, std::size_t opening, TokenKind kind, bool backslash_escapes) {
  const char quote = text[opening];
  for (std::size_t i = opening + 1; i < text.size(); ++i) {
    const bool escapes_next = text[i] == quote ? char_at(text, i + 1) == quote : backslash_escapes && text[i] == '\\';
    if (escapes_next) {
      ++i;
    } else if (text[i] == quote) {
      return {kind, i + 1};
    }
  }
  return {kind, text.size(), false};
}

Extent scan_dollar(std::string_view text, std::size_t offset) {
  if (is_digit(char_at(text, offset + 1))) return {TokenKind::Parameter, skip(text, offset + 1, is_digit)};
  const std::size_t tag_end = skip(text, offset + 1, continues_tag);
  if (char_at(text, tag_end) != '$') return {TokenKind::Symbol, tag_end};
  const std::string_view tag = text.substr(offset, tag_end + 1 - offset);
  const std::size_t closing = text.find(tag, tag_end + 1);
  if (closing == kNowhere) return {TokenKind::String, text.size(), false};
  return {TokenKind::String, closing + tag.size()};
}

Extent scan_number(std::string_view text, std::size_t offset) {
  std::size_t end = skip(text, offset, continues_number);
  if (char_at(text, end) == '.') end = skip(text, end + 1, continues_number);
  if (to_lower(char_at(text, end)) == 'e') {
    const char sign = char_at(text, end + 1);
    const std::size_t digits = end + (sign == '+' || sign == '-' ? 2 : 1);
    if (is_digit(char_at(text, digits))) end = skip(text, digits, is_digit);
  }
  return {TokenKind::Number, end};
}

std::string unquote(std::string_view quoted) {
  std::string value;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    value += quoted[i];
    if (quoted[i] == quoted.front()) ++i;
  }
  return value;
}

std::string string_value(std::string_view source, Backslash backslash) {
  if (source.front() == '\'') {
    return backslash == Backslash::Plain ? unquote(source) : unescape(source.substr(1, source.size() - 2));
  }
  if (source.front() != '$') return unescape(source.substr(2, source.size() - 3));
  const std::size_t tag_size = source.find('$', 1) + 1;
  return std::string(source.substr(tag_size, source.size() - (2 * tag_size)));
}

// What a word processor makes of quotes and hyphens would pass for letters of a name.
void check_typed_plainly(std::string_view word) {
  const auto is_in_word = [&](std::string_view character) { return word.contains(character); };
  if (std::ranges::any_of(kCurlyQuotes, is_in_word)) {
    throw Error(ErrorKind::Syntax, "a curly quote is no quote in SQL", "Type ' around a string, and \" around a name.");
  }
  if (std::ranges::any_of(kDashes, is_in_word)) {
    throw Error(ErrorKind::Syntax, "a dash is no minus in SQL", "Type - to subtract, and -- before a comment.");
  }
}

std::string token_value(TokenKind kind, std::string_view source, Backslash backslash) {
  switch (kind) {
    case TokenKind::Word:
      check_typed_plainly(source);
      return to_lower(source);
    case TokenKind::QuotedName:
      if (source == "\"\"") throw Error(ErrorKind::Syntax, "a quoted name cannot be empty");
      return to_lower(source.front() == '"' ? unquote(source) : source);
    case TokenKind::String:
      return string_value(source, backslash);
    case TokenKind::Bytes:
      return unquote(source.substr(1));
    default:
      return std::string(source);
  }
}

Error unterminated(TokenKind kind) {
  if (kind == TokenKind::Space) return {ErrorKind::Syntax, "unterminated /* comment"};
  return {ErrorKind::Syntax, kind == TokenKind::QuotedName ? "unterminated quoted name" : "unterminated quoted string"};
}

Token read_token(std::string_view text, std::size_t offset, Backslash backslash) {
  const Extent extent = scan(text, offset, backslash);
  Token token{.kind = extent.kind, .offset = offset, .end = extent.end, .backslash = backslash};
  try {
    if (!extent.closed) throw unterminated(extent.kind);
    if (extent.kind == TokenKind::Space) return token;
    const std::string_view source = text.substr(offset, extent.end - offset);
    check_utf8(source);
    token.value = token_value(extent.kind, source, backslash);
  } catch (const Error& error) {
    throw error.at(offset);
  }
  return token;
}

}  // namespace

Extent scan(std::string_view text, std::size_t offset, Backslash backslash) {
  const std::string_view rest = text.substr(offset);
  const char first = to_lower(rest.front());
  const char second = char_at(rest, 1);
  if (is_space(first)) return {TokenKind::Space, skip(text, offset, is_space)};
  if (const std::size_t size = wide_space_size(rest)) return {TokenKind::Space, offset + size};
  if (rest.starts_with("--")) return {TokenKind::Space, std::min(text.find_first_of("\r\n", offset), text.size())};
  if (rest.starts_with("/*")) return scan_block_comment(text, offset);
  if (first == '"') return scan_quoted(text, offset, TokenKind::QuotedName, false);
  if (first == '\'') return scan_quoted(text, offset, TokenKind::String, backslash == Backslash::Escape);
  if (first == 'e' && second == '\'') return scan_quoted(text, offset + 1, TokenKind::String, true);
  if (first == 'x' && second == '\'') return scan_quoted(text, offset + 1, TokenKind::Bytes, false);
  if (first == '$') return scan_dollar(text, offset);
  if (is_digit(first) || (first == '.' && is_digit(second))) return scan_number(text, offset);
  if (starts_word(first)) return {TokenKind::Word, skip_word(text, offset)};
  // Redshift's #name, for a temp table, is a name that the executor knows only in quotes.
  if (first == '#' && starts_word(second)) return {TokenKind::QuotedName, skip_word(text, offset + 1)};
  return {TokenKind::Symbol, offset + (rest.starts_with("::") ? 2 : 1)};
}

bool may_grow(std::string_view text, const Extent& token) {
  const std::string_view after = text.substr(token.end);
  const auto is = [&](std::string_view exponent) { return equals_ignoring_case(after, exponent); };
  return after.empty() || (token.kind == TokenKind::Number && (is("e") || is("e+") || is("e-")));
}

bool Token::is_any(std::initializer_list<std::string_view> texts) const {
  return std::ranges::any_of(texts, [this](std::string_view text) { return is(text); });
}

int Token::nesting() const {
  if (kind != TokenKind::Symbol) return 0;
  return static_cast<int>(std::string_view("([{").contains(value.front())) -
         static_cast<int>(std::string_view(")]}").contains(value.front()));
}

std::vector<std::vector<Token>> tokenize(std::string_view text, Backslash backslash) {
  std::vector<std::vector<Token>> statements;
  std::vector<Token> tokens;
  const auto end_statement = [&] {
    if (tokens.empty()) return;
    const std::size_t end = tokens.back().end;
    tokens.push_back({.kind = TokenKind::End, .offset = end, .end = end});
    statements.push_back(std::exchange(tokens, {}));
  };
  for (std::size_t offset = 0; offset < text.size();) {
    Token token = read_token(text, offset, backslash);
    offset = token.end;
    if (token.is(";")) {
      end_statement();
    } else if (token.kind != TokenKind::Space) {
      tokens.push_back(std::move(token));
    }
  }
  end_statement();
  return statements;
}

}  // namespace frazil::sql
