#include "engine/dialect/row_comparisons.h"

#include <algorithm>
#include <span>

#include "engine/dialect/planning_bounds.h"
#include "engine/dialect/rules.h"
#include "engine/dialect/survey.h"

namespace frazil::engine::dialect {
namespace {

using Row = std::span<const ParsedPtr>;

// Leaves room for a list of rows as long as any that a program writes.
constexpr std::size_t kMaxCopiedParts = 50 * kMaxExpandedParts;
// A longer list is looked up in a hash table, where that gives the same rows.
constexpr std::size_t kMaxRowsTriedInTurn = 100;
constexpr const char* kCandidatesName = "redshift candidates";
constexpr const char* kUnsettled =
    "several columns IN a subquery meet a NULL, which is supported in WHERE and ON only: write EXISTS instead";

// False if the copies would differ. Throws if they are too many.
bool may_copy(ParsedPtr& expression, std::size_t copies) {
  const Survey survey = survey_of(expression);
  if (survey.parts * copies > kMaxCopiedParts) throw expression_too_large();
  return !survey.is_random;
}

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
  if (!are_like_rows(node.left, node.right) || !may_copy(expression, 2)) return nullptr;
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

ParsedPtr rewrite_row_between(ParsedPtr& expression) {
  using enum ExpressionType;
  const auto& node = expression->Cast<duckdb::BetweenExpression>();
  const bool has_rows = are_like_rows(node.input, node.lower) && are_like_rows(node.input, node.upper);
  if (!has_rows || !may_copy(expression, 4)) return nullptr;
  const Row row = columns_of(node.input);
  return both_of(rows_in_order(COMPARE_GREATERTHANOREQUALTO, COMPARE_GREATERTHAN, row, columns_of(node.lower)),
                 rows_in_order(COMPARE_LESSTHANOREQUALTO, COMPARE_LESSTHAN, row, columns_of(node.upper)));
}

// In a struct, a value in quotes is a text, and would make one of the column that it is compared with.
void type_quoted_values(ParsedList& operands) {
  for (const ParsedPtr& item : operands | std::views::drop(1)) {
    auto& values = item->Cast<duckdb::FunctionExpression>().children;
    for (auto&& [value, column] : std::views::zip(values, columns_of(operands.front()))) {
      if (!is_text_in_quotes(value) && value->type != ExpressionType::VALUE_PARAMETER) continue;
      value = parsed_call(function_of("typed_like"), std::move(value), column->Copy());
    }
  }
}

ParsedPtr rewrite_row_in_list(ParsedPtr& expression, Use use) {
  using enum ExpressionType;
  ParsedList& operands = expression->Cast<duckdb::OperatorExpression>().children;
  const Row items = Row(operands).subspan(1);
  const auto is_like_first = [&](const ParsedPtr& item) { return are_like_rows(operands.front(), item); };
  if (!std::ranges::all_of(items, is_like_first) || !may_copy(operands.front(), operands.size())) return nullptr;
  const Row row = columns_of(operands.front());
  const bool is_long = items.size() > kMaxRowsTriedInTurn;
  ParsedPtr has_no_null = each_tested(CONJUNCTION_AND, OPERATOR_IS_NOT_NULL, row);
  if (is_long && use.picks && expression->type == COMPARE_IN) {
    type_quoted_values(operands);
    return both_of(std::move(expression), std::move(has_no_null));
  }
  ParsedList matches;
  for (const ParsedPtr& item : items) matches.push_back(rows_equal(row, columns_of(item)));
  ParsedPtr in_turn = joined_by(CONJUNCTION_OR, std::move(matches));
  if (expression->type == COMPARE_NOT_IN) in_turn = applied(OPERATOR_NOT, std::move(in_turn));
  if (!is_long || !std::ranges::all_of(items | std::views::transform(columns_of) | std::views::join, is_known_value)) {
    return in_turn;
  }
  type_quoted_values(operands);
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
ParsedPtr rewrite_row_in_query(ParsedPtr& expression, Use use) {
  using enum ExpressionType;
  auto& node = expression->Cast<duckdb::SubqueryExpression>();
  if (node.subquery_type != duckdb::SubqueryType::ANY || node.comparison_type != COMPARE_EQUAL) return nullptr;
  const Row row = columns_of(node.child);
  if (row.size() < 2 || use.picks) return nullptr;
  // A grouped expression, an aggregate or a window would mean something else inside a subquery.
  if (!use.is_per_row || !may_copy(expression, 3)) {
    return parsed_call(function_of("coalesce"), std::move(expression),
                       parsed_call("error", parsed_constant(kUnsettled)));
  }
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

ParsedPtr compare_rows_by_column(ParsedPtr& expression, Use use) {
  using enum ExpressionType;
  const ExpressionType type = expression->type;
  if (expression->GetExpressionClass() == duckdb::ExpressionClass::COMPARISON) {
    return rewrite_row_comparison(expression);
  }
  if (type == COMPARE_BETWEEN) return rewrite_row_between(expression);
  if (type == COMPARE_IN || type == COMPARE_NOT_IN) return rewrite_row_in_list(expression, use);
  if (type == SUBQUERY) return rewrite_row_in_query(expression, use);
  if (type != OPERATOR_IS_NULL && type != OPERATOR_IS_NOT_NULL) return nullptr;
  const Row row = columns_of(expression->Cast<duckdb::OperatorExpression>().children.front());
  return row.empty() ? nullptr : each_tested(CONJUNCTION_AND, type, row);
}

}  // namespace frazil::engine::dialect
