// Only what the executor cannot parse is respelled here. What it all means is settled on the parsed tree, in
// engine/dialect, which knows the `redshift_` calls and the `~@~` operator that stand in for some of these forms.

#include <format>
#include <utility>
#include <vector>

#include "base/text.h"
#include "sql/syntax/grammar.h"

namespace frazil::sql {
namespace {

// Bounds the search for the comma after the type in CONVERT.
constexpr std::size_t kMaxTypeTokens = 32;
constexpr std::size_t kMaxTableNameParts = 3;

bool ends_from_clause(const Token& token) {
  return token.is_any({"where", "group", "having", "window", "qualify", "order", "limit", "offset", "union", "except",
                       "minus", "intersect", "select", "set", "when"});
}

bool follows_from_item(const Token& token) {
  return ends_from_clause(token) ||
         token.is_any({"on", "using", "join", "inner", "left", "right", "full", "cross", "natural", "at"});
}

class FormRespeller {
 public:
  FormRespeller(Cursor in, Rewriter& rewriter) : in_(in), rewriter_(rewriter) {}

  void run(std::size_t end) {
    while (in_.index() < end) {
      const Token& token = in_.peek();
      const bool is_name = previous().is(".") || (previous().is("as") && !token.is("select"));
      if (token.kind == TokenKind::Word && !is_name) respell_word();
      if (token.nesting() > 0) levels_.push_back(std::exchange(coming_, {}));
      if (token.nesting() < 0 && levels_.size() > 1) close_level();
      const bool starts_item = note_clause(token);
      in_.next();
      if (starts_item) respell_path();
    }
  }

 private:
  // What is known within one pair of brackets.
  struct Level {
    std::string converts_to;   // the type, if they are CONVERT's
    std::vector<bool> cases;   // for each open CASE, whether its operand has yet to end
    bool takes_order = false;  // by WITHIN GROUP
    bool is_query = false;
    bool in_from = false;
    bool in_similar_to = false;
  };

  const Token& previous() const { return in_.tokens()[in_.index() > 0 ? in_.index() - 1 : in_.tokens().size() - 1]; }

  void replace_next(std::size_t count, std::string text) {
    rewriter_.replace(in_.index(), in_.index() + count, std::move(text));
  }

  void respell_word() {
    const Token& word = in_.peek();
    const Token& next = in_.peek(1);
    Level& level = levels_.back();
    if (word.is("select")) {
      respell_top();
    } else if (word.is("minus") && next.is_any({"select", "(", "values", "all", "distinct"})) {
      replace_next(1, "except");
    } else if (word.is("approximate") && next.is_any({"count", "percentile_disc"}) && in_.peek(2).is("(")) {
      replace_next(1, "");  // the executor's estimates are far rougher than Redshift's, so the answer is exact
    } else if (word.is("array") && next.is("(") && !in_.peek(2).is_any({"select", "with", "from", "values"})) {
      replace_next(1, "redshift_array");
    } else if (word.is("convert") && next.is("(")) {
      respell_convert();
    } else if (word.is_any({"listagg", "percentile_cont", "percentile_disc"}) && next.is("(")) {
      coming_.takes_order = true;
    } else if (word.is_any({"case", "when", "end"})) {
      respell_case(level.cases);
    } else if (word.is_any({"similar", "like", "ilike"})) {
      level.in_similar_to = word.is("similar");
    } else if (word.is("escape") && std::exchange(level.in_similar_to, false)) {
      replace_next(1, "~@~ ");
    }
  }

  // The executor's parser would copy the operand of a CASE for each WHEN, and so those within it many times over.
  void respell_case(std::vector<bool>& cases) {
    if (in_.at("case")) {
      cases.push_back(!in_.peek(1).is("when"));
      if (cases.back()) replace_next(1, "case when redshift_operand(");
    } else if (!cases.empty() && in_.at("end")) {
      cases.pop_back();
    } else if (!cases.empty() && cases.back()) {
      cases.back() = false;
      replace_next(1, ") then null when");
    }
  }

  // DISTINCT may stand on either side of TOP.
  void respell_top() {
    Cursor ahead = in_;
    ahead.next();
    bool is_distinct = !ahead.accept("all") && ahead.accept("distinct");
    if (!ahead.accept("top")) return;
    const bool has_parentheses = ahead.accept("(");
    const Token& count = ahead.next();
    if (count.kind != TokenKind::Number && count.kind != TokenKind::Parameter) return;
    if (has_parentheses && !ahead.accept(")")) return;
    if (ahead.at("percent *") || ahead.at("with ties")) throw ahead.unsupported("TOP with PERCENT or TIES");
    is_distinct = (!ahead.accept("all") && ahead.accept("distinct")) || is_distinct;
    replace_next(ahead.index() - in_.index(),
                 std::format("select {}redshift_top({}),", is_distinct ? "distinct " : "", count.value));
  }

  void respell_convert() {
    Cursor type = in_;
    type.expect("convert (");
    std::size_t length = 0;
    for (int depth = 0; depth > 0 || !type.peek(length).is(","); ++length) {
      depth += type.peek(length).nesting();
      if (length == kMaxTypeTokens || depth < 0 || type.peek(length).is("convert")) return;
    }
    if (length == 0) return;
    Rewriter spelling(type);
    spelling.expect_type_first();
    coming_.converts_to = spelling.finish(type.index() + length).text;
    replace_next(length + 3, "cast(");
  }

  // The executor wants these clauses within the parentheses of the call.
  void close_level() {
    const Level closed = std::move(levels_.back());
    levels_.pop_back();
    if (!closed.converts_to.empty()) {
      replace_next(1, " as " + closed.converts_to + ")");
    } else if (closed.takes_order && in_.at(") within group (")) {
      replace_next(4, " ");
    } else if (in_.at(") ignore nulls over") || in_.at(") respect nulls over")) {
      replace_next(3, " " + in_.peek(1).value + " nulls)");
    }
  }

  // Whether an item of FROM comes after this token.
  bool note_clause(const Token& token) {
    Level& level = levels_.back();
    if (previous().is(".")) return false;
    if (token.is_any({"select", "update", "delete"})) level.is_query = true;
    if (ends_from_clause(token)) level.in_from = false;
    if (!level.is_query || !token.is_any({"from", "using", "join", ","}) || previous().is("distinct")) return false;
    level.in_from = level.in_from || !token.is(",");
    return level.in_from;
  }

  // `t.a[0].b AS x AT i`. One that could be a table's name is left for the executor's tree to tell.
  void respell_path() {
    Cursor ahead = in_;
    if (!ahead.next().is_name()) return;
    std::size_t parts = 1;
    bool has_subscript = false;
    while (ahead.at("[") || (ahead.at(".") && ahead.peek(1).is_name())) {
      has_subscript = has_subscript || ahead.at("[");
      parts += static_cast<std::size_t>(ahead.accept("."));
      ahead.skip();
    }
    const std::size_t path_end = ahead.index();
    if ((!ahead.accept("as") && follows_from_item(ahead.peek())) || !ahead.peek().is_name()) return;
    const std::string alias = quote_name(ahead.name());
    const bool has_index = ahead.peek(1).is_name() && ahead.accept("at");
    if (!has_index && !has_subscript && parts <= kMaxTableNameParts) return;
    const std::string index = has_index ? ", " + quote_name(ahead.name()) : "";
    replace_next(1, "redshift_unnest(" + quote_name(in_.peek().value));
    rewriter_.replace(path_end, ahead.index(), std::format(") as {0}({0}{1})", alias, index));
  }

  Cursor in_;
  Rewriter& rewriter_;
  std::vector<Level> levels_{1};
  Level coming_;  // for the next opening bracket
};

}  // namespace

void respell_query_forms(Cursor in, std::size_t end, Rewriter& rewriter) { FormRespeller(in, rewriter).run(end); }

}  // namespace frazil::sql
