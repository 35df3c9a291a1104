#include "sql/run/session_directory.h"

#include <algorithm>
#include <ranges>

#include "base/number_text.h"
#include "sql/run/column_facts.h"
#include "sql/run/setting_rules.h"
#include "sql/syntax/grammar.h"
#include "table/view_definition.h"

namespace frazil::sql {
namespace {

using engine::RelationFacts;

std::optional<std::string> value_in(const iceberg::Properties& properties, const char* key) {
  const auto found = properties.find(key);
  return found == properties.end() ? std::nullopt : std::optional(found->second);
}

RelationFacts table_facts(const catalog::Table& table) {
  const iceberg::TableMetadata& metadata = *table.metadata;
  RelationFacts facts{.location = metadata.location,
                      .remarks = value_in(metadata.properties, "comment"),
                      .metadata_location = table.metadata_location,
                      .bytes = 0};
  if (const iceberg::Snapshot* snapshot = metadata.current_snapshot()) {
    facts.bytes = parse_number<std::int64_t>(value_in(snapshot->summary.entries(), "total-files-size").value_or(""));
  }
  const std::vector<iceberg::PartitionField>& keys = metadata.spec().fields;
  for (const iceberg::Field& field : metadata.schema().fields) {
    engine::ColumnFacts& column = facts.columns.emplace_back(facts_of(field));
    const auto key = std::ranges::find(keys, field.id, &iceberg::PartitionField::source_id);
    if (key != keys.end()) column.partition_key = static_cast<int>(key - keys.begin()) + 1;
  }
  return facts;
}

RelationFacts view_facts(const iceberg::ViewMetadata& view) {
  RelationFacts facts{.remarks = value_in(view.properties, "comment")};
  const iceberg::ViewVersion& version = view.version();
  if (const iceberg::ViewRepresentation* ours = version.find(table::kViewDialect)) {
    facts.view_sql = ours->sql;
  } else if (!version.representations.empty()) {
    facts.view_sql = version.representations.front().sql;
  }
  for (const iceberg::Field& field : view.schema().fields) facts.columns.push_back(facts_of(field));
  return facts;
}

}  // namespace

SessionDirectory::SessionDirectory(table::Lake& lake, engine::Connection& connection, const Settings& settings)
    : lake_(lake), settings_(settings) {
  engine::attach_directory(connection, *this);
}

std::vector<engine::ListedSchema> SessionDirectory::schemas_in(const std::string& database) const {
  catalog::Catalog& catalog = lake_.catalog().in(database);
  const bool is_main = &catalog == &lake_.catalog().in(catalog::kMainDatabase);
  std::vector<engine::ListedSchema> schemas;
  for (const std::string& name : catalog.list_schemas()) {
    try {
      schemas.push_back({name, is_main ? catalog::find_external_schema(catalog, name) : std::nullopt});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::UndefinedSchema) throw;  // it has been dropped since
    }
  }
  return schemas;
}

std::vector<engine::ListedRelation> SessionDirectory::relations_in(const catalog::SchemaName& schema) const {
  const std::optional<catalog::SchemaName> holder = lake_.catalog().resolve(schema);
  if (!holder) throw Error(ErrorKind::UndefinedSchema, "schema \"" + schema.to_string() + "\" does not exist");
  catalog::Catalog& catalog = lake_.catalog().in(holder->database);
  const bool is_external = holder->schema != schema.schema || holder->database != catalog::kMainDatabase;
  std::vector<engine::ListedRelation> relations;
  for (const Name& name : catalog.list_tables(holder->schema))
    relations.push_back({schema.schema, name, false, is_external});
  if (catalog::ViewCatalog* views = catalog.views()) {
    for (const Name& name : views->list_views(holder->schema))
      relations.push_back({schema.schema, name, true, is_external});
  }
  return relations;
}

RelationFacts SessionDirectory::describe(const engine::ListedRelation& relation) const {
  const Name& name = relation.stored;
  if (!relation.is_view) return table_facts(lake_.load(name));
  if (const auto view = table::views_in(lake_, name.database).load_view(name)) return view_facts(*view->metadata);
  throw Error(ErrorKind::UndefinedTable, "view \"" + name.to_string() + "\" does not exist");
}

engine::ColumnFacts SessionDirectory::describe(const iceberg::Field& column) const { return facts_of(column); }

std::map<std::string, std::string> SessionDirectory::settings() const {
  std::map<std::string, std::string> values;
  for (const SettingRule& rule : setting_rules()) values.emplace(rule.name, settings_.get(rule.name));
  return values;
}

std::string SessionDirectory::translate(const std::string& view_sql) const { return parse_view_query(view_sql).text; }

}  // namespace frazil::sql
