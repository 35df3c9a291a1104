#include "engine/dialect/aggregate_forms.h"

#include "engine/dialect/rules.h"

namespace frazil::engine::dialect {
namespace {

// What a call and a window have in common.
struct AggregateParts {
  ParsedPtr& whole;
  std::string& name;
  std::string& schema;
  bool is_distinct;
  ParsedList& arguments;
  duckdb::vector<duckdb::OrderByNode>& order;
  ParsedPtr& filter;
};

// LISTAGG has no delimiter unless it is given one, and passes over empty strings.
void listagg_as_string_agg(const AggregateParts& call) {
  ParsedList& arguments = call.arguments;
  expect_arguments(*call.whole, call.name, arguments.size() == 1 || arguments.size() == 2);
  if (arguments.size() == 1) arguments.push_back(parsed_constant(""));
  arguments[1] = parsed_call(function_of("coalesce"), std::move(arguments[1]), parsed_constant(""));

  ParsedPtr has_text = make_uniq<duckdb::ComparisonExpression>(
      ExpressionType::COMPARE_NOTEQUAL, make_uniq<duckdb::CastExpression>(LogicalType::VARCHAR, arguments[0]->Copy()),
      parsed_constant(""));
  call.filter = call.filter ? both_of(std::move(call.filter), std::move(has_text)) : std::move(has_text);
  call.name = "string_agg";
}

// DuckDB counts a negative fraction from the top, which leaves it no way to say the top itself.
ParsedPtr from_the_top(ParsedPtr fraction) {
  auto choice = make_uniq<duckdb::CaseExpression>();
  auto is_top =
      make_uniq<duckdb::ComparisonExpression>(ExpressionType::COMPARE_EQUAL, fraction->Copy(), parsed_constant(0));
  choice->case_checks.push_back({std::move(is_top), parsed_constant(1)});
  choice->else_expr = parsed_call("-", std::move(fraction));
  return choice;
}

// WITHIN GROUP has been moved into the call. DuckDB takes the value and then the fraction.
void percentile_as_quantile(const AggregateParts& call) {
  expect_arguments(*call.whole, call.name, call.arguments.size() == 1);
  if (call.order.size() != 1) {
    throw at_expression({ErrorKind::Syntax, "a percentile needs WITHIN GROUP with one key to order by"}, *call.whole);
  }
  if (call.order[0].type == duckdb::OrderType::DESCENDING)
    call.arguments[0] = from_the_top(std::move(call.arguments[0]));
  call.arguments.insert(call.arguments.begin(), std::move(call.order[0].expression));
  call.order.clear();
  call.name = call.name == "percentile_cont" ? "quantile_cont" : "quantile_disc";
}

ParsedPtr interpolating_exactly(const AggregateParts& call, ParsedPtr fraction) {
  call.arguments[0] = parsed_call(function_of("before_percentile"), std::move(call.arguments[0]), std::move(fraction));
  return parsed_call(function_of("after_percentile"), std::move(call.whole));
}

ParsedPtr rewrite_parts(const AggregateParts& call) {
  const std::string name = call.name;
  const bool has_one_argument = call.arguments.size() == 1;
  ParsedPtr replacement;
  if (name == "listagg") {
    listagg_as_string_agg(call);
  } else if (name == "percentile_cont" || name == "percentile_disc") {
    percentile_as_quantile(call);
    if (name == "percentile_cont") replacement = interpolating_exactly(call, call.arguments[1]->Copy());
  } else if (name == "median" && has_one_argument) {
    replacement = interpolating_exactly(call, parsed_constant(duckdb::Value::DECIMAL(std::int16_t{5}, 2, 1)));
  } else if (name == "count" && call.is_distinct && has_one_argument) {
    call.arguments[0] = parsed_call(function_of("comparable"), std::move(call.arguments[0]));
  } else if (has_aggregate(name) && has_one_argument) {
    call.name = function_of(name);
  } else {
    return nullptr;
  }
  call.schema.clear();
  return replacement;
}

}  // namespace

ParsedPtr rewrite_aggregate(ParsedPtr& expression) {
  auto& call = expression->Cast<duckdb::FunctionExpression>();
  return rewrite_parts(
      {expression, call.function_name, call.schema, call.distinct, call.children, call.order_bys->orders, call.filter});
}

ParsedPtr rewrite_window(ParsedPtr& expression) {
  auto& window = expression->Cast<duckdb::WindowExpression>();
  if (!is_ours(window.catalog, window.schema)) return nullptr;
  if (window.function_name != "ratio_to_report") {
    return rewrite_parts({expression, window.function_name, window.schema, window.distinct, window.children,
                          window.arg_orders, window.filter_expr});
  }
  expect_arguments(window, window.function_name, window.children.size() == 1);
  if (!window.orders.empty()) throw at_expression({ErrorKind::Syntax, "RATIO_TO_REPORT takes no ORDER BY"}, window);
  window.function_name = function_of("sum");
  ParsedPtr value = window.children[0]->Copy();
  return parsed_call(function_of("share_of"), std::move(value), std::move(expression));
}

}  // namespace frazil::engine::dialect
