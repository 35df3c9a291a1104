#include "engine/write/bound_writes.h"

#include <duckdb/planner/expression_iterator.hpp>
#include <duckdb/planner/operator/logical_merge_into.hpp>

#include "base/error.h"
#include "engine/catalog/lake_catalog.h"
#include "engine/catalog/table_entry.h"
#include "engine/client_state.h"
#include "engine/scan/predicates.h"
#include "engine/scan/scan_function.h"
#include "engine/types.h"
#include "engine/write/assignment_cast.h"
#include "engine/write/multiple_matches.h"

namespace frazil::engine {
namespace {

// The query is bound before the table exists, so the new name hides none that the query uses.
void insert_into_new_table(duckdb::Binder& binder, duckdb::BoundStatement& query, const Connection::Definer& define) {
  std::vector<iceberg::Field> columns;
  for (const auto& [name, type] : std::views::zip(query.names, query.types)) columns.push_back(to_field(name, type));
  catalog::TableCommit creation = define(std::move(columns));
  const catalog::TableName name = creation.name;
  ClientState::of(binder.context).transaction->stage_create(std::move(creation));
  auto& entry =
      duckdb::Catalog::GetEntry<duckdb::TableCatalogEntry>(binder.context, name.database, name.schema, name.table);

  Expressions values;
  const auto bindings = query.plan->GetColumnBindings();
  for (const auto& column : entry.GetColumns().Physical()) {
    auto value = make_uniq<duckdb::BoundColumnRefExpression>(query.types[column.Oid()], bindings[column.Oid()]);
    values.push_back(duckdb::BoundCastExpression::AddCastToType(binder.context, std::move(value), column.Type()));
  }
  auto rows = make_uniq<duckdb::LogicalProjection>(binder.GenerateTableIndex(), std::move(values));
  rows->AddChild(std::move(query.plan));
  query.plan = make_uniq<duckdb::LogicalInsert>(entry, binder.GenerateTableIndex());
  query.plan->AddChild(std::move(rows));
  query.names = {"Count"};
  query.types = {LogicalType::BIGINT};
}

void find_whole_file_deletes(ClientContext& context, duckdb::LogicalDelete& removal) {
  static const Expressions no_conditions;
  LogicalOperator& input = *removal.children[0];
  const bool is_filtered = input.type == LogicalOperatorType::LOGICAL_FILTER;
  const LogicalOperator& scan = is_filtered ? *input.children[0] : input;
  if (scan.type != LogicalOperatorType::LOGICAL_GET) return;

  const auto& get = scan.Cast<duckdb::LogicalGet>();
  FileList* files = scanned_files(get);
  if (files == nullptr) return;
  std::vector<column_t> columns;
  for (const auto& column : get.GetColumnIds()) columns.push_back(column.GetPrimaryIndex());
  const auto condition =
      to_predicate(context, files->source(), get.table_index, columns, is_filtered ? input.expressions : no_conditions);
  TableEntry::written(removal.table).set_whole_file_deletes({files->skip_files_matching(condition), !is_filtered});
}

// The casts to the table's types are in a list of VALUES, or else in the topmost projection.
void name_inserted_columns(duckdb::LogicalInsert& insert) {
  LogicalOperator* rows = insert.children[0].get();
  if (rows->type != LogicalOperatorType::LOGICAL_PROJECTION) return;
  const auto name_casts = [&](Expressions& values) {
    for (const auto& column : insert.table.GetColumns().Physical()) {
      const idx_t place = insert.column_index_map.empty() ? column.Oid() : insert.column_index_map[column.Physical()];
      if (place < values.size()) guard_assignment(*values[place], column.Name());
    }
  };
  name_casts(rows->expressions);

  // Only the VALUES of the statement itself are cast to its columns. They lie right under one projection.
  rows = rows->children[0].get();
  if (rows->type != LogicalOperatorType::LOGICAL_EXPRESSION_GET) return;
  auto& list = rows->Cast<duckdb::LogicalExpressionGet>();
  if (list.expr_types != insert.expected_types) return;
  for (auto& values : list.expressions) name_casts(values);
}

// `references` point at the values in the projection that feeds the statement.
void name_set_column(LogicalOperator& statement, const Expression& reference, const std::string& column) {
  if (reference.type != ExpressionType::BOUND_COLUMN_REF) return;
  const idx_t index = reference.Cast<duckdb::BoundColumnRefExpression>().binding.column_index;
  guard_assignment(*statement.children[0]->expressions[index], column);
}

void name_updated_columns(duckdb::LogicalUpdate& update) {
  for (const auto& [column, value] : std::views::zip(update.columns, update.expressions)) {
    name_set_column(update, *value, update.table.GetColumns().GetColumn(column).Name());
  }
}

void name_merged_columns(duckdb::LogicalMergeInto& merge) {
  for (const auto& clause : merge.actions | std::views::values | std::views::join) {
    for (const auto& column : merge.table.GetColumns().Physical()) {
      idx_t place = clause->column_index_map.empty() ? column.Oid() : clause->column_index_map[column.Physical()];
      if (clause->action_type == duckdb::MergeActionType::MERGE_UPDATE) {
        place = std::ranges::find(clause->columns, column.Physical()) - clause->columns.begin();
      }
      if (place < clause->expressions.size()) name_set_column(merge, *clause->expressions[place], column.Name());
    }
  }
}

// DuckDB computes every clause's values for every row, though they might fail on a row that the clause is not about.
void move_values_into_clauses(duckdb::LogicalMergeInto& merge) {
  using Reference = duckdb::BoundColumnRefExpression;
  auto& rows = merge.children[0]->Cast<duckdb::LogicalProjection>();
  const auto pass_through = [&](Reference& column, ExpressionPtr& /*place*/) {
    rows.expressions.push_back(column.Copy());
    column.binding = {rows.table_index, rows.expressions.size() - 1};
  };
  for (const auto& clause : merge.actions | std::views::values | std::views::join) {
    for (ExpressionPtr& value : clause->expressions) {
      if (value->type != ExpressionType::BOUND_COLUMN_REF) continue;
      ExpressionPtr& computed = rows.expressions[value->Cast<Reference>().binding.column_index];
      if (computed->type == ExpressionType::BOUND_COLUMN_REF) continue;
      ExpressionPtr unused = make_uniq<duckdb::BoundConstantExpression>(duckdb::Value(computed->return_type));
      value = std::exchange(computed, std::move(unused));
      duckdb::ExpressionIterator::VisitExpressionMutable<Reference>(value, pass_through);
    }
  }
}

void adapt_merge(ClientContext& context, duckdb::LogicalMergeInto& merge) {
  name_merged_columns(merge);
  if (!merge.table.temporary) return move_values_into_clauses(merge);
  if (ClientState::of(context).intent.remove_duplicates) {
    throw Error(ErrorKind::Unsupported, "MERGE ... REMOVE DUPLICATES cannot change a temp table");
  }
  refuse_second_match(merge);
}

void adapt(ClientContext& context, LogicalOperator& op) {
  switch (op.type) {
    case LogicalOperatorType::LOGICAL_EXPLAIN:
    case LogicalOperatorType::LOGICAL_MATERIALIZED_CTE:
      return adapt(context, *op.children.back());
    case LogicalOperatorType::LOGICAL_DELETE:
      return find_whole_file_deletes(context, op.Cast<duckdb::LogicalDelete>());
    case LogicalOperatorType::LOGICAL_INSERT:
      return name_inserted_columns(op.Cast<duckdb::LogicalInsert>());
    case LogicalOperatorType::LOGICAL_UPDATE:
      return name_updated_columns(op.Cast<duckdb::LogicalUpdate>());
    case LogicalOperatorType::LOGICAL_MERGE_INTO:
      return adapt_merge(context, op.Cast<duckdb::LogicalMergeInto>());
    default:
      return;
  }
}

}  // namespace

void adapt_writes(duckdb::Binder& binder, duckdb::BoundStatement& statement) {
  if (const auto* define = ClientState::of(binder.context).intent.define_table) {
    insert_into_new_table(binder, statement, *define);
  }
  adapt(binder.context, *statement.plan);
  count_writes_as_main(binder);
}

}  // namespace frazil::engine
