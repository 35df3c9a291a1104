#include <duckdb/parser/parser.hpp>
#include <duckdb/parser/statement/delete_statement.hpp>

#include "base/error.h"
#include "engine/dialect/column_names.h"
#include "engine/dialect/dialect.h"
#include "engine/dialect/expression_forms.h"
#include "engine/dialect/planning_bounds.h"
#include "engine/dialect/unnesting.h"
#include "engine/dialect/untyped_literals.h"

namespace frazil::engine::dialect {
namespace {

// Keeps the tree of their joins as shallow as one that the parser would allow.
constexpr std::size_t kMaxJoinedItems = 100;

// Tells PostgreSQL's own queries, which clients send to learn about tables, from those on a user's data.
class CatalogQueryFinder final : public TreeWalk {
 public:
  explicit CatalogQueryFinder(ClientContext& context) : context_(context) {}

  bool reads_only_catalog() const { return reads_catalog_ && !reads_others_; }

 private:
  void on_source(SourcePtr& source) override {
    if (source->type != duckdb::TableReferenceType::BASE_TABLE) return;
    const auto& table = source->Cast<duckdb::BaseTableRef>();
    if (!is_defined(table)) (is_of_catalog(table) ? reads_catalog_ : reads_others_) = true;
  }

  bool is_of_catalog(const duckdb::BaseTableRef& table) const {
    if (table.schema_name == "pg_catalog" || table.schema_name == "information_schema") return true;
    if (!table.schema_name.empty() || !table.table_name.starts_with("pg_")) return false;
    const auto entry = find_relation(context_, table);
    return entry && entry->ParentSchema().name == "pg_catalog";
  }

  ClientContext& context_;
  bool reads_catalog_ = false;
  bool reads_others_ = false;
};

// `SELECT TOP n a` arrives as `SELECT redshift_top(n), a`.
void move_top_to_limit(duckdb::SelectNode& select) {
  if (select.select_list.empty() || !is_call(*select.select_list.front(), "redshift_top")) return;
  for (const auto& modifier : select.modifiers) {
    if (modifier->type == duckdb::ResultModifierType::LIMIT_MODIFIER) {
      throw Error(ErrorKind::Syntax, "TOP cannot be used with LIMIT or OFFSET");
    }
  }
  auto limit = make_uniq<duckdb::LimitModifier>();
  limit->limit = std::move(select.select_list.front()->Cast<duckdb::FunctionExpression>().children.at(0));
  select.select_list.erase_at(0);
  select.modifiers.push_back(std::move(limit));
}

// DuckDB binds each item of DELETE's USING by itself, so that one could not unnest another.
void join_using_items(duckdb::SQLStatement& statement) {
  if (statement.type != duckdb::StatementType::DELETE_STATEMENT) return;
  auto& items = statement.Cast<duckdb::DeleteStatement>().using_clauses;
  if (items.size() < 2 || items.size() > kMaxJoinedItems) return;
  for (SourcePtr& item : items | std::views::drop(1)) {
    auto join = make_uniq<duckdb::JoinRef>(duckdb::JoinRefType::CROSS);
    join->left = std::move(items.front());
    join->right = std::move(item);
    items.front() = std::move(join);
  }
  items.resize(1);
}

class Rewrite final : public TreeWalk {
 public:
  Rewrite(ClientContext& context, Spelling spelling) : context_(context), spelling_(spelling) {}

 private:
  void on_select(duckdb::SelectNode& select, bool is_value) override {
    move_top_to_limit(select);
    if (!is_value) name_columns(select);
    bound_alias_chains(select);
  }

  void on_source(SourcePtr& source) override {
    if (source->type == duckdb::TableReferenceType::PIVOT) name_aggregates(source->Cast<duckdb::PivotRef>());
    unnest_if_path(context_, source, sources());
  }

  void on_branch(duckdb::QueryNode& branch) override { leave_literals_untyped(branch); }

  void on_expression(ParsedPtr& expression) override {
    rewrite_expression(expression, spelling_, use());
    add_checkpoint(expression, height());
  }

  ClientContext& context_;
  Spelling spelling_;
};

}  // namespace
}  // namespace frazil::engine::dialect

namespace frazil::engine {

void rewrite_as_redshift(ClientContext& context, duckdb::SQLStatement& statement, const std::string& text) {
  dialect::join_using_items(dialect::without_explain(statement));
  dialect::CatalogQueryFinder finder(context);
  if (text.contains('[')) finder.walk(statement);
  std::string stripped;
  const std::string& parsed = duckdb::Parser::StripUnicodeSpaces(text, stripped) ? stripped : text;
  dialect::Rewrite(context, {.text = parsed, .counts_from_one = finder.reads_only_catalog()}).walk(statement);
}

}  // namespace frazil::engine
