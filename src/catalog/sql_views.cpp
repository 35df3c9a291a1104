#include "catalog/sql_views.h"

#include <format>
#include <utility>

#include "base/error.h"
#include "catalog/metadata_files.h"
#include "iceberg/view_json.h"

namespace frazil::catalog {
namespace {

TableName existing_view(SqlConnection& sql, const TableName& name) {
  const auto entry = select_entry(sql, name);
  if (entry && !entry->is_table) return entry->name;
  throw Error(ErrorKind::UndefinedTable, std::format("view \"{}\" does not exist", name.to_string()));
}

}  // namespace

std::vector<TableName> SqlViews::list_views(const std::string& schema) {
  std::vector<Entry> entries;
  database_.read([&](SqlConnection& sql) { entries = select_entries(sql, existing_schema(sql, schema)); });
  std::vector<TableName> names;
  for (Entry& entry : entries) {
    if (!entry.is_table) names.push_back(std::move(entry.name));
  }
  return names;
}

std::optional<View> SqlViews::load_view(const TableName& name) {
  std::optional<Entry> entry;
  database_.read([&](SqlConnection& sql) { entry = select_entry(sql, name); });
  if (!entry || entry->is_table) return std::nullopt;
  try {
    iceberg::ViewMetadata metadata = iceberg::parse_view_metadata(store_.get(entry->metadata_location));
    return View{entry->name, entry->metadata_location,
                std::make_shared<const iceberg::ViewMetadata>(std::move(metadata))};
  } catch (const Error& error) {
    throw error.in(std::format(R"(view "{}": metadata file "{}")", entry->name.to_string(), entry->metadata_location));
  }
}

View SqlViews::create_view(const TableName& name, iceberg::ViewMetadata metadata) {
  database_.read([&](SqlConnection& sql) { free_name(sql, name); });
  return publish(std::move(metadata), [&](SqlConnection& sql, const std::string& location) {
    TableName created = free_name(sql, name);
    insert_view(sql, created, location);
    return created;
  });
}

View SqlViews::replace_view(const View& base, iceberg::ViewMetadata metadata) {
  return publish(std::move(metadata), [&](SqlConnection& sql, const std::string& location) {
    const auto entry = select_entry(sql, base.name);
    if (!entry || entry->metadata_location != base.metadata_location) {
      throw Error(ErrorKind::LostRace, std::format("another writer changed view \"{}\"", base.name.to_string()));
    }
    update_metadata_location(sql, entry->name, location);
    return entry->name;
  });
}

void SqlViews::rename_view(const TableName& from, const TableName& to) {
  database_.write([&](SqlConnection& sql) {
    const TableName old_name = existing_view(sql, from);
    update_table_name(sql, old_name, free_name(sql, to));
  });
}

void SqlViews::drop_view(const TableName& name) {
  database_.write([&](SqlConnection& sql) { delete_table(sql, existing_view(sql, name)); });
}

View SqlViews::publish(iceberg::ViewMetadata metadata,
                       const std::function<TableName(SqlConnection&, const std::string&)>& point) {
  database_.check_writable();
  View view{.metadata_location =
                new_metadata_file(metadata.location, metadata.properties, metadata.current_version_id)};
  store_.put(view.metadata_location, iceberg::json_text_of(metadata));
  view.metadata = std::make_shared<const iceberg::ViewMetadata>(std::move(metadata));
  try {
    database_.write([&](SqlConnection& sql) { view.name = point(sql, view.metadata_location); });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::CommitUnknown) store_.remove(view.metadata_location);
    throw;
  }
  return view;
}

}  // namespace frazil::catalog
