#include "engine/dialect/expression_forms.h"

#include <duckdb/parser/expression/type_expression.hpp>

#include "base/error.h"
#include "base/text.h"
#include "engine/dialect/aggregate_forms.h"
#include "engine/dialect/choices.h"
#include "engine/dialect/date_parts.h"
#include "engine/dialect/row_comparisons.h"
#include "engine/dialect/rules.h"

namespace frazil::engine::dialect {
namespace {

using duckdb::FunctionExpression;

// Operators, and other names for a rule.
constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"+", "add"},
    {"-", "subtract"},
    {"*", "multiply"},
    {"//", "divide"},
    {"%", "mod"},
    {"~~", "like"},
    {"!~~", "not_like"},
    {"~~*", "ilike"},
    {"!~~*", "not_ilike"},
    {"~*", "imatches"},
    {"!~*", "not_imatches"},
    {"^", "power"},
    {"**", "power"},
    {"btrim", "trim"},
    {"ceiling", "ceil"},
    {"char_length", "length"},
    {"character_length", "length"},
    {"date_diff", "datediff"},
    {"datepart", "date_part"},
    {"dexp", "exp"},
    {"isnull", "coalesce"},
    {"len", "length"},
    {"nvl", "coalesce"},
    {"pgdate_part", "date_part"},
    {"position", "strpos"},
    {"pow", "power"},
    {"substr", "substring"},
    {"textlen", "length"},
});

// DuckDB parses `~` and SIMILAR TO as one and the same call, so the text must tell which it was.
void rewrite_match(FunctionExpression& call, duckdb::optional_idx location, const Spelling& spelling) {
  if (!location.IsValid() || location.GetIndex() >= spelling.text.size()) return;
  const char first = to_lower(spelling.text[location.GetIndex()]);
  if (first == '~' || first == '!') call.function_name = function_of("matches");
  if (first != 's' && first != 'n') return;
  call.function_name = function_of("similar_to");
  // `pattern ESCAPE e` arrives as `pattern ~@~ e`.
  if (!is_call(*call.children[1], "~@~")) return;
  ParsedList parts = std::move(call.children[1]->Cast<FunctionExpression>().children);
  call.children.pop_back();
  std::ranges::move(parts, std::back_inserter(call.children));
}

std::string rule_of(const FunctionExpression& call) {
  const std::string& name = call.function_name;
  if (name == "date_part" && call.schema == DEFAULT_SCHEMA) return "extract";
  if (name == "date_add" && call.children.size() == 3) return "dateadd";
  if (call.is_operator && call.children.size() != 2) return {};
  // Drivers send numbers as texts of no type, which `+` must not join.
  const auto is_parameter = [](const ParsedPtr& operand) { return operand->type == ExpressionType::VALUE_PARAMETER; };
  if (name == "+" && std::ranges::all_of(call.children, is_parameter)) return "add_values";
  const auto synonym = std::ranges::find(kSynonyms, name, [](const auto& pair) { return pair.first; });
  return synonym == kSynonyms.end() ? name : std::string(synonym->second);
}

// These return the node's replacement, or null if it stays.

ParsedPtr rewrite_call(ParsedPtr& expression, const Spelling& spelling) {
  auto& call = expression->Cast<FunctionExpression>();
  if (!is_ours(call.catalog, call.schema)) return nullptr;
  const std::string name = rule_of(call);
  ParsedList& arguments = call.children;
  if (name == "nvl2" || name == "nullif") {
    expect_arguments(call, name, arguments.size() == (name == "nvl2" ? 3 : 2));
    return name == "nvl2" ? nvl2_as_case(std::move(arguments)) : nullif_as_case(std::move(arguments));
  }
  if (name == "decode" && arguments.size() >= 3) return decode_as_case(std::move(arguments));
  if (name == "regexp_full_match") rewrite_match(call, call.query_location, spelling);
  if (!has_rule(name)) return rewrite_aggregate(expression);

  const bool takes_part = name == "dateadd" || name == "datediff" || name == "date_part" || name == "date_trunc";
  if (takes_part && !arguments.empty() && find_date_part(bare_name(*arguments[0]))) {
    arguments[0] = parsed_constant(std::string(bare_name(*arguments[0])));
  }
  call.function_name = function_of(name);
  call.schema.clear();
  call.is_operator = false;
  return nullptr;
}

// The n of varchar(n) or char(n), or null.
ParsedPtr length_of(const LogicalType& type) {
  if (type.id() != LogicalTypeId::UNBOUND) return nullptr;
  const auto& written = duckdb::UnboundType::GetTypeExpression(type)->Cast<duckdb::TypeExpression>();
  const auto& modifiers = written.GetChildren();
  const bool has_length = written.GetTypeName() == "VARCHAR" && modifiers.size() == 1 && !modifiers[0]->HasAlias();
  return has_length ? modifiers[0]->Copy() : nullptr;
}

ParsedPtr rewrite_cast(ParsedPtr& expression) {
  const auto& cast = expression->Cast<duckdb::CastExpression>();
  ParsedPtr length = length_of(cast.cast_type);
  const ExpressionType source = cast.child->type;
  const bool may_be_super = source != ExpressionType::VALUE_CONSTANT && source != ExpressionType::VALUE_PARAMETER;
  if (!may_be_super) cast.child->alias = kCastByUser;
  if (!may_be_super && !length && !cast.try_cast) return nullptr;
  ParsedPtr value = parsed_call(function_of("lax_cast"), std::move(expression));
  return length ? parsed_call(function_of("first_bytes"), std::move(value), std::move(length)) : std::move(value);
}

ParsedPtr rewrite_operation(duckdb::OperatorExpression& node, const Spelling& spelling) {
  ParsedList& operands = node.children;
  if (node.type == ExpressionType::OPERATOR_COALESCE) {
    return make_uniq<FunctionExpression>(function_of("coalesce"), std::move(operands));
  }
  if (node.type == ExpressionType::OPERATOR_NOT && is_call(*operands[0], "regexp_full_match")) {
    // For `!~` and NOT SIMILAR TO, it is the negation that has the location.
    auto& call = operands[0]->Cast<FunctionExpression>();
    if (!call.query_location.IsValid()) rewrite_match(call, node.query_location, spelling);
  }
  if (spelling.counts_from_one) return nullptr;
  if (node.type == ExpressionType::ARRAY_SLICE) {
    throw Error(ErrorKind::Unsupported, "a subscript cannot be a range", "Use subarray(array, start, length).");
  }
  if (node.type != ExpressionType::ARRAY_EXTRACT) return nullptr;
  return parsed_call(function_of("subscript"), std::move(operands[0]), std::move(operands[1]));
}

ParsedPtr replacement_of(ParsedPtr& expression, const Spelling& spelling, Use use) {
  using enum duckdb::ExpressionClass;
  if (ParsedPtr by_column = compare_rows_by_column(expression, use)) return by_column;
  switch (expression->GetExpressionClass()) {
    case COLUMN_REF:
      return bare_name(*expression) == "sysdate" ? parsed_call(function_of("sysdate")) : nullptr;
    case FUNCTION:
      return rewrite_call(expression, spelling);
    case WINDOW:
      return rewrite_window(expression);
    case CAST:
      return rewrite_cast(expression);
    case CASE:
      return rewrite_case(expression);
    case BETWEEN:
      return rewrite_between(expression);
    case OPERATOR:
      return rewrite_operation(expression->Cast<duckdb::OperatorExpression>(), spelling);
    default:
      return nullptr;
  }
}

}  // namespace

void rewrite_expression(ParsedPtr& expression, const Spelling& spelling, Use use) {
  std::string alias = std::exchange(expression->alias, {});
  const duckdb::optional_idx location = expression->query_location;
  if (ParsedPtr replacement = replacement_of(expression, spelling, use)) expression = std::move(replacement);
  expression->alias = std::move(alias);
  expression->query_location = location;
}

}  // namespace frazil::engine::dialect
