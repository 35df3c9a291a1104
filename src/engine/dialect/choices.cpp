#include "engine/dialect/choices.h"

#include <algorithm>
#include <span>
#include <vector>

#include "engine/dialect/planning_bounds.h"
#include "engine/dialect/rules.h"
#include "engine/dialect/survey.h"

namespace frazil::engine::dialect {
namespace {

using ChoicePtr = duckdb::unique_ptr<duckdb::CaseExpression>;

// So many copied parts cost less than a lambda, and leave the operand in the optimizer's sight.
constexpr std::size_t kFewCopiedParts = 200;
// DuckDB fails on a lambda that uses a column of an outer query, and the words do not tell whose a column is.
constexpr std::size_t kFewCopiedPartsBesideColumns = 2000;
// The binder copies its operand, so only a few may nest before they count as large.
constexpr std::size_t kPartsOfBetween = kFewCopiedParts / 4;

bool is_better_as_lambda(ParsedPtr& body, std::size_t copied_parts) {
  if (copied_parts <= kFewCopiedParts) return false;
  const Survey found = survey_of(body);
  return found.fits_lambda && (!found.has_columns || copied_parts > kFewCopiedPartsBesideColumns);
}

// Puts the operand in each of the places, which lie in `body` and are empty. A large or random one is computed once
// instead, as the only item of a list that a lambda goes through.
ParsedPtr with_operand(ParsedPtr operand, std::span<ParsedPtr* const> places, ParsedPtr body, std::size_t copies) {
  const Survey found = survey_of(operand);
  const std::size_t copied = (found.parts - 1 + (found.betweens * (kPartsOfBetween - 1))) * copies;
  for (ParsedPtr* place : places) *place = make_uniq<duckdb::ColumnRefExpression>(kOperandName);
  const bool copies_differ = found.is_random && places.size() > 1;
  if (copies_differ && !survey_of(body).fits_lambda) {
    throw Error(ErrorKind::Unsupported, "a random value cannot choose among subqueries or windows",
                "Compute the random value in a subquery.");
  }
  if (copies_differ || is_better_as_lambda(body, copied)) {
    auto lambda = make_uniq<duckdb::LambdaExpression>(duckdb::vector<std::string>{kOperandName}, std::move(body));
    ParsedPtr list = parsed_call("list_transform", parsed_call("list_value", std::move(operand)), std::move(lambda));
    return parsed_call("list_extract", std::move(list), parsed_constant(1));
  }
  if (copied > kMaxExpandedParts) throw expression_too_large();
  for (ParsedPtr* place : places.subspan(1)) *place = operand->Copy();
  *places.front() = std::move(operand);
  return body;
}

bool is_quoted_fraction(const ParsedPtr& result) {
  return result && is_text_in_quotes(result) &&
         result->Cast<duckdb::ConstantExpression>().value.ToString().contains('.');
}

bool may_be_decimal(const ParsedPtr& result) {
  if (!result || result->type != ExpressionType::VALUE_CONSTANT) return result != nullptr;
  return result->Cast<duckdb::ConstantExpression>().value.type().id() == LogicalTypeId::DECIMAL;
}

ParsedPtr with_exact_results(ChoicePtr choice) {
  const auto results_that = [&](bool (*test)(const ParsedPtr&)) {
    return std::ranges::count_if(choice->case_checks, test, &duckdb::CaseCheck::then_expr) +
           (test(choice->else_expr) ? 1 : 0);
  };
  const bool may_round = results_that(is_quoted_fraction) > 0 || results_that(may_be_decimal) > 1;
  if (!may_round) return choice;
  return parsed_call(function_of("exact_case"), std::move(choice));
}

// The checks of `choice` hold the values that the operand is compared with. If it has no ELSE, that is the operand.
ParsedPtr choose_by(ParsedPtr operand, ExpressionType comparison, ChoicePtr choice) {
  std::vector<ParsedPtr*> places;
  for (duckdb::CaseCheck& check : choice->case_checks) {
    auto test = make_uniq<duckdb::ComparisonExpression>(comparison, nullptr, std::move(check.when_expr));
    places.push_back(&test->left);
    check.when_expr = std::move(test);
  }
  if (!choice->else_expr) places.push_back(&choice->else_expr);
  return with_operand(std::move(operand), places, with_exact_results(std::move(choice)), places.size() - 1);
}

}  // namespace

ParsedPtr decode_as_case(ParsedList arguments) {
  auto choice = make_uniq<duckdb::CaseExpression>();
  for (std::size_t i = 1; i + 1 < arguments.size(); i += 2) {
    choice->case_checks.push_back({std::move(arguments[i]), std::move(arguments[i + 1])});
  }
  choice->else_expr = arguments.size() % 2 == 0 ? std::move(arguments.back()) : parsed_constant(duckdb::Value());
  return choose_by(std::move(arguments[0]), ExpressionType::COMPARE_NOT_DISTINCT_FROM, std::move(choice));
}

ParsedPtr nullif_as_case(ParsedList arguments) {
  auto choice = make_uniq<duckdb::CaseExpression>();
  choice->case_checks.push_back({std::move(arguments[1]), parsed_constant(duckdb::Value())});
  return choose_by(std::move(arguments[0]), ExpressionType::COMPARE_EQUAL, std::move(choice));
}

ParsedPtr nvl2_as_case(ParsedList arguments) {
  auto choice = make_uniq<duckdb::CaseExpression>();
  auto is_set = make_uniq<duckdb::OperatorExpression>(ExpressionType::OPERATOR_IS_NOT_NULL, std::move(arguments[0]));
  choice->case_checks.push_back({std::move(is_set), std::move(arguments[1])});
  choice->else_expr = std::move(arguments[2]);
  return with_exact_results(std::move(choice));
}

// `CASE x WHEN …` arrives as `CASE WHEN redshift_operand(x) THEN NULL WHEN …`, or DuckDB's parser would copy x.
ParsedPtr rewrite_case(ParsedPtr& expression) {
  auto choice = duckdb::unique_ptr_cast<duckdb::ParsedExpression, duckdb::CaseExpression>(std::move(expression));
  auto& checks = choice->case_checks;
  if (checks.size() < 2 || !is_call(*checks.front().when_expr, "redshift_operand")) {
    return with_exact_results(std::move(choice));
  }
  ParsedList operand = std::move(checks.front().when_expr->Cast<duckdb::FunctionExpression>().children);
  if (operand.size() != 1) throw Error(ErrorKind::Syntax, "CASE takes one value before WHEN");
  checks.erase_at(0);
  return choose_by(std::move(operand.front()), ExpressionType::COMPARE_EQUAL, std::move(choice));
}

ParsedPtr rewrite_between(ParsedPtr& expression) {
  ParsedPtr* const place = &expression->Cast<duckdb::BetweenExpression>().input;
  return with_operand(std::move(*place), std::span(&place, 1), std::move(expression), 1);
}

}  // namespace frazil::engine::dialect
