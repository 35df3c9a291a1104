#include "engine/view/view_query.h"

#include <duckdb/catalog/catalog_entry/view_catalog_entry.hpp>

#include <algorithm>
#include <set>
#include <vector>

#include "base/error.h"
#include "engine/dialect/parsed_tree.h"
#include "engine/parse_statement.h"

namespace frazil::engine {
namespace {

using duckdb::BaseTableRef;

// The names of tables and views in a query, without those of its WITH clauses.
class RelationNames final : public dialect::TreeWalk {
 public:
  static std::vector<BaseTableRef*> in(duckdb::QueryNode& query) {
    RelationNames finder;
    finder.walk(query);
    return std::move(finder.names_);
  }

 private:
  void on_source(dialect::SourcePtr& source) override {
    if (source->type != duckdb::TableReferenceType::BASE_TABLE) return;
    if (auto& name = source->Cast<BaseTableRef>(); !is_defined(name)) names_.push_back(&name);
  }

  std::vector<BaseTableRef*> names_;
};

class PositionEraser final : public dialect::TreeWalk {
  void on_source(dialect::SourcePtr& source) override {
    source->query_location.SetInvalid();
    if (source->type != duckdb::TableReferenceType::TABLE_FUNCTION) return;
    source->Cast<duckdb::TableFunctionRef>().function->SetQueryLocation({});
  }

  void on_expression(dialect::ParsedPtr& expression) override { expression->SetQueryLocation({}); }
};

bool is_own_name(const table::ViewDefinition& view, const BaseTableRef& name) {
  return name.catalog_name == view.name.database && name.schema_name == view.name.schema &&
         name.table_name == view.name.table;
}

void tie_name(ClientContext& context, const table::ViewDefinition& view, BaseTableRef& name) {
  // The view does not hide what had its name further along the path.
  const auto is_in = [&](const std::string& database, const std::string& schema) {
    name.catalog_name = database;
    name.schema_name = schema;
    return !is_own_name(view, name) && dialect::find_relation(context, name);
  };
  if (std::ranges::any_of(view.search_path, [&](const auto& schema) { return is_in(view.database, schema); })) return;
  if (is_in(SYSTEM_CATALOG, "pg_catalog")) return;
  if (is_in(TEMP_CATALOG, DEFAULT_SCHEMA)) {
    throw Error(ErrorKind::InvalidDefinition, std::format("a view cannot read the temp table \"{}\"", name.table_name));
  }
  name.catalog_name = view.database;
  name.schema_name = view.search_path.front();
}

void tie_database(ClientContext& context, const table::ViewDefinition& view, BaseTableRef& name) {
  if (duckdb::Catalog::GetSchema(context, view.database, name.schema_name, duckdb::OnEntryNotFound::RETURN_NULL)) {
    name.catalog_name = view.database;
  }
}

}  // namespace

SelectPtr parse_view_query(ClientContext& context, const table::ViewDefinition& view, const std::string& sql) {
  auto statement = parse_statement(context, sql);
  if (statement->type != duckdb::StatementType::SELECT_STATEMENT || !statement->named_param_map.empty()) {
    throw Error(ErrorKind::InvalidDefinition, "a view must be a query, and have no parameters");
  }
  auto query = duckdb::unique_ptr_cast<duckdb::SQLStatement, duckdb::SelectStatement>(std::move(statement));
  for (BaseTableRef* name : RelationNames::in(*query->node)) {
    if (name->schema_name.empty()) {
      tie_name(context, view, *name);
    } else if (name->catalog_name.empty()) {
      tie_database(context, view, *name);
    }
  }
  return query;
}

void refuse_cycle(ClientContext& context, const table::ViewDefinition& view, duckdb::SelectStatement& query) {
  std::set<const duckdb::CatalogEntry*> seen;
  for (std::vector<BaseTableRef*> names = RelationNames::in(*query.node); !names.empty();) {
    const BaseTableRef& name = *names.back();
    names.pop_back();
    auto entry = dialect::find_relation(context, name);
    const bool is_view = entry && entry->type == duckdb::CatalogType::VIEW_ENTRY;
    if (is_own_name(view, name) && (is_view || (!entry && view.is_late_binding))) {
      throw Error(ErrorKind::InvalidDefinition, std::format("view \"{}\" would read itself", view.name.to_string()));
    }
    if (!is_view || entry->ParentCatalog().IsSystemCatalog() || !seen.insert(entry.get()).second) continue;
    names.append_range(RelationNames::in(*entry->Cast<duckdb::ViewCatalogEntry>().GetQuery().node));
  }
}

void forget_positions(duckdb::SelectStatement& query) { PositionEraser().walk(*query.node); }

}  // namespace frazil::engine
