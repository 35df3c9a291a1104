#include "engine/view/later_columns.h"

#include <algorithm>
#include <set>

#include "engine/dialect/parsed_tree.h"
#include "table/columns.h"

namespace frazil::engine {
namespace {

class NamedSources final : public dialect::TreeWalk {
 public:
  std::vector<dialect::SourcePtr*> places;

  // A subquery in its place would have no schema to be named by, and no metadata columns.
  bool needs_itself(const duckdb::BaseTableRef& table) const {
    return reads_metadata_column_ || (table.alias.empty() && named_with_schema_.contains(table.table_name));
  }

 private:
  void on_source(dialect::SourcePtr& source) override {
    if (source->type != duckdb::TableReferenceType::BASE_TABLE) return;
    if (!is_defined(source->Cast<duckdb::BaseTableRef>())) places.push_back(&source);
  }

  void on_expression(dialect::ParsedPtr& expression) override {
    if (expression->type != ExpressionType::COLUMN_REF) return;
    const auto& parts = expression->Cast<duckdb::ColumnRefExpression>().column_names;
    for (std::size_t part = 1; part + 1 < parts.size(); ++part) named_with_schema_.insert(parts[part]);
    reads_metadata_column_ = reads_metadata_column_ || table::is_reserved(parts.back());
  }

  std::set<std::string> named_with_schema_;
  bool reads_metadata_column_ = false;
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
  for (const dialect::SourcePtr* source : sources.places) {
    columns.push_back(column_names_of(context, (*source)->Cast<duckdb::BaseTableRef>()));
  }
  return columns;
}

void hide_later_columns(ClientContext& context, duckdb::SelectStatement& query, const SourceColumns& known) {
  if (known.empty()) return;
  NamedSources sources;
  sources.walk(*query.node);
  if (sources.places.size() != known.size()) return;
  for (const auto& [source, old] : std::views::zip(sources.places, known)) {
    const auto& name = (*source)->Cast<duckdb::BaseTableRef>();
    const std::vector<std::string> present = column_names_of(context, name);
    if (old.empty() || old == present || sources.needs_itself(name)) continue;
    // Once a column is missing, a new name may be that very column's.
    const auto is_present = [&](const std::string& column) { return std::ranges::contains(present, column); };
    if (std::ranges::all_of(old, is_present)) narrow_to(*source, old);
  }
}

}  // namespace frazil::engine
