#include "catalog/remote_catalog.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "catalog/call_retries.h"
#include "catalog/commit_evidence.h"
#include "catalog/table_folder.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

constexpr int kMaxSchemaDepth = 32;

// The one of `names` that is `wanted` or, failing that, differs from it in letter case alone.
std::optional<std::string> spelling_among(std::vector<std::string> names, const std::string& wanted) {
  if (std::ranges::contains(names, wanted)) return wanted;
  std::erase_if(names, [&](const std::string& name) { return !equals_ignoring_case(name, wanted); });
  if (names.size() > 1) {
    throw Error(ErrorKind::InvalidArgument, std::format(R"(the name "{}" is ambiguous: it matches both "{}" and "{}")",
                                                        wanted, names[0], names[1]));
  }
  return names.empty() ? std::nullopt : std::optional(names.front());
}

// Some catalogs answer a name that they would never hold with an error, so one such as `t$files` is sought in a list.
bool is_plain_name(std::string_view name) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz0123456789_-.";
  return !name.empty() && std::ranges::all_of(name, [&](char c) { return kPlain.contains(c); });
}

Error as_unknown(const Error& cause) {
  return {ErrorKind::CommitUnknown, cause.message(), "The change may have been made. Check before you run it again."};
}

}  // namespace

void RemoteCatalog::change(const std::function<void()>& send, const std::function<bool()>& is_done) {
  bool may_have_landed = false;
  for (CallRetries retries(clock_);;) {
    try {
      return send();
    } catch (const Error& error) {
      const bool is_unknown = error.kind() == ErrorKind::CommitUnknown;
      may_have_landed |= is_unknown;
      try {
        if (is_done()) return;
      } catch (const Error&) {
        throw as_unknown(error);
      }
      if (!may_have_landed) throw;
      if (!is_unknown || !retries.wait()) throw as_unknown(error);
    }
  }
}

std::vector<std::string> RemoteCatalog::list_schemas() {
  std::vector<std::string> level = top_schemas();
  std::set<std::string> schemas(level.begin(), level.end());
  for (int depth = 0; !level.empty(); ++depth) {
    if (depth == kMaxSchemaDepth) {
      throw Error(ErrorKind::LimitExceeded,
                  std::format("the catalog \"{}\" nests its namespaces {} deep or more", database_, depth));
    }
    std::vector<std::vector<std::string>> nested(level.size());
    parallel_for(level.size(), [&](std::size_t index) { nested[index] = fetch_nested_schemas(level[index]); });
    level.clear();
    // A catalog that knows no nesting may answer with its top level again.
    for (const std::string& schema : nested | std::views::join) {
      if (schemas.insert(schema).second) level.push_back(schema);
    }
  }
  return {schemas.begin(), schemas.end()};
}

std::optional<std::string> RemoteCatalog::find_schema(const std::string& schema) {
  if (schema.empty()) return std::nullopt;
  if (is_implied(schema) || (is_plain_name(schema) && fetch_schema(schema))) return schema;
  // A catalog may show a nested namespace, and yet refuse to list those around it.
  if (!is_plain_name(schema) && schema.contains('.') && fetch_schema(schema)) return schema;
  return spelling_among(schema.contains('.') ? list_schemas() : top_schemas(), schema);
}

void RemoteCatalog::create_schema(const std::string& schema) {
  if (const auto taken = find_schema(schema)) {
    throw Error(ErrorKind::DuplicateSchema,
                std::format("schema \"{}\" already exists", SchemaName{*taken, database_}.to_string()));
  }
  change([&] { send_create_schema(schema); }, [&] { return fetch_schema(schema).has_value(); });
}

void RemoteCatalog::drop_schema(const std::string& schema) {
  const std::string found = existing_schema(schema);
  if (is_implied(found)) {
    throw Error(ErrorKind::PermissionDenied, std::format("cannot drop schema \"{}\": it always exists", found));
  }
  change([&] { send_drop_schema(found); }, [&] { return !fetch_schema(found); });
}

iceberg::Properties RemoteCatalog::schema_properties(const std::string& schema) {
  if (auto properties = fetch_schema(schema)) return *std::move(properties);
  return fetch_schema(existing_schema(schema)).value_or(iceberg::Properties{});
}

void RemoteCatalog::update_schema_properties(const std::string& schema, const iceberg::Properties& updates,
                                             std::span<const std::string> removals) {
  const std::string found = usable_schema(schema);
  change([&] { send_schema_properties(found, updates, removals); }, [] { return false; });
}

std::vector<TableName> RemoteCatalog::list_tables(const std::string& schema) {
  std::vector<TableName> names = fetch_tables(existing_schema(schema)).value_or(std::vector<TableName>{});
  std::ranges::sort(names);
  return names;
}

std::optional<Table> RemoteCatalog::load_table(const TableName& name) {
  if (name.schema.empty() || name.table.empty()) return std::nullopt;
  const TableName exact = name_of(name.schema, name.table);
  if (auto table = is_plain_name(name.schema + name.table) ? fetch_table(exact) : std::nullopt) return table;
  const std::optional<TableName> other = respelled(exact);
  return other ? fetch_table(*other) : std::nullopt;
}

Table RemoteCatalog::register_table(const TableName& name, const std::string& metadata_location) {
  const TableName free = free_name(name);
  change([&] { send_register(free, metadata_location); },
         [&] { return fetch_table(free).value_or(Table{}).metadata_location == metadata_location; });
  if (auto table = fetch_table(free)) return *std::move(table);
  throw as_unknown({ErrorKind::Io, std::format("table \"{}\" was registered, but is gone", free.to_string())});
}

void RemoteCatalog::rename_table(const TableName& from, const TableName& to) {
  const TableName old_name = existing_table(from);
  const TableName new_name = free_name(to);
  change([&] { send_rename(old_name, new_name); }, [&] { return has_table(new_name) && !has_table(old_name); });
}

void RemoteCatalog::drop_table(const TableName& name) {
  const TableName found = existing_table(name);
  change([&] { send_drop(found); }, [&] { return !has_table(found); });
}

TableCommit RemoteCatalog::stage(TableCommit creation) {
  creation.name = name_of(usable_schema(creation.name.schema), creation.name.table);
  return send_stage(std::move(creation));
}

std::vector<Table> RemoteCatalog::commit(std::span<const TableCommit> commits) {
  if (commits.empty()) return {};
  if (commits.size() > 1 && !commits_tables_together()) {
    throw Error(ErrorKind::Unsupported,
                std::format("the catalog \"{}\" cannot commit to several tables at once", database_));
  }
  // The tables commit together, so proof about one is proof about all.
  const auto changed = std::ranges::find_if(commits, [](const TableCommit& commit) { return !commit.updates.empty(); });
  const TableCommit& witness = changed != commits.end() ? *changed : commits.front();
  std::vector<Table> tables;
  std::optional<Table> current;
  try {
    change([&] { tables = send_commit(commits); },
           [&] { return (current = fetch_table(witness.name)) && has_landed(witness, *current); });
  } catch (const Error& error) {
    // Some catalogs call a lost race a bad request, and none checks the format version.
    if (error.kind() == ErrorKind::InvalidArgument && current) check_still_current(witness, *current);
    throw;
  }
  try {
    while (tables.size() < commits.size()) {
      tables.push_back(fetch_table(commits[tables.size()].name).value_or(current.value_or(Table{})));
    }
  } catch (const Error& error) {
    throw as_unknown(error);  // any other kind would say that it has not landed
  }
  return tables;
}

void RemoteCatalog::move_pointer(const TableName& name, const std::string& from, const std::string& to) {
  change([&] { send_pointer(name, from, to); }, [&] { return find_pointer(name) == to; });
}

void RemoteCatalog::place(TableCommit& creation, const std::string& warehouse, const std::string& hint) {
  auto* chosen = first_of<iceberg::SetLocation>(creation.updates);
  const auto* assigned = first_of<iceberg::AssignUuid>(creation.updates);
  if (chosen == nullptr || assigned == nullptr || !chosen->location.empty()) return;
  const TableName& name = creation.name;
  std::string folder = schema_properties(name.schema)["location"];
  if (folder.empty() && !warehouse.empty()) folder = storage::absolute_uri(warehouse) + "/" + folder_name(name.schema);
  if (folder.empty()) {
    throw Error(ErrorKind::InvalidDefinition,
                std::format("table \"{}\" needs a LOCATION, since its Glue database has none", name.to_string()), hint);
  }
  chosen->location = storage::absolute_uri(folder) + "/" + folder_name(name.table) + uuid_suffix(assigned->uuid);
}

std::vector<std::string> RemoteCatalog::top_schemas() {
  std::vector<std::string> schemas = fetch_schemas();
  if (is_implied(kDefaultSchema) && !std::ranges::contains(schemas, kDefaultSchema))
    schemas.emplace_back(kDefaultSchema);
  return schemas;
}

std::string RemoteCatalog::existing_schema(const std::string& schema) {
  if (auto found = find_schema(schema)) return *found;
  throw Error(ErrorKind::UndefinedSchema,
              std::format("schema \"{}\" does not exist", SchemaName{schema, database_}.to_string()));
}

std::string RemoteCatalog::usable_schema(const std::string& schema) {
  const auto exists = [&] { return fetch_schema(schema).has_value(); };
  if (is_implied(schema) && !exists()) change([&] { send_create_schema(schema); }, exists);
  return existing_schema(schema);
}

std::optional<TableName> RemoteCatalog::respelled(const TableName& name) {
  const std::optional<std::string> schema = find_schema(name.schema);
  if (!schema) return std::nullopt;
  std::vector<std::string> tables;
  for (const TableName& table : fetch_tables(*schema).value_or(std::vector<TableName>{})) tables.push_back(table.table);
  return spelling_among(std::move(tables), name.table).transform([&](const std::string& table) {
    return name_of(*schema, table);
  });
}

TableName RemoteCatalog::existing_table(const TableName& name) {
  if (auto found = respelled(name)) return *found;
  throw Error(ErrorKind::UndefinedTable, std::format("table \"{}\" does not exist", name.to_string()));
}

TableName RemoteCatalog::free_name(const TableName& name) {
  if (const auto taken = respelled(name)) {
    throw Error(ErrorKind::DuplicateTable, std::format("table \"{}\" already exists", taken->to_string()));
  }
  return name_of(usable_schema(name.schema), name.table);
}

}  // namespace frazil::catalog
