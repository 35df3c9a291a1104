#include "sql/syntax/rewriter.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.h"
#include "sql/syntax/grammar.h"

namespace frazil::sql {
namespace {

// What a pair of brackets holds.
enum class Brackets : std::uint8_t { Other, Cast, Members, Types };

Brackets brackets_after(const Token& token, bool token_is_type) {
  if (token.is_any({"cast", "try_cast"})) return Brackets::Cast;
  if (token_is_type && token.is_any({"struct", "row"})) return Brackets::Members;
  if (token_is_type && token.is("map")) return Brackets::Types;
  return Brackets::Other;
}

bool starts_type(std::span<const Token> tokens, std::size_t i, Brackets inside) {
  if (tokens[i].kind != TokenKind::Word || i == 0) return false;
  switch (inside) {
    case Brackets::Members:
      return tokens[i - 2].is_any({"(", ","});
    case Brackets::Types:
      return tokens[i - 1].is_any({"(", ","});
    case Brackets::Cast:
      if (tokens[i - 1].is("as")) return true;
      [[fallthrough]];
    case Brackets::Other:
      // A typed literal names its type too, but `DECIMAL '1.5'` must not lose its fraction.
      return tokens[i - 1].is("::") ||
             (tokens[i + 1].kind == TokenKind::String && tokens[i].is_any({"float", "varbyte", "super"}));
  }
  std::unreachable();
}

// DuckDB reserves these words and Redshift does not, so they are names except in DuckDB's own phrases.
bool is_unreserved_name(const Token& word, const Token& next) {
  if (word.is("at")) return !next.is_any({"time", "("});
  if (word.is_any({"anti", "semi", "positional"})) return !next.is("join");
  if (word.is("asof")) return !next.is_any({"join", "left", "right", "full", "inner", "anti", "semi"});
  if (word.is("glob")) return next.kind != TokenKind::String && !next.is("(");
  if (!word.is_any({"describe", "summarize", "show", "lambda", "unpack", "window", "fetch"})) return false;
  return next.is_any({"as", "from", "is", "in", "like", "between", "not", "and", "or", "asc", "desc", "order"}) ||
         next.kind == TokenKind::End || (next.kind == TokenKind::Symbol && !next.is("("));
}

std::string spelling(const Token& token, std::string_view text) {
  switch (token.kind) {
    case TokenKind::QuotedName:
      return quote_name(token.value);
    case TokenKind::String:
      // The space keeps a string that lost its prefix from running into what came before it.
      return (text[token.offset] == '\'' ? "" : " ") + quote_literal(token.value);
    case TokenKind::Bytes:
      return "from_hex(" + quote_literal(token.value) + ")";
    default:
      return token.value;
  }
}

}  // namespace

void OffsetMap::align(std::size_t made, std::size_t written) {
  if (anchors_.empty() || made - anchors_.back().made != written - anchors_.back().written) {
    anchors_.push_back({made, written});
  }
}

void OffsetMap::shift(std::size_t bytes) {
  for (Anchor& anchor : anchors_) anchor.made += bytes;
}

Error OffsetMap::place(const Error& error) const {
  const std::optional<std::size_t> position = error.position();
  if (!position) return error;
  const auto after = std::ranges::upper_bound(anchors_, *position, {}, &Anchor::made);
  if (after == anchors_.begin()) return {error.kind(), error.message(), error.hint()};
  const Anchor& anchor = *std::prev(after);
  const std::size_t written = anchor.written + (*position - anchor.made);
  // A replacement may be longer than what it stands for.
  return error.at(after == anchors_.end() ? written : std::min(written, after->written));
}

EngineSql EngineSql::prefixed(const std::string& prefix) const {
  EngineSql longer{.text = prefix + text, .offsets = offsets};
  longer.offsets.shift(prefix.size());
  return longer;
}

void Rewriter::replace(std::size_t first, std::size_t end, std::string text) {
  edits_[first] = {.end = end, .text = std::move(text)};
}

EngineSql Rewriter::finish(std::size_t end) {
  respell_types(end);
  respell_query_forms(start_, end, *this);
  for (Cursor in = start_; in.index() < end;) {
    if (at_as_of(in)) {
      respell_as_of(in, *this);
    } else {
      in.next();
    }
  }
  const std::span<const Token> tokens = start_.tokens();
  EngineSql sql;
  for (std::size_t i = start_.index(); i < end;) {
    if (i > start_.index() && tokens[i].offset > tokens[i - 1].end) {
      // Two strings are one if a line break lies between them.
      const std::string_view gap = start_.text().substr(tokens[i - 1].end, tokens[i].offset - tokens[i - 1].end);
      sql.text += gap.contains('\n') ? '\n' : ' ';
    }
    sql.offsets.align(sql.text.size(), tokens[i].offset);
    if (const auto edit = edits_.find(i); edit != edits_.end()) {
      sql.text += edit->second.text;
      i = edit->second.end;
      // What stood on either side of tokens that are dropped must not join, as two minus signs would into a comment.
      const bool may_join = tokens[i].is_name() || edit->second.text.empty();
      if (may_join && tokens[i].offset == tokens[i - 1].end) sql.text += ' ';
    } else if (i > 0 && is_unreserved_name(tokens[i], tokens[i + 1])) {
      sql.text += quote_name(tokens[i++].value);
    } else {
      sql.text += spelling(tokens[i++], start_.text());
    }
  }
  sql.offsets.align(sql.text.size(), tokens[end].offset);
  return sql;
}

void Rewriter::respell_types(std::size_t end) {
  std::vector<Brackets> open{Brackets::Other};
  Brackets coming = Brackets::Other;
  for (Cursor in = start_; in.index() < end; in.next()) {
    const Token& token = in.peek();
    if (token.nesting() > 0) open.push_back(coming);
    if (token.nesting() < 0 && open.size() > 1) open.pop_back();
    const bool is_type =
        (starts_with_type_ && in.index() == start_.index()) || starts_type(in.tokens(), in.index(), open.back());
    if (is_type) respell_type(in);
    coming = brackets_after(token, is_type);
  }
}

void Rewriter::respell_type(Cursor type) {
  const std::size_t first = type.index();
  if (type.accept_any({"binary varying", "varbyte", "varbinary", "binary"})) {
    if (type.at("(")) type.skip();
    replace(first, type.index(), "blob");
  } else if (type.accept("super")) {
    replace(first, type.index(), "variant");
  } else if (type.accept("float")) {
    if (!type.at("(")) replace(first, type.index(), "double");
  } else if (type.accept_any({"decimal", "numeric", "dec"})) {
    if (!type.at("(")) replace(first, type.index(), "decimal(18,0)");
  } else if (type.accept_any({"national character varying", "character varying", "char varying", "nchar varying",
                              "varchar", "nvarchar", "character", "char", "nchar", "bpchar", "text"})) {
    if (type.accept("( max )")) replace(first, type.index(), "varchar");
  }
}

}  // namespace frazil::sql
