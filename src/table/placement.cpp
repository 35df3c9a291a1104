#include "table/placement.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "catalog/metadata_pointers.h"
#include "catalog/table_folder.h"
#include "iceberg/properties.h"
#include "storage/location.h"

namespace frazil::table {
namespace {

std::optional<std::string> any_file_in(Lake& lake, const std::string& folder) {
  std::optional<std::string> found;
  lake.store().list(folder, [&](const storage::ObjectInfo& file) {
    found = file.location;
    return false;
  });
  return found;
}

std::vector<std::string> likely_folders(Lake& lake, const catalog::TableName& name) try {
  catalog::MetadataPointers* pointers = catalog::pointers_of(lake.catalog().in(name.database));
  const std::string file = pointers == nullptr ? "" : pointers->find_pointer(name).value_or("");
  if (!file.contains('/')) return {};
  std::string folder = file.substr(0, file.rfind('/'));
  if (folder.ends_with("/metadata")) folder.resize(folder.rfind('/'));
  return {storage::absolute_uri(folder)};
} catch (const Error& error) {
  if (error.kind() != ErrorKind::Unsupported) throw;
  return {};  // a REST catalog names the file only with the table that it refuses to load
}

bool overlaps(Lake& lake, const catalog::TableName& name, const std::string& folder) {
  return std::ranges::any_of(folders_of(lake, name), [&](const std::string& own) {
    return storage::contains(own, folder) || storage::contains(folder, own);
  });
}

[[noreturn]] void refuse_location(const std::string& location, const std::string& why) {
  throw Error(ErrorKind::InvalidDefinition, "location " + quote_literal(location) + " " + why,
              "Give the table an empty folder of its own.");
}

}  // namespace

std::string default_location(Lake& lake, const catalog::TableName& name, const std::string& table_uuid) {
  const std::string schema_folder = lake.location() + "/" + catalog::folder_name(name.schema);
  // A LOCATION may have taken the schema's folder for a table, before the schema had a use for it.
  const bool is_taken = any_file_in(lake, schema_folder + "/metadata").has_value();
  return schema_folder + (is_taken ? "." : "/") + catalog::folder_name(name.table) + catalog::uuid_suffix(table_uuid);
}

bool has_default_location(const iceberg::TableMetadata& table) {
  return table.location.ends_with(catalog::uuid_suffix(table.table_uuid));
}

std::string checked_apart(Lake& lake, const std::string& location, const catalog::TableName& self) {
  std::string uri = storage::absolute_uri(location);
  // The warehouse's own path is not this table's choice.
  if (uri.find_first_of("#?", uri.starts_with(lake.location()) ? lake.location().size() : 0) != std::string::npos) {
    throw Error(ErrorKind::InvalidDefinition,
                "location " + quote_literal(uri) + " holds # or ?, which other engines take for the end of a path");
  }
  // The catalog's journal files start with its name.
  if (storage::contains(uri, lake.location()) || uri.starts_with(lake.location() + "/catalog.db")) {
    refuse_location(uri, "holds the warehouse's catalog");
  }
  if (const auto other = table_overlapping(lake, uri, self)) {
    refuse_location(uri, "lies in or around that of table " + quote_name(other->to_string()));
  }
  return uri;
}

std::string checked_location(Lake& lake, const std::string& location, const catalog::TableName& self) {
  std::string uri = checked_apart(lake, location, self);
  if (const auto file = any_file_in(lake, uri)) refuse_location(uri, "is not empty: it holds " + quote_literal(*file));
  return uri;
}

std::string checked_staged_location(Lake& lake, const catalog::TableName& name, const std::string& location) {
  std::string uri = checked_apart(lake, location, name);
  std::optional<std::string> stranger;
  lake.store().list(uri, [&](const storage::ObjectInfo& file) {
    const bool is_staged =
        storage::contains(uri + "/data", file.location) ||
        (storage::contains(uri + "/metadata", file.location) && !file.location.contains(".metadata.json"));
    if (!is_staged) stranger = file.location;
    return is_staged;
  });
  if (stranger) refuse_location(uri, "is not empty: it holds " + quote_literal(*stranger));
  return uri;
}

void check_write_paths(Lake& lake, const catalog::TableName& name, iceberg::Properties& properties) {
  for (const char* key : iceberg::kWritePathProperties) {
    const auto path = properties.find(key);
    if (path == properties.end()) continue;
    try {
      path->second = checked_apart(lake, path->second, name);
      any_file_in(lake, path->second);  // fails if the store cannot reach the folder
    } catch (const Error& error) {
      throw error.in("table property " + quote_literal(key));
    }
  }
}

std::vector<std::string> folders_of(Lake& lake, const catalog::TableName& name) {
  try {
    const auto table = lake.catalog().load_table(name);
    if (!table) return {};
    std::vector<std::string> folders{storage::absolute_uri(table->metadata->location)};
    for (const char* key : iceberg::kWritePathProperties) {
      if (const auto path = table->metadata->property(key)) folders.push_back(storage::absolute_uri(*path));
    }
    return folders;
  } catch (const Error& error) {
    using enum ErrorKind;
    if (error.kind() == FileNotFound || error.kind() == Corrupt || error.kind() == Unsupported)
      return likely_folders(lake, name);
    throw;
  }
}

std::optional<catalog::TableName> table_overlapping(Lake& lake, const std::string& folder,
                                                    const catalog::TableName& self) {
  for (const std::string& database : std::set<std::string>{catalog::kMainDatabase, self.database}) {
    catalog::Catalog& searched = lake.catalog().in(database);
    for (const std::string& schema : searched.list_schemas()) {
      for (const catalog::TableName& name : searched.list_tables(schema)) {
        if (name != self && overlaps(lake, name, folder)) return name;
      }
    }
  }
  return std::nullopt;
}

}  // namespace frazil::table
