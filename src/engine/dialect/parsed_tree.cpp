#include "engine/dialect/parsed_tree.h"

#include <duckdb/parser/parsed_data/create_table_info.hpp>
#include <duckdb/parser/parsed_expression_iterator.hpp>
#include <duckdb/parser/query_node/recursive_cte_node.hpp>
#include <duckdb/parser/query_node/set_operation_node.hpp>
#include <duckdb/parser/statement/copy_statement.hpp>
#include <duckdb/parser/statement/create_statement.hpp>
#include <duckdb/parser/statement/delete_statement.hpp>
#include <duckdb/parser/statement/explain_statement.hpp>
#include <duckdb/parser/statement/insert_statement.hpp>
#include <duckdb/parser/statement/merge_into_statement.hpp>
#include <duckdb/parser/statement/update_statement.hpp>
#include <duckdb/parser/tableref/showref.hpp>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "engine/dialect/rules.h"

namespace frazil::engine::dialect {
namespace {

constexpr Use kRowCondition{.picks = true, .is_per_row = true};

}  // namespace

ParsedPtr parsed_constant(duckdb::Value value) { return make_uniq<duckdb::ConstantExpression>(std::move(value)); }

ParsedPtr both_of(ParsedPtr first, ParsedPtr second) {
  return make_uniq<duckdb::ConjunctionExpression>(ExpressionType::CONJUNCTION_AND, std::move(first), std::move(second));
}

void pass_through_rule(ParsedPtr& expression, std::string_view rule) {
  std::string alias = std::exchange(expression->alias, {});
  expression = parsed_call(function_of(rule), std::move(expression));
  expression->alias = std::move(alias);
}

bool is_call(const duckdb::ParsedExpression& expression, std::string_view function) {
  return expression.type == ExpressionType::FUNCTION &&
         expression.Cast<duckdb::FunctionExpression>().function_name == function;
}

bool is_text_in_quotes(const ParsedPtr& expression) {
  return expression->type == ExpressionType::VALUE_CONSTANT &&
         expression->Cast<duckdb::ConstantExpression>().value.type().id() == LogicalTypeId::VARCHAR;
}

std::string_view bare_name(const duckdb::ParsedExpression& expression) {
  if (expression.type != ExpressionType::COLUMN_REF) return {};
  const auto& names = expression.Cast<duckdb::ColumnRefExpression>().column_names;
  return names.size() == 1 ? names.front() : std::string_view();
}

bool is_ours(const std::string& catalog, const std::string& schema) {
  return catalog.empty() && (schema.empty() || schema == DEFAULT_SCHEMA || schema == "pg_catalog");
}

Error at_expression(const Error& error, const duckdb::ParsedExpression& expression) {
  return expression.query_location.IsValid() ? error.at(expression.query_location.GetIndex()) : error;
}

void expect_arguments(const duckdb::ParsedExpression& call, std::string_view name, bool has_them) {
  if (has_them) return;
  throw at_expression({ErrorKind::UndefinedFunction, std::format("wrong number of arguments for {}", name)}, call);
}

duckdb::optional_ptr<duckdb::CatalogEntry> find_relation(ClientContext& context, const duckdb::BaseTableRef& name,
                                                         duckdb::OnEntryNotFound if_absent) {
  const duckdb::EntryLookupInfo lookup(duckdb::CatalogType::TABLE_ENTRY, name.table_name);
  return duckdb::Catalog::GetEntry(context, name.catalog_name, name.schema_name, lookup, if_absent);
}

duckdb::SQLStatement& without_explain(duckdb::SQLStatement& statement) {
  if (statement.type != duckdb::StatementType::EXPLAIN_STATEMENT) return statement;
  return without_explain(*statement.Cast<duckdb::ExplainStatement>().stmt);
}

void TreeWalk::walk(duckdb::SQLStatement& statement) {
  using enum duckdb::StatementType;
  switch (statement.type) {
    case SELECT_STATEMENT:
      return visit(statement.Cast<duckdb::SelectStatement>());
    case EXPLAIN_STATEMENT:
      return walk(*statement.Cast<duckdb::ExplainStatement>().stmt);
    case COPY_STATEMENT:
      return visit(statement.Cast<duckdb::CopyStatement>().info->select_statement);
    case CREATE_STATEMENT:
      return visit(statement.Cast<duckdb::CreateStatement>().info);
    case INSERT_STATEMENT: {
      auto& insert = statement.Cast<duckdb::InsertStatement>();
      return visit_all(insert.cte_map, insert.select_statement);
    }
    case UPDATE_STATEMENT: {
      auto& update = statement.Cast<duckdb::UpdateStatement>();
      return visit_all(update.cte_map, update.table, update.from_table, update.set_info);
    }
    case DELETE_STATEMENT: {
      auto& removal = statement.Cast<duckdb::DeleteStatement>();
      visit_all(removal.cte_map, removal.table, removal.using_clauses);
      return visit(removal.condition, kRowCondition);
    }
    case MERGE_INTO_STATEMENT: {
      auto& merge = statement.Cast<duckdb::MergeIntoStatement>();
      visit_all(merge.cte_map, merge.target, merge.source);
      visit(merge.join_condition, kRowCondition);
      for (auto& [when, clauses] : merge.actions) visit(clauses);
      return;
    }
    default:
      return;
  }
}

bool TreeWalk::is_defined(const duckdb::BaseTableRef& name) const {
  const auto is_it = [&](const std::string& defined) { return equals_ignoring_case(defined, name.table_name); };
  return name.schema_name.empty() && std::ranges::any_of(defined_, is_it);
}

void TreeWalk::visit(ParsedPtr& expression, Use use) {
  if (!expression) return;
  const std::size_t tallest_sibling = std::exchange(height_, 0);
  if (expression->GetExpressionClass() == duckdb::ExpressionClass::SUBQUERY) {
    visit(*expression->Cast<duckdb::SubqueryExpression>().subquery->node, true);
  }
  visit_operands(*expression, use);
  ++height_;
  use_ = use;
  on_expression(expression);
  height_ = std::max(height_, tallest_sibling);
}

void TreeWalk::visit_operands(duckdb::ParsedExpression& expression, Use use) {
  use.picks = use.picks && expression.GetExpressionClass() == duckdb::ExpressionClass::CONJUNCTION;
  if (expression.type != ExpressionType::CASE_EXPR) {
    return duckdb::ParsedExpressionIterator::EnumerateChildren(expression, [&](ParsedPtr& part) { visit(part, use); });
  }
  auto& choice = expression.Cast<duckdb::CaseExpression>();
  for (duckdb::CaseCheck& check : choice.case_checks) {
    visit(check.when_expr, {.picks = true, .is_per_row = use.is_per_row});
    visit(check.then_expr, use);
  }
  visit(choice.else_expr, use);
}

void TreeWalk::visit(SourcePtr& source) {
  if (!source) return;
  on_source(source);
  visit_parts(*source);
  sources_.push_back(source.get());
}

void TreeWalk::visit_parts(duckdb::TableRef& source) {
  using enum duckdb::TableReferenceType;
  switch (source.type) {
    case BASE_TABLE:
      if (const auto& as_of = source.Cast<duckdb::BaseTableRef>().at_clause) visit(as_of->ExpressionMutable());
      return;
    case JOIN: {
      auto& join = source.Cast<duckdb::JoinRef>();
      visit_all(join.left, join.right);
      return visit(join.condition, kRowCondition);
    }
    case PIVOT: {
      auto& pivot = source.Cast<duckdb::PivotRef>();
      visit_all(pivot.source, pivot.aggregates);
      for (auto& column : pivot.pivots) {
        visit(column.pivot_expressions);
        for (auto& entry : column.entries) visit(entry.expr);
      }
      return;
    }
    case TABLE_FUNCTION:
      return visit(source.Cast<duckdb::TableFunctionRef>().function->Cast<duckdb::FunctionExpression>().children);
    case SUBQUERY:
      return visit(source.Cast<duckdb::SubqueryRef>().subquery);
    case EXPRESSION_LIST:
      return visit(source.Cast<duckdb::ExpressionListRef>().values);
    case SHOW_REF:
      return visit(source.Cast<duckdb::ShowRef>().query);
    default:
      return;
  }
}

void TreeWalk::visit(duckdb::QueryNode& query, bool is_value) {
  const std::size_t outer_sources = sources_.size();
  const std::size_t outer_names = defined_.size();
  visit(query.cte_map);
  if (query.type == duckdb::QueryNodeType::SELECT_NODE) {
    auto& select = query.Cast<duckdb::SelectNode>();
    on_select(select, is_value);
    visit_all(select.from_table, select.select_list);
    visit(select.where_clause, kRowCondition);
    visit(select.groups.group_expressions);
    visit(select.having, {.picks = true});
    visit(select.qualify, {.picks = true});
  } else if (query.type == duckdb::QueryNodeType::SET_OPERATION_NODE) {
    auto& operation = query.Cast<duckdb::SetOperationNode>();
    for (auto& branch : operation.children) {
      visit(*branch, is_value);
      if (operation.setop_type != duckdb::SetOperationType::UNION_BY_NAME) on_branch(*branch);
    }
  } else if (query.type == duckdb::QueryNodeType::RECURSIVE_CTE_NODE) {
    auto& recursion = query.Cast<duckdb::RecursiveCTENode>();
    visit(recursion.left);
    defined_.push_back(recursion.ctename);
    visit(recursion.right);
  }
  duckdb::ParsedExpressionIterator::EnumerateQueryNodeModifiers(query, [this](ParsedPtr& part) { visit(part); });
  sources_.resize(outer_sources);
  defined_.resize(outer_names);
}

void TreeWalk::visit(duckdb::CommonTableExpressionMap& with) {
  for (auto& [name, definition] : with.map) {
    visit(definition->query);
    defined_.push_back(name);
  }
}

void TreeWalk::visit(duckdb::CreateInfo& create) {
  if (create.type != duckdb::CatalogType::TABLE_ENTRY) return;
  auto& table = create.Cast<duckdb::CreateTableInfo>();
  visit(table.query);
  for (idx_t index = 0; index < table.columns.LogicalColumnCount(); ++index) {
    auto& column = table.columns.GetColumnMutable(duckdb::LogicalIndex(index));
    if (!column.HasDefaultValue()) continue;
    ParsedPtr value = column.DefaultValue().Copy();
    visit(value);
    column.SetDefaultValue(std::move(value));
  }
}

void TreeWalk::visit(duckdb::UpdateSetInfo& set) {
  visit(set.expressions);
  visit(set.condition, kRowCondition);
}

void TreeWalk::visit(duckdb::MergeIntoAction& clause) {
  visit(clause.condition, kRowCondition);
  visit_all(clause.update_info, clause.expressions);
}

}  // namespace frazil::engine::dialect
