#include "engine/view/later_columns.h"

#include <algorithm>

#include "engine/dialect/parsed_tree.h"

namespace frazil::engine {
namespace {

class NamedSources final : public dialect::TreeWalk {
 public:
  std::vector<dialect::SourcePtr*> places;
  bool has_star = false;

 private:
  void on_source(dialect::SourcePtr& source) override {
    if (source->type != duckdb::TableReferenceType::BASE_TABLE) return;
    if (!is_defined(source->Cast<duckdb::BaseTableRef>())) places.push_back(&source);
  }

  void on_expression(dialect::ParsedPtr& expression) override {
    has_star = has_star || expression->GetExpressionClass() == duckdb::ExpressionClass::STAR;
  }
};

std::vector<std::string> column_names_of(ClientContext& context, const duckdb::BaseTableRef& name) {
  auto entry = dialect::find_relation(context, name);
  if (name.at_clause || !entry || entry->type != duckdb::CatalogType::TABLE_ENTRY) return {};
  return entry->Cast<duckdb::TableCatalogEntry>().GetColumns().GetColumnNames();
}

void narrow_to(dialect::SourcePtr& source, const std::vector<std::string>& columns) {
  std::string alias = source->alias.empty() ? source->Cast<duckdb::BaseTableRef>().table_name : source->alias;
  auto column_aliases = std::exchange(source->column_name_alias, {});
  auto select = make_uniq<duckdb::SelectNode>();
  for (const std::string& column : columns)
    select->select_list.push_back(make_uniq<duckdb::ColumnRefExpression>(column));
  select->from_table = std::move(source);
  auto subquery = make_uniq<duckdb::SelectStatement>();
  subquery->node = std::move(select);
  source = make_uniq<duckdb::SubqueryRef>(std::move(subquery), std::move(alias));
  source->column_name_alias = std::move(column_aliases);
}

}  // namespace

SourceColumns source_columns_of(ClientContext& context, duckdb::SelectStatement& query) {
  NamedSources sources;
  sources.walk(*query.node);
  SourceColumns columns;
  if (!sources.has_star) return columns;
  for (const dialect::SourcePtr* source : sources.places) {
    columns.push_back(column_names_of(context, (*source)->Cast<duckdb::BaseTableRef>()));
  }
  return columns;
}

void hide_later_columns(ClientContext& context, duckdb::SelectStatement& query, const SourceColumns& known) {
  NamedSources sources;
  sources.walk(*query.node);
  if (sources.places.size() != known.size()) return;
  for (const auto& [source, old] : std::views::zip(sources.places, known)) {
    const std::vector<std::string> present = column_names_of(context, (*source)->Cast<duckdb::BaseTableRef>());
    std::vector<std::string> kept = old;
    std::erase_if(kept, [&](const std::string& column) { return !std::ranges::contains(present, column); });
    if (!kept.empty() && kept != present) narrow_to(*source, kept);
  }
}

}  // namespace frazil::engine
