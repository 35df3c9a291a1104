#include <map>

#include "catalog/external_schema.h"
#include "catalog/view_catalog.h"
#include "sql/run/names.h"
#include "sql/run/statements.h"
#include "table/managed.h"

namespace frazil::sql {
namespace {

using catalog::Catalog;
using catalog::check_schema_name;

bool is_main(Context& context, const Catalog& catalog) {
  return &catalog == &context.lake.catalog().in(catalog::kMainDatabase);
}

SchemaName external_target(Context& context, const CreateExternalSchema& create) {
  catalog::Catalogs& catalogs = context.lake.catalog();
  SchemaName target = create.target;
  if (target.database.empty()) {
    target.database = catalogs.has_database(catalog::kGlueDatabase) ? catalog::kGlueDatabase : catalog::kMainDatabase;
  }
  if (create.create_target && !catalogs.resolve(target)) {
    check_schema_name(target.schema);
    unless_moot(context, true, ErrorKind::DuplicateSchema,
                [&] { catalogs.in(target.database).create_schema(target.schema); });
  }
  if (const std::optional<SchemaName> found = catalogs.resolve(target)) return *found;
  throw Error(ErrorKind::UndefinedSchema,
              "the catalog \"" + target.database + "\" has no database \"" + target.schema + '"',
              "Add CREATE EXTERNAL DATABASE IF NOT EXISTS to create it.");
}

// The tables that must go before the schema can.
std::vector<catalog::TableName> tables_to_drop(Context& context, const SchemaName& name, bool cascade) {
  Catalog& catalog = context.lake.catalog().in(name.database);
  if (name.schema == catalog::kDefaultSchema && is_main(context, catalog)) {
    throw Error(ErrorKind::InvalidDefinition, "schema \"" + name.schema + "\" always exists, and cannot be dropped");
  }
  std::vector<catalog::TableName> tables = catalog.list_tables(name.schema);
  if (!tables.empty() && !cascade) {
    throw Error(ErrorKind::SchemaNotEmpty,
                "schema \"" + name.to_string() + "\" is not empty: it holds table " + mention(tables.front()),
                "Drop its tables first, or add CASCADE.");
  }
  if (const auto views = list_views(catalog, name.schema); !views.empty() && !cascade) {
    throw Error(ErrorKind::SchemaNotEmpty,
                "schema \"" + name.to_string() + "\" is not empty: it holds view " + mention(views.front()),
                "Drop its views first, or add CASCADE.");
  }
  for (const catalog::TableName& table : tables) table::check_may_drop(context.lake, table);
  return tables;
}

}  // namespace

Outcome run(Context& context, const CreateSchema& create) {
  require_ddl_allowed(context);
  const SchemaName name = in_current_database(context, create.name);
  check_schema_name(name.schema);
  unless_moot(context, create.if_not_exists, ErrorKind::DuplicateSchema,
              [&] { context.lake.catalog().in(name.database).create_schema(name.schema); });
  return {.tag = "CREATE SCHEMA"};
}

Outcome run(Context& context, const CreateExternalSchema& create) {
  require_ddl_allowed(context);
  const SchemaName name = in_current_database(context, create.name);
  check_schema_name(name.schema);
  Catalog& main = context.lake.catalog().in(name.database);
  if (!is_main(context, main)) {
    throw Error(ErrorKind::Unsupported, "an external schema cannot be made in database \"" + name.database + '"',
                std::string("Make it in ") + catalog::kMainDatabase + ".");
  }
  const SchemaName target = external_target(context, create);
  // A schema of the main catalog goes by its own name already.
  if (target != SchemaName{name.schema}) {
    unless_moot(context, create.if_not_exists, ErrorKind::DuplicateSchema,
                [&] { catalog::create_external_schema(main, name.schema, {target, create.region, create.iam_role}); });
  }
  return {.tag = "CREATE SCHEMA"};
}

// Every name is checked before anything is dropped. An external schema goes alone, and leaves the tables that it shows.
Outcome run(Context& context, const DropSchemas& drop) {
  require_ddl_allowed(context);
  catalog::Catalogs& catalogs = context.lake.catalog();
  std::map<SchemaName, std::vector<catalog::TableName>> schemas;
  for (const SchemaName& typed : drop.names) {
    const SchemaName name = in_current_database(context, typed);
    unless_moot(context, drop.if_exists, ErrorKind::UndefinedSchema,
                [&] { schemas[name] = tables_to_drop(context, name, drop.cascade); });
    if (const auto target = drop.drop_target ? catalogs.resolve(name) : std::nullopt) {
      schemas[*target] = tables_to_drop(context, *target, drop.cascade);
    }
  }
  for (const auto& [name, tables] : schemas) {
    for (const catalog::TableName& table : tables) table::drop_table(context.lake, table, false);
    Catalog& catalog = catalogs.in(name.database);
    for (const catalog::TableName& view : list_views(catalog, name.schema)) catalog.views()->drop_view(view);
    catalog.drop_schema(name.schema);
  }
  return {.tag = "DROP SCHEMA"};
}

}  // namespace frazil::sql
