#include "engine/view/view_entry.h"

#include <duckdb/catalog/catalog_entry/view_catalog_entry.hpp>
#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/parsed_data/create_view_info.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/tableref/subqueryref.hpp>

#include "engine/errors.h"
#include "engine/system/inventory.h"
#include "engine/view/later_columns.h"
#include "engine/view/view_query.h"

namespace frazil::engine {
namespace {

SelectPtr with_only_columns(SelectPtr query, const table::ViewDefinition& view) {
  auto outer = make_uniq<duckdb::SelectNode>();
  outer->from_table = make_uniq<duckdb::SubqueryRef>(std::move(query), view.name.table);
  for (const std::string& column : view.query_columns) {
    outer->select_list.push_back(make_uniq<duckdb::ColumnRefExpression>(column, view.name.table));
  }
  auto select = make_uniq<duckdb::SelectStatement>();
  select->node = std::move(outer);
  return select;
}

class ViewEntry final : public duckdb::ViewCatalogEntry {
 public:
  ViewEntry(ClientContext& context, duckdb::SchemaCatalogEntry& parent, duckdb::CreateViewInfo& info,
            catalog::View view)
      : ViewCatalogEntry(parent.ParentCatalog(), parent, info), context_(context), view_(std::move(view)) {}

  // Not made with the entry, since that looks up further views, and two of them may name each other.
  const duckdb::SelectStatement& GetQuery() override {
    // Views that each read another twice can keep the binder busy for ever.
    if (context_.IsInterrupted()) throw duckdb::InterruptException();
    if (!query) called_by_duckdb([this] { expand(table::definition_of(view_)); });
    return *query;
  }

 private:
  void expand(const table::ViewDefinition& view) {
    try {
      const std::string text = Inventory::of(context_).directory().translate(view.sql);
      query = calling_duckdb([&] {
        SelectPtr parsed = parse_view_query(context_, view, text);
        hide_later_columns(context_, *parsed, view.source_columns);
        return parsed;
      });
    } catch (const Error& error) {
      throw Error(error.kind(), error.message(), error.hint()).in(std::format("view \"{}\"", view.name.to_string()));
    }
    forget_positions(*query);
    if (!view.query_columns.empty()) query = with_only_columns(std::move(query), view);
    for (const iceberg::Field& column : view.columns | std::views::take(view.named_columns))
      aliases.push_back(column.name);
  }

  ClientContext& context_;
  catalog::View view_;
};

}  // namespace

std::unique_ptr<duckdb::CatalogEntry> make_view_entry(ClientContext& context, duckdb::SchemaCatalogEntry& schema,
                                                      catalog::View view) {
  duckdb::CreateViewInfo info(schema, view.name.table);
  return std::make_unique<ViewEntry>(context, schema, info, std::move(view));
}

}  // namespace frazil::engine
