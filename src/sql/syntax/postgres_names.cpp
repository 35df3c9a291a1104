// The queries that psql and drivers send to pg_catalog spell a few things in ways that the executor does not read.

#include <algorithm>
#include <utility>

#include "sql/syntax/grammar.h"

namespace frazil::sql {
namespace {

// They write `pg_catalog.` before functions and types, which the executor keeps elsewhere.
bool at_needless_schema(const Cursor& in, const Token& before) {
  return in.at("pg_catalog .") && (before.is_any({"::", "as"}) || in.peek(3).is("("));
}

// The tokens of `(name)` for a function that gives rows of one column: its alias names that column too.
void name_only_column(Cursor in, std::vector<std::pair<std::size_t, Token>>& additions) {
  if (!in.accept_any({"generate_series", "unnest"})) return;
  in.skip();
  if (in.peek().kind != TokenKind::Word || !in.peek(1).is_any({",", ")"})) return;
  const Token& alias = in.peek();
  for (const Token& token : {Token{TokenKind::Symbol, 0, 0, "("}, alias, Token{TokenKind::Symbol, 0, 0, ")"}}) {
    additions.emplace_back(in.index(), Token{token.kind, alias.end, alias.end, token.value});
  }
}

// The executor writes an array in square brackets.
Token with_square_brackets(Token literal, Cursor after) {
  const bool is_array = after.accept("::") && after.peek(1).is("[") && after.peek().is_any({"text", "name", "varchar"});
  if (is_array && literal.kind == TokenKind::String && literal.value.starts_with('{') && literal.value.ends_with('}')) {
    literal.value.front() = '[';
    literal.value.back() = ']';
  }
  return literal;
}

// This function's caller names its columns and gives their types. The executor takes such a list only without types.
std::vector<Token> without_column_types(std::string_view text, std::vector<Token> tokens) {
  if (!std::ranges::contains(tokens, "pg_get_late_binding_view_cols", &Token::value)) return tokens;
  std::vector<Token> plain;
  Cursor in(text, tokens);
  const auto keep = [&](int count) {
    for (; count > 0; --count) plain.push_back(in.next());
  };
  while (!in.at_end()) {
    const int opening = in.peek(3).is("as") ? 5 : 4;
    if (!in.at("pg_get_late_binding_view_cols ( )") || !in.peek(opening).is("(")) {
      keep(1);
      continue;
    }
    for (keep(opening); !in.at_end() && !in.at(")");) {
      keep(2);  // the bracket or a comma, and a name
      while (!in.at_end() && !in.peek().is_any({",", ")"})) in.skip();
    }
  }
  plain.push_back(tokens.back());
  return plain;
}

}  // namespace

std::vector<Token> without_postgres_names(std::string_view text, std::vector<Token> tokens) {
  tokens = without_column_types(text, std::move(tokens));
  if (!std::ranges::contains(tokens, "pg_catalog", &Token::value)) return tokens;
  std::vector<Token> plain{tokens.front()};
  std::vector<std::pair<std::size_t, Token>> additions;  // each with the index of the token that it follows
  Cursor in(text, tokens);
  for (in.next(); !in.at_end();) {
    if (in.accept("collate pg_catalog . default")) continue;
    if (in.accept("operator ( pg_catalog .")) {
      while (!in.at_end() && !in.accept(")")) plain.push_back(in.next());
    } else if (at_needless_schema(in, plain.back()) &&
               !plain.back().is_any({"into", "table", "view", "exists", "copy"})) {
      in.accept("pg_catalog .");
      if (plain.back().is("from")) name_only_column(in, additions);
    } else {
      const std::size_t index = in.index();
      const Token& token = in.next();
      plain.push_back(with_square_brackets(token, in));
      for (const auto& [place, addition] : additions) {
        if (place == index) plain.push_back(addition);
      }
    }
  }
  plain.push_back(tokens.back());
  return plain;
}

}  // namespace frazil::sql
