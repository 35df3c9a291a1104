#include "catalog/catalogs.h"

#include <format>

#include "base/error.h"
#include "base/text.h"
#include "catalog/external_schema.h"

namespace frazil::catalog {

void check_schema_name(const std::string& name) {
  if (equals_ignoring_case(name, "pg_catalog") || equals_ignoring_case(name, "information_schema")) {
    throw Error(ErrorKind::InvalidDefinition, "the schema name " + quote_name(name) + " is reserved");
  }
}

void Catalogs::attach(const std::string& database, std::unique_ptr<Catalog> catalog) {
  attached_.emplace(database, std::move(catalog));
}

std::vector<std::string> Catalogs::databases() const {
  std::vector<std::string> names{kMainDatabase};
  for (const auto& [name, catalog] : attached_) names.push_back(name);
  return names;
}

bool Catalogs::has_database(const std::string& database) const {
  return database == kMainDatabase || attached_.contains(database);
}

Catalog& Catalogs::in(const std::string& database) const {
  if (database.empty() || database == kMainDatabase) return main_;
  const auto found = attached_.find(database);
  if (found != attached_.end()) return found->second ? *found->second : main_;
  throw Error(ErrorKind::UndefinedDatabase, std::format("database \"{}\" does not exist", database),
              "SHOW DATABASES lists them. The config file's [catalogs] section adds more.");
}

std::optional<SchemaName> Catalogs::resolve(const SchemaName& name) const {
  const auto spelled = [&](const SchemaName& typed) {
    Catalog& catalog = in(typed.database);
    return catalog.find_schema(typed.schema).transform([&](const std::string& schema) {
      return SchemaName{schema, &catalog == &main_ ? kMainDatabase : typed.database};
    });
  };
  // It always exists and is never external, so most statements need not ask.
  if (name == SchemaName{kDefaultSchema}) return name;
  std::optional<SchemaName> found = spelled(name);
  if (!found || found->database != kMainDatabase) return found;
  const std::optional<ExternalSchema> external = find_external_schema(main_, found->schema);
  if (!external) return found;
  if (!has_database(external->target.database)) {
    throw Error(ErrorKind::UndefinedDatabase,
                std::format(R"(external schema "{}" is in the catalog "{}", which is not configured)", found->schema,
                            external->target.database),
                "Give --config a file whose [catalogs] section names it.");
  }
  return spelled(external->target);
}

std::optional<Table> Catalogs::load_table(const TableName& name) { return in(name.database).load_table(name); }

Table Catalogs::register_table(const TableName& name, const std::string& metadata_location) {
  return in(name.database).register_table(name, metadata_location);
}

void Catalogs::rename_table(const TableName& from, const TableName& to) {
  if (&in(from.database) != &in(to.database)) {
    throw Error(ErrorKind::Unsupported, std::format("cannot move table \"{}\" to another catalog", from.to_string()),
                "Copy it with CREATE TABLE AS, or adopt its files with REGISTER TABLE.");
  }
  in(from.database).rename_table(from, to);
}

std::vector<Table> Catalogs::commit(std::span<const TableCommit> commits) {
  if (commits.empty()) return {};
  Catalog& catalog = in(commits.front().name.database);
  for (const TableCommit& commit : commits) {
    if (&in(commit.name.database) == &catalog) continue;
    throw Error(ErrorKind::Unsupported,
                std::format(R"(tables "{}" and "{}" are in different catalogs, and cannot commit together)",
                            commits.front().name.to_string(), commit.name.to_string()));
  }
  return catalog.commit(commits);
}

void Catalogs::drop_table(const TableName& name) { in(name.database).drop_table(name); }

TableCommit Catalogs::stage(TableCommit creation) {
  Catalog& catalog = in(creation.name.database);
  return catalog.stage(std::move(creation));
}

}  // namespace frazil::catalog
