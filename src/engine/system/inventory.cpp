#include "engine/system/inventory.h"

#include <set>

#include "base/text.h"
#include "engine/connection.h"
#include "engine/errors.h"
#include "engine/types.h"
#include "iceberg/murmur3.h"

namespace frazil::engine {
namespace {

constexpr ObjectId kPgCatalogId = 11;
constexpr const char* kTempSchema = "pg_temp_1";
// PostgreSQL keeps the ids below this for itself, and some clients read one as a signed 32-bit number.
constexpr ObjectId kFirstUserId = 16'384;
constexpr ObjectId kUserIds = (ObjectId{1} << 31) - kFirstUserId;

// A client takes an id from one statement to the next, so it comes from the name and not from a place in a list.
template <typename Object>
ObjectId add_object(std::map<ObjectId, Object>& objects, const std::string& name, Object object) {
  ObjectId offset = static_cast<std::uint32_t>(iceberg::murmur3(name)) % kUserIds;
  while (objects.contains(kFirstUserId + offset)) offset = (offset + 1) % kUserIds;
  return objects.emplace(kFirstUserId + offset, std::move(object)).first->first;
}

template <typename Read>
std::invoke_result_t<Read> or_nothing(const Read& read) {
  try {
    return read();
  } catch (const Error&) {
    return {};
  }
}

void for_each_temp_table(ClientContext& context, const std::function<void(duckdb::TableCatalogEntry&)>& visit) {
  duckdb::Catalog::GetSchema(context, TEMP_CATALOG, DEFAULT_SCHEMA)
      .Scan(context, duckdb::CatalogType::TABLE_ENTRY, [&](duckdb::CatalogEntry& entry) {
        if (entry.type == duckdb::CatalogType::TABLE_ENTRY) visit(entry.Cast<duckdb::TableCatalogEntry>());
      });
}

void mark_visible(Inventory::Names& names, std::vector<std::string> path) {
  path.insert(path.begin(), kTempSchema);
  std::set<std::string> taken;
  for (const std::string& schema : path) {
    for (auto& [id, relation] : names.relations) {
      if (!equals_ignoring_case(relation.listed.schema, schema)) continue;
      relation.is_visible |= taken.insert(to_lower(relation.listed.stored.table)).second;
    }
  }
}

}  // namespace

Inventory& Inventory::of(ClientContext& context) {
  return *context.registered_state->GetOrCreate<Inventory>("frazil_inventory", context);
}

const Directory& Inventory::directory() const {
  if (directory_ == nullptr) throw Error(ErrorKind::Unsupported, "views can be read only in a session");
  return *directory_;
}

const Inventory::Names& Inventory::names() {
  const std::scoped_lock lock(mutex_);
  if (names_) return *names_;
  Names names{.schemas = {{kPgCatalogId, {"pg_catalog"}}, {kPgCatalogId + 1, {"information_schema"}}}};
  list_lake(names);
  list_temp(names);
  mark_visible(names, directory().search_path());
  return names_.emplace(std::move(names));
}

const Inventory::Relation* Inventory::find(ObjectId id) {
  const auto& relations = names().relations;
  const auto found = relations.find(id);
  return found == relations.end() ? nullptr : &found->second;
}

const RelationFacts& Inventory::facts(ObjectId id) {
  const Relation* relation = find(id);
  std::unique_lock lock(mutex_);
  if (const auto known = facts_.find(id); known != facts_.end()) return known->second;
  lock.unlock();
  if (context_.interrupted) throw duckdb::InterruptException();
  RelationFacts facts;
  if (relation != nullptr) facts = or_nothing([&] { return directory().describe(relation->listed); });
  lock.lock();
  return facts_.emplace(id, std::move(facts)).first->second;
}

void Inventory::forget() {
  const std::scoped_lock lock(mutex_);
  names_.reset();
  facts_.clear();
}

void Inventory::list_lake(Names& names) const {
  for (const ListedSchema& schema : directory().schemas()) {
    const ObjectId schema_id = add_object(names.schemas, schema.name, schema);
    for (const ListedRelation& relation : or_nothing([&] { return directory().relations(schema); })) {
      add_object(names.relations, schema.name + "." + relation.stored.table, {relation, schema_id});
    }
  }
}

void Inventory::list_temp(Names& names) {
  std::optional<ObjectId> schema_id;
  for_each_temp_table(context_, [&](const duckdb::TableCatalogEntry& table) {
    if (!schema_id) schema_id = add_object(names.schemas, kTempSchema, {kTempSchema});
    const Relation relation{{kTempSchema, {kTempSchema, table.name}}, *schema_id, true};
    RelationFacts& facts = facts_[add_object(names.relations, relation.listed.stored.to_string(), relation)];
    for (const duckdb::ColumnDefinition& column : table.GetColumns().Logical()) {
      facts.columns.push_back(directory().describe(to_nearest_field(column.Name(), column.Type())));
    }
  });
}

void attach_directory(Connection& connection, const Directory& directory) {
  Inventory::of(connection.context()).attach(directory);
}

std::vector<std::string> list_temp_tables(Connection& connection) {
  ClientContext& context = connection.context();
  std::vector<std::string> names;
  calling_duckdb([&] {
    context.RunFunctionInTransaction(
        [&] { for_each_temp_table(context, [&](const auto& table) { names.push_back(table.name); }); });
  });
  return names;
}

}  // namespace frazil::engine
