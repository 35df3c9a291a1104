#include "server/rest/lookups.h"

#include <algorithm>
#include <format>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "catalog/external_schema.h"
#include "server/rest/identifiers.h"

namespace frazil::server::rest {
namespace {

using catalog::Catalog;
using catalog::TableName;

const char* noun(Relation relation) { return relation == Relation::Table ? "Table" : "View"; }

Error no_such(Relation relation, const TableName& name) {
  return {ErrorKind::UndefinedTable, std::format("{} does not exist: {}", noun(relation), name.to_string())};
}

std::vector<TableName> names_in(Catalog& catalog, const std::string& schema, Relation relation) {
  if (relation == Relation::Table) return catalog.list_tables(schema);
  return catalog.views() == nullptr ? std::vector<TableName>{} : catalog.views()->list_views(schema);
}

bool has_schema(Catalog& catalog, const std::string& schema) { return catalog.find_schema(schema) == schema; }

void check_listed(Catalog& catalog, const TableName& name, Relation relation) {
  if (!has_schema(catalog, name.schema) || !std::ranges::contains(names_in(catalog, name.schema, relation), name))
    throw no_such(relation, name);
}

struct Holder {
  Relation relation;
  TableName name;
};

// What has the name in any letter case, since SQL could not tell two such apart.
std::optional<Holder> holder_of(Catalog& catalog, const TableName& name) {
  check_schema(catalog, name.schema);
  if (const auto external = find_external_schema(catalog, name.schema)) {
    throw Error(ErrorKind::PermissionDenied, name.schema + " is an external schema, which holds nothing itself",
                "Use the catalog of " + external->target.to_string() + ".");
  }
  for (const Relation relation : {Relation::Table, Relation::View}) {
    for (const TableName& other : names_in(catalog, name.schema, relation)) {
      if (equals_ignoring_case(other.table, name.table)) return Holder{relation, other};
    }
  }
  return std::nullopt;
}

[[noreturn]] void refuse_taken(const std::string& message, const TableName& wanted, const Holder& holder) {
  throw Error(ErrorKind::DuplicateTable, message,
              holder.name == wanted ? "" : "Names in one namespace must differ by more than letter case.");
}

}  // namespace

std::vector<std::string> child_namespaces(Catalog& catalog, const std::string& parent) {
  const std::vector<std::string> above = parent.empty() ? std::vector<std::string>{} : levels_of(parent);
  std::set<std::string> children;
  for (const std::string& schema : catalog.list_schemas()) {
    const std::vector<std::string> levels = levels_of(schema);
    if (levels.size() <= above.size() || !std::equal(above.begin(), above.end(), levels.begin())) continue;
    children.insert((parent.empty() ? "" : parent + '.') + levels[above.size()]);
  }
  return {children.begin(), children.end()};
}

bool check_namespace(Catalog& catalog, const std::string& schema) {
  if (has_schema(catalog, schema)) return true;
  if (child_namespaces(catalog, schema).empty()) check_schema(catalog, schema);
  return false;
}

void check_schema(Catalog& catalog, const std::string& schema) {
  if (!has_schema(catalog, schema)) throw Error(ErrorKind::UndefinedSchema, "Namespace does not exist: " + schema);
}

void check_table(Catalog& catalog, const TableName& name) { check_listed(catalog, name, Relation::Table); }

void check_view(Catalog& catalog, const TableName& name) { check_listed(catalog, name, Relation::View); }

catalog::Table existing_table(Catalog& catalog, const TableName& name) {
  const auto table = catalog.load_table(name);
  if (!table || table->name != name) throw no_such(Relation::Table, name);
  return *table;
}

catalog::View existing_view(Catalog& catalog, const TableName& name) {
  const auto view = catalog.views()->load_view(name);
  if (!view || view->name != name) throw no_such(Relation::View, name);
  return *view;
}

void check_free(Catalog& catalog, const TableName& name, Relation relation) {
  const auto holder = holder_of(catalog, name);
  if (!holder) return;
  refuse_taken(std::format("{} {}already exists: {}", noun(holder->relation),
                           holder->relation == relation ? "" : "with same name ", holder->name.to_string()),
               name, *holder);
}

void check_free_for(Catalog& catalog, const TableName& from, const TableName& to) {
  const auto holder = holder_of(catalog, to);
  if (!holder || (holder->name == from && from != to)) return;
  refuse_taken(std::format("Cannot rename {} to {}. {} already exists", from.to_string(), to.to_string(),
                           noun(holder->relation)),
               to, *holder);
}

}  // namespace frazil::server::rest
