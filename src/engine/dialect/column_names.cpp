#include "engine/dialect/column_names.h"

#include <duckdb/parser/expression/type_expression.hpp>
#include <duckdb/parser/parsed_expression_iterator.hpp>

#include <map>
#include <set>

#include "base/text.h"

namespace frazil::engine::dialect {
namespace {

using duckdb::ParsedExpression;
using Renaming = std::pair<std::string_view, std::string_view>;
using Names = std::set<std::string, std::less<>>;

constexpr std::string_view kNoName = "?column?";

constexpr auto kFunctionColumns = std::to_array<Renaming>({
    {"count_star", "count"},
    {"dateadd", "date_add"},
    {"datediff", "date_diff"},
    {"date_part", "pgdate_part"},
    {"decode", "case"},
    {"isnull", "coalesce"},
    {"nvl", "coalesce"},
    {"nvl2", "case"},
    {"redshift_array", "array"},
    {"list_value", "array"},
    {"trim", "btrim"},
});

constexpr auto kTypeColumns = std::to_array<Renaming>({
    {"smallint", "int2"},
    {"integer", "int4"},
    {"bigint", "int8"},
    {"float", "float4"},
    {"double", "float8"},
    {"decimal", "numeric"},
    {"boolean", "bool"},
    {"blob", "varbyte"},
    {"variant", "super"},
    {"timestamp with time zone", "timestamptz"},
    {"time with time zone", "timetz"},
});

// DuckDB takes these for columns until it finds none of the name, so an alias would hide them.
constexpr auto kValueWords = std::to_array<std::string_view>(
    {"current_catalog", "current_date", "current_role", "current_schema", "current_time", "current_timestamp",
     "current_user", "localtime", "localtimestamp", "session_user", "user"});

std::string renamed(std::span<const Renaming> renamings, std::string_view name) {
  const auto found = std::ranges::find(renamings, name, &Renaming::first);
  return std::string(found == renamings.end() ? name : found->second);
}

std::string function_column(const duckdb::FunctionExpression& call) {
  const std::string& name = call.function_name;
  const bool is_operator = call.is_operator || name == "regexp_full_match" || name.ends_with("like_escape");
  if (is_operator) return {};
  const bool is_extract = name == "date_part" && call.schema == DEFAULT_SCHEMA;
  return is_extract ? name : renamed(kFunctionColumns, name);
}

// The name of the column, member or function whose value this is. Empty if there is none.
std::string own_name(const ParsedExpression& expression) {
  switch (expression.type) {
    case ExpressionType::COLUMN_REF:
      return bare_name(expression) == "sysdate" ? "timestamp" : expression.GetName();
    case ExpressionType::FUNCTION:
      return function_column(expression.Cast<duckdb::FunctionExpression>());
    case ExpressionType::OPERATOR_CAST:
      return own_name(*expression.Cast<duckdb::CastExpression>().child);
    case ExpressionType::ARRAY_EXTRACT:
      return own_name(*expression.Cast<duckdb::OperatorExpression>().children[0]);
    case ExpressionType::STRUCT_EXTRACT:
      return expression.Cast<duckdb::OperatorExpression>()
          .children[1]
          ->Cast<duckdb::ConstantExpression>()
          .value.ToString();
    case ExpressionType::OPERATOR_COALESCE:
      return "coalesce";
    case ExpressionType::ARRAY_CONSTRUCTOR:
      return "array";
    case ExpressionType::GROUPING_FUNCTION:
      return "grouping";
    default:
      if (expression.GetExpressionClass() != duckdb::ExpressionClass::WINDOW) return {};
      return expression.Cast<duckdb::WindowExpression>().function_name;
  }
}

// For an expression that has no name of its own.
std::string kind_name(const ParsedExpression& expression) {
  if (expression.type == ExpressionType::CASE_EXPR) return "case";
  if (expression.type != ExpressionType::OPERATOR_CAST) return std::string(kNoName);
  const LogicalType& type = expression.Cast<duckdb::CastExpression>().cast_type;
  const std::string name =
      type.id() == LogicalTypeId::UNBOUND
          ? duckdb::UnboundType::GetTypeExpression(type)->Cast<duckdb::TypeExpression>().GetTypeName()
          : type.ToString();
  return renamed(kTypeColumns, to_lower(name));
}

// DuckDB names these well, or makes several columns of them.
bool names_itself(const ParsedExpression& expression) {
  if (expression.HasAlias() || expression.type == ExpressionType::POSITIONAL_REFERENCE) return true;
  if (expression.type == ExpressionType::COLUMN_REF) return bare_name(expression) != "sysdate";
  bool has_star = false;
  duckdb::ParsedExpressionIterator::VisitExpression<duckdb::StarExpression>(expression,
                                                                            [&](const auto&) { has_star = true; });
  return has_star || expression.type == ExpressionType::VALUE_DEFAULT;
}

// The names that already stand for something in this query, and that an alias of ours must not take over.
Names names_in_use(const duckdb::SelectNode& select) {
  Names names(kValueWords.begin(), kValueWords.end());
  for (const ParsedPtr& column : select.select_list) {
    if (column->HasAlias() || column->type == ExpressionType::COLUMN_REF) names.insert(column->GetName());
  }
  if (!select.having) return names;
  // HAVING prefers an alias to a column, and would apply the subscript twice.
  const std::function<void(const ParsedExpression&)> add_subscripted = [&](const ParsedExpression& part) {
    if (part.type == ExpressionType::ARRAY_EXTRACT) names.insert(own_name(part));
    duckdb::ParsedExpressionIterator::EnumerateChildren(part, add_subscripted);
  };
  add_subscripted(*select.having);
  return names;
}

}  // namespace

void name_columns(duckdb::SelectNode& select) {
  const Names in_use = names_in_use(select);
  for (ParsedPtr& column : select.select_list) {
    if (names_itself(*column)) continue;
    std::string name = own_name(*column);
    if (name.empty() || in_use.contains(name)) name = kind_name(*column);
    column->SetAlias(in_use.contains(name) ? std::string(kNoName) : name);
  }
}

void name_aggregates(duckdb::PivotRef& pivot) {
  if (pivot.aggregates.size() < 2) return;
  for (ParsedPtr& aggregate : pivot.aggregates) {
    if (!aggregate->HasAlias()) aggregate->SetAlias(aggregate->ToString());
  }
}

}  // namespace frazil::engine::dialect
