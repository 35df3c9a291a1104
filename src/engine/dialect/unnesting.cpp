#include "engine/dialect/unnesting.h"

#include "engine/dialect/rules.h"

namespace frazil::engine::dialect {
namespace {

const std::string& source_name(const duckdb::TableRef& source) {
  const bool has_own_name = source.alias.empty() && source.type == duckdb::TableReferenceType::BASE_TABLE;
  return has_own_name ? source.Cast<duckdb::BaseTableRef>().table_name : source.alias;
}

// Whether `elements_of` made it.
bool is_unnested(const duckdb::TableRef& source) {
  if (source.type != duckdb::TableReferenceType::SUBQUERY) return false;
  const duckdb::QueryNode& query = *source.Cast<duckdb::SubqueryRef>().subquery->node;
  if (query.type != duckdb::QueryNodeType::SELECT_NODE) return false;
  const auto& first = *query.Cast<duckdb::SelectNode>().select_list.at(0);
  if (!is_call(first, "unnest")) return false;
  const auto& arguments = first.Cast<duckdb::FunctionExpression>().children;
  return !arguments.empty() && is_call(*arguments.front(), function_of("elements"));
}

// The subquery and its column share a name, so that both `x` and `x.member` mean the element.
SourcePtr elements_of(ParsedPtr array, const std::string& name, const std::string& index_name) {
  auto select = make_uniq<duckdb::SelectNode>();
  select->from_table = make_uniq<duckdb::EmptyTableRef>();
  const ParsedPtr elements = parsed_call(function_of("elements"), std::move(array));
  select->select_list.push_back(parsed_call("unnest", elements->Copy()));
  select->select_list.back()->SetAlias(name);
  if (!index_name.empty()) {
    select->select_list.push_back(parsed_call("unnest", parsed_call("range", parsed_call("len", elements->Copy()))));
    select->select_list.back()->SetAlias(index_name);
  }
  auto statement = make_uniq<duckdb::SelectStatement>();
  statement->node = std::move(select);
  return make_uniq<duckdb::SubqueryRef>(std::move(statement), name);
}

// A path that the grammar has no form for arrives as `redshift_unnest(path) AS x(x [, index])`.
void unnest_respelled(SourcePtr& source) {
  duckdb::ParsedExpression& call = *source->Cast<duckdb::TableFunctionRef>().function;
  if (!is_call(call, "redshift_unnest")) return;
  const auto& names = source->column_name_alias;
  source = elements_of(std::move(call.Cast<duckdb::FunctionExpression>().children.at(0)), source->alias,
                       names.size() > 1 ? names[1] : "");
}

}  // namespace

void unnest_if_path(ClientContext& context, SourcePtr& source, std::span<const duckdb::TableRef* const> earlier) {
  if (source->type == duckdb::TableReferenceType::TABLE_FUNCTION) return unnest_respelled(source);
  if (source->type != duckdb::TableReferenceType::BASE_TABLE) return;
  const auto& table = source->Cast<duckdb::BaseTableRef>();
  duckdb::vector<std::string> path{table.catalog_name, table.schema_name, table.table_name};
  std::erase(path, "");
  const bool starts_at_source = std::ranges::any_of(earlier, [&](const duckdb::TableRef* other) {
    return source_name(*other) == path.front() && (path.size() > 1 || is_unnested(*other));
  });
  // A table may have the name of a schema, as in `FROM sales, sales.orders`.
  if (!starts_at_source || table.at_clause || find_relation(context, table)) return;
  ParsedPtr array = make_uniq<duckdb::ColumnRefExpression>(std::move(path));
  array->SetQueryLocation(table.query_location);
  source = elements_of(std::move(array), source_name(table), "");
}

}  // namespace frazil::engine::dialect
