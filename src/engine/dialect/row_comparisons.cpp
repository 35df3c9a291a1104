#include "engine/dialect/row_comparisons.h"

#include <algorithm>
#include <span>

#include "engine/dialect/planning_bounds.h"

namespace frazil::engine::dialect {
namespace {

using Row = std::span<const ParsedPtr>;

// Leaves room for a list of rows as long as any that a program writes.
constexpr std::size_t kMaxCopiedParts = 50 * kMaxExpandedParts;
// A longer list is looked up in a hash table, where that gives the same rows.
constexpr std::size_t kMaxRowsTriedInTurn = 100;
constexpr const char* kCandidatesName = "redshift candidates";

class Survey final : public TreeWalk {
 public:
  explicit Survey(ParsedPtr& expression) { walk(expression); }

  void check_copies(std::size_t copies) const {
    if (parts_ * copies > kMaxCopiedParts) throw expression_too_large();
  }
  // There, a window or a count of all rows would be about the subquery's rows.
  bool fits_subquery() const { return fits_subquery_; }

 private:
  void on_expression(ParsedPtr& expression) override {
    ++parts_;
    const auto is_constant = [](const ParsedPtr& part) { return part->type == ExpressionType::VALUE_CONSTANT; };
    const bool counts_all = (is_call(*expression, "count_star") || is_call(*expression, "count")) &&
                            std::ranges::all_of(expression->Cast<duckdb::FunctionExpression>().children, is_constant);
    if (counts_all || expression->GetExpressionClass() == duckdb::ExpressionClass::WINDOW) fits_subquery_ = false;
  }

  std::size_t parts_ = 0;
  bool fits_subquery_ = true;
};

// Empty if the expression is not written as a row.
Row columns_of(const ParsedPtr& expression) {
  return is_call(*expression, "row") ? Row(expression->Cast<duckdb::FunctionExpression>().children) : Row();
}

bool are_like_rows(const ParsedPtr& left, const ParsedPtr& right) {
  return !columns_of(left).empty() && columns_of(left).size() == columns_of(right).size();
}

bool is_known_value(const ParsedPtr& column) {
  if (column->type == ExpressionType::OPERATOR_CAST)
    return is_known_value(column->Cast<duckdb::CastExpression>().child);
  return column->type == ExpressionType::VALUE_CONSTANT && !column->Cast<duckdb::ConstantExpression>().value.IsNull();
}

ParsedPtr joined_by(ExpressionType conjunction, ParsedList terms) {
  if (terms.size() == 1) return std::move(terms.front());
  return make_uniq<duckdb::ConjunctionExpression>(conjunction, std::move(terms));
}

ParsedPtr both_of(ParsedPtr first, ParsedPtr second) {
  return make_uniq<duckdb::ConjunctionExpression>(ExpressionType::CONJUNCTION_AND, std::move(first), std::move(second));
}

ParsedPtr either_of(ParsedPtr first, ParsedPtr second) {
  return make_uniq<duckdb::ConjunctionExpression>(ExpressionType::CONJUNCTION_OR, std::move(first), std::move(second));
}

ParsedPtr applied(ExpressionType test, ParsedPtr operand) {
  return make_uniq<duckdb::OperatorExpression>(test, std::move(operand));
}

ParsedPtr each_tested(ExpressionType conjunction, ExpressionType test, Row row) {
  ParsedList terms;
  for (const ParsedPtr& column : row) terms.push_back(applied(test, column->Copy()));
  return joined_by(conjunction, std::move(terms));
}

ParsedPtr compared(ExpressionType comparison, const ParsedPtr& left, const ParsedPtr& right) {
  return make_uniq<duckdb::ComparisonExpression>(comparison, left->Copy(), right->Copy());
}

ParsedPtr rows_equal(Row left, Row right) {
  ParsedList terms;
  for (const auto& [a, b] : std::views::zip(left, right))
    terms.push_back(compared(ExpressionType::COMPARE_EQUAL, a, b));
  return joined_by(ExpressionType::CONJUNCTION_AND, std::move(terms));
}

// The first pair of columns that are not equal decides. `strictly` is the comparison without its `=`.
ParsedPtr rows_in_order(ExpressionType comparison, ExpressionType strictly, Row left, Row right) {
  if (left.size() == 1) return compared(comparison, left[0], right[0]);
  auto choice = make_uniq<duckdb::CaseExpression>();
  for (std::size_t column = 0; column + 1 < left.size(); ++column) {
    ParsedPtr decides = make_uniq<duckdb::ComparisonExpression>(
        ExpressionType::COMPARE_DISTINCT_FROM, compared(ExpressionType::COMPARE_EQUAL, left[column], right[column]),
        parsed_constant(duckdb::Value::BOOLEAN(true)));
    choice->case_checks.push_back({std::move(decides), compared(strictly, left[column], right[column])});
  }
  choice->else_expr = compared(comparison, left.back(), right.back());
  return choice;
}

ParsedPtr rewrite_row_comparison(ParsedPtr& expression) {
  using enum ExpressionType;
  const auto& node = expression->Cast<duckdb::ComparisonExpression>();
  if (!are_like_rows(node.left, node.right)) return nullptr;
  Survey(expression).check_copies(2);
  const Row left = columns_of(node.left);
  const Row right = columns_of(node.right);
  switch (node.type) {
    case COMPARE_EQUAL:
      return rows_equal(left, right);
    case COMPARE_NOTEQUAL:
      return applied(OPERATOR_NOT, rows_equal(left, right));
    case COMPARE_LESSTHAN:
    case COMPARE_LESSTHANOREQUALTO:
      return rows_in_order(node.type, COMPARE_LESSTHAN, left, right);
    case COMPARE_GREATERTHAN:
    case COMPARE_GREATERTHANOREQUALTO:
      return rows_in_order(node.type, COMPARE_GREATERTHAN, left, right);
    default:
      return nullptr;
  }
}

ParsedPtr rewrite_row_in_list(ParsedPtr& expression, bool is_filter) {
  using enum ExpressionType;
  ParsedList& operands = expression->Cast<duckdb::OperatorExpression>().children;
  const Row items = Row(operands).subspan(1);
  const auto is_like_first = [&](const ParsedPtr& item) { return are_like_rows(operands.front(), item); };
  if (!std::ranges::all_of(items, is_like_first)) return nullptr;
  const Row row = columns_of(operands.front());
  Survey(operands.front()).check_copies(items.size() + 1);
  const bool is_long = items.size() > kMaxRowsTriedInTurn;
  ParsedPtr has_no_null = each_tested(CONJUNCTION_AND, OPERATOR_IS_NOT_NULL, row);
  if (is_long && is_filter && expression->type == COMPARE_IN) {
    return both_of(std::move(expression), std::move(has_no_null));
  }
  ParsedList matches;
  for (const ParsedPtr& item : items) matches.push_back(rows_equal(row, columns_of(item)));
  ParsedPtr in_turn = joined_by(CONJUNCTION_OR, std::move(matches));
  if (expression->type == COMPARE_NOT_IN) in_turn = applied(OPERATOR_NOT, std::move(in_turn));
  if (!is_long || !std::ranges::all_of(items | std::views::transform(columns_of) | std::views::join, is_known_value)) {
    return in_turn;
  }
  auto choice = make_uniq<duckdb::CaseExpression>();
  choice->case_checks.push_back({std::move(has_no_null), std::move(expression)});
  choice->else_expr = std::move(in_turn);
  return choice;
}

// Whether a row of the query, whose columns go by the names in `candidate`, meets the condition.
ParsedPtr any_candidate(const duckdb::SelectStatement& query, Row candidate, ParsedPtr condition) {
  auto select = make_uniq<duckdb::SelectNode>();
  select->select_list.push_back(parsed_constant(1));
  select->from_table = make_uniq<duckdb::SubqueryRef>(
      duckdb::unique_ptr_cast<duckdb::SQLStatement, duckdb::SelectStatement>(query.Copy()), kCandidatesName);
  for (const ParsedPtr& column : candidate) select->from_table->column_name_alias.emplace_back(bare_name(*column));
  select->where_clause = std::move(condition);
  auto exists = make_uniq<duckdb::SubqueryExpression>();
  exists->subquery_type = duckdb::SubqueryType::EXISTS;
  exists->subquery = make_uniq<duckdb::SelectStatement>();
  exists->subquery->node = std::move(select);
  return exists;
}

// DuckDB finds the matches, but calls every other row unknown once either side holds a NULL. The rows with a NULL are
// sought on each side apart, so that only they are paired with all of the other side.
ParsedPtr rewrite_row_in_query(ParsedPtr& expression) {
  using enum ExpressionType;
  auto& node = expression->Cast<duckdb::SubqueryExpression>();
  if (node.subquery_type != duckdb::SubqueryType::ANY || node.comparison_type != COMPARE_EQUAL) return nullptr;
  const Row row = columns_of(node.child);
  if (row.size() < 2 || !Survey(node.child).fits_subquery()) return nullptr;
  Survey(expression).check_copies(3);
  ParsedList candidate;
  while (candidate.size() < row.size()) {
    candidate.push_back(
        make_uniq<duckdb::ColumnRefExpression>(std::format("{} {}", kCandidatesName, candidate.size())));
  }
  const auto may_match_by_null_in = [&](Row side) {
    return any_candidate(*node.subquery, candidate,
                         both_of(each_tested(CONJUNCTION_OR, OPERATOR_IS_NULL, side),
                                 applied(OPERATOR_IS_NULL, rows_equal(row, candidate))));
  };
  ParsedPtr may_match = either_of(may_match_by_null_in(row), may_match_by_null_in(candidate));
  auto choice = make_uniq<duckdb::CaseExpression>();
  choice->case_checks.push_back({std::move(expression), parsed_constant(duckdb::Value::BOOLEAN(true))});
  choice->case_checks.push_back({std::move(may_match), parsed_constant(duckdb::Value(LogicalType::BOOLEAN))});
  choice->else_expr = parsed_constant(duckdb::Value::BOOLEAN(false));
  return choice;
}

}  // namespace

ParsedPtr compare_rows_by_column(ParsedPtr& expression, bool is_filter) {
  using enum ExpressionType;
  const ExpressionType type = expression->type;
  if (expression->GetExpressionClass() == duckdb::ExpressionClass::COMPARISON)
    return rewrite_row_comparison(expression);
  if (type == COMPARE_IN || type == COMPARE_NOT_IN) return rewrite_row_in_list(expression, is_filter);
  if (type == SUBQUERY) return is_filter ? nullptr : rewrite_row_in_query(expression);
  if (type != OPERATOR_IS_NULL && type != OPERATOR_IS_NOT_NULL) return nullptr;
  const Row row = columns_of(expression->Cast<duckdb::OperatorExpression>().children.front());
  return row.empty() ? nullptr : each_tested(CONJUNCTION_AND, type, row);
}

}  // namespace frazil::engine::dialect
