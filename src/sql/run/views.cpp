#include <format>
#include <set>

#include "base/text.h"
#include "engine/view/plan_view.h"
#include "sql/run/names.h"
#include "sql/run/statements.h"
#include "sql/syntax/spelling.h"
#include "table/history/metadata_names.h"

namespace frazil::sql {
namespace {

// Those of the session's that exist. With none, the view's own schema.
std::vector<std::string> view_search_path(Context& context, const table::ViewDefinition& view) {
  std::vector<std::string> path = context.settings.search_path();
  std::erase_if(
      path, [&](const std::string& schema) { return !context.lake.catalog().in(view.database).find_schema(schema); });
  if (path.empty()) path.push_back(view.name.schema);
  return path;
}

// A late-binding view may come before its tables, and then only the names that it lists are known.
engine::ViewPlan plan_of(Context& context, const CreateView& create, const table::ViewDefinition& view) {
  engine::ViewPlan plan;
  try {
    placing_errors(create.query.offsets, [&] {
      context.transactions.read([&] { plan = engine::plan_view(context.connection, view, create.query.text); });
    });
  } catch (const Error& error) {
    const bool lacks_table = error.kind() == ErrorKind::UndefinedTable || error.kind() == ErrorKind::UndefinedSchema;
    if (!create.is_late_binding || !lacks_table) throw;
    plan.columns.resize(create.column_names.size(), {.type = {iceberg::TypeId::String}});
  }
  if (create.column_names.size() > plan.columns.size()) {
    throw Error(ErrorKind::Syntax, std::format("CREATE VIEW names {} columns, but its query has {}",
                                               create.column_names.size(), plan.columns.size()));
  }
  for (std::size_t i = 0; i < create.column_names.size(); ++i) plan.columns[i].name = create.column_names[i];
  return plan;
}

Error no_such_view(Context& context, const Name& name) {
  if (find_table_name(context, name)) {
    return {ErrorKind::WrongObjectType, mention(name) + " is a table, and not a view"};
  }
  return {ErrorKind::UndefinedTable, "view " + mention(name) + " does not exist"};
}

catalog::TableName existing_view_name(Context& context, const Name& name) {
  if (const std::optional<catalog::TableName> found = find_view_name(context, name)) return *found;
  throw no_such_view(context, name);
}

std::string spell_create_view(const table::ViewDefinition& view) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < view.named_columns; ++i) names.push_back(spell_name(view.columns[i].name));
  return std::format("CREATE VIEW {}.{}{} AS\n{}{};", spell_name(view.name.schema), spell_name(view.name.table),
                     names.empty() ? "" : " (" + join(names, ", ") + ")", view.sql,
                     view.is_late_binding ? "\nWITH NO SCHEMA BINDING" : "");
}

}  // namespace

Outcome run(Context& context, const CreateView& create) {
  require_ddl_allowed(context);
  table::ViewDefinition view{.name = resolve_new_table(context, create.name),
                             .sql = create.text,
                             .database = in_current_database(context, {.database = ""}).database,
                             .named_columns = create.column_names.size(),
                             .is_late_binding = create.is_late_binding};
  view.search_path = view_search_path(context, view);
  engine::ViewPlan plan = plan_of(context, create, view);
  view.columns = std::move(plan.columns);
  view.query_columns = std::move(plan.query_columns);
  view.source_columns = std::move(plan.source_columns);
  unless_moot(context, create.if_not_exists, ErrorKind::DuplicateTable,
              [&] { table::define_view(context.lake, view, create.or_replace); });
  return {.tag = "CREATE VIEW"};
}

Outcome run(Context& context, const AlterView& statement) {
  const AlterTable& alter = statement.alter;
  unless_moot(context, alter.if_exists, ErrorKind::UndefinedTable, [&] {
    const catalog::TableName view = existing_view_name(context, alter.name);
    const auto* rename = std::get_if<RenameTable>(&alter.change);
    if (rename == nullptr) {
      throw Error(ErrorKind::WrongObjectType, mention(view) + " is a view, which ALTER can only rename",
                  "Use CREATE OR REPLACE VIEW.");
    }
    require_ddl_allowed(context);
    table::check_not_metadata_name(rename->to.table);
    const SchemaName schema = rename->to.schema.empty() ? view.parent() : resolve_schema(context, rename->to.parent());
    if (schema.database != view.database) throw Error(ErrorKind::Unsupported, "a view cannot move to another catalog");
    table::views_in(context.lake, view.database).rename_view(view, schema.table(rename->to.table));
  });
  return {.tag = "ALTER VIEW"};
}

// Every name is looked up before anything is dropped.
Outcome run(Context& context, const DropViews& drop) {
  std::set<catalog::TableName> views;
  for (const Name& name : drop.names) {
    unless_moot(context, drop.if_exists, ErrorKind::UndefinedTable, [&] {
      views.insert(existing_view_name(context, name));
      require_ddl_allowed(context);
    });
  }
  for (const catalog::TableName& name : views) {
    unless_moot(context, drop.if_exists, ErrorKind::UndefinedTable,
                [&] { table::views_in(context.lake, name.database).drop_view(name); });
  }
  return {.tag = "DROP VIEW"};
}

std::vector<engine::Column> columns_of(const ShowView& /*show*/) { return {{"Show View DDL statement"}}; }

Outcome run(Context& context, const ShowView& show) {
  const catalog::TableName name = existing_view_name(context, show.name);
  const std::optional<catalog::View> view = table::views_in(context.lake, name.database).load_view(name);
  if (!view) throw no_such_view(context, show.name);
  const iceberg::ViewVersion& version = view->metadata->version();
  std::vector<Row> rows;
  if (version.find(table::kViewDialect) != nullptr) {
    rows.push_back({spell_create_view(table::definition_of(*view))});
  } else {
    for (const auto& query : version.representations) rows.push_back({"-- " + query.dialect + "\n" + query.sql});
  }
  return {.tag = "SHOW", .rows = listed_rows(columns_of(show), rows)};
}

}  // namespace frazil::sql
