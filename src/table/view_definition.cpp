#include "table/view_definition.h"

#include <format>
#include <set>
#include <type_traits>

#include "base/error.h"
#include "base/number_text.h"
#include "base/random.h"
#include "base/text.h"
#include "iceberg/json_reader.h"
#include "iceberg/json_writer.h"
#include "table/history/metadata_names.h"
#include "table/placement.h"

namespace frazil::table {
namespace {

// Keys of a version's summary, for what the spec has no field for. The first three hold JSON lists.
constexpr const char* kSearchPathKey = "frazil.search-path";
constexpr const char* kQueryColumnsKey = "frazil.query-columns";
constexpr const char* kSourceColumnsKey = "frazil.source-columns";
constexpr const char* kLateBindingKey = "frazil.late-binding.named-columns";

constexpr int kMaxDefineAttempts = 20;

template <typename ReadItem>
auto summary_list(const iceberg::Properties& summary, const char* key, ReadItem read_item) {
  std::vector<std::invoke_result_t<ReadItem, const iceberg::Json&>> items;
  if (const auto text = summary.find(key); text != summary.end()) {
    iceberg::read_json(text->second, [&](const iceberg::Json& json) { items = iceberg::list_of(read_item)(json); });
  }
  return items;
}

// In quotes, with commas between them.
std::string foreign_dialects(const iceberg::ViewVersion& version) {
  std::string dialects;
  for (const iceberg::ViewRepresentation& query : version.representations) {
    if (&query == version.find(kViewDialect)) continue;
    dialects += (dialects.empty() ? "" : ", ") + quote_name(query.type == "sql" ? query.dialect : query.type);
  }
  return dialects;
}

iceberg::Schema view_schema(const std::vector<iceberg::Field>& columns) {
  std::set<std::string> names;
  for (const iceberg::Field& column : columns) {
    if (names.insert(to_lower(column.name)).second) continue;
    throw Error(ErrorKind::DuplicateColumn, std::format("column \"{}\" specified more than once", column.name),
                "Give each column of the view a name of its own.");
  }
  iceberg::Schema schema{.fields = columns};
  iceberg::assign_field_ids(schema.fields, 0);
  return schema;
}

iceberg::ViewVersion view_version(const ViewDefinition& definition, std::int64_t now_ms) {
  iceberg::ViewVersion version{.timestamp_ms = now_ms,
                               .summary = {{"engine-name", "frazil"}},
                               .representations = {{.sql = definition.sql, .dialect = kViewDialect}},
                               .default_namespace = {definition.search_path.front()}};
  if (definition.database != definition.name.database) version.default_catalog = definition.database;
  if (definition.search_path.size() > 1)
    version.summary[kSearchPathKey] = iceberg::json_text_of(definition.search_path);
  if (definition.is_late_binding) {
    version.summary[kLateBindingKey] = std::to_string(definition.named_columns);
  } else {
    version.summary[kQueryColumnsKey] = iceberg::json_text_of(definition.query_columns);
    if (!definition.source_columns.empty())
      version.summary[kSourceColumnsKey] = iceberg::json_text_of(definition.source_columns);
  }
  return version;
}

// The other engine could no longer read the view. The property is the one that Iceberg's own library honours.
void check_no_dialect_is_lost(const catalog::View& view) {
  const std::string dialects = foreign_dialects(view.metadata->version());
  const auto allowed = iceberg::find_property(view.metadata->properties, "replace.drop-dialect.allowed");
  if (dialects.empty() || allowed == "true") return;
  throw Error(
      ErrorKind::InvalidDefinition,
      std::format("replacing view \"{}\" would lose its query in the dialect {}", view.name.to_string(), dialects),
      "If no other engine needs that, drop the view first.");
}

}  // namespace

catalog::ViewCatalog& views_in(Lake& lake, const std::string& database) {
  if (catalog::ViewCatalog* views = lake.catalog().in(database).views()) return *views;
  throw Error(ErrorKind::Unsupported, std::format("the catalog of database \"{}\" keeps no views", database));
}

void define_view(Lake& lake, const ViewDefinition& definition, bool may_replace) {
  check_not_metadata_name(definition.name.table);
  catalog::ViewCatalog& views = views_in(lake, definition.name.database);
  const std::int64_t now_ms = lake.clock().now_ms();
  const std::vector<iceberg::ViewUpdate> replacement{iceberg::AddSchema{view_schema(definition.columns)},
                                                     iceberg::AddViewVersion{view_version(definition, now_ms)},
                                                     iceberg::SetCurrentViewVersion{}};
  const std::string uuid = random_uuid();
  std::vector<iceberg::ViewUpdate> creation{iceberg::AssignUuid{uuid},
                                            iceberg::SetLocation{default_location(lake, definition.name, uuid)}};
  creation.insert(creation.end(), replacement.begin(), replacement.end());

  for (int attempt = 1;; ++attempt) {
    try {
      if (const std::optional<catalog::View> base = may_replace ? views.load_view(definition.name) : std::nullopt) {
        check_no_dialect_is_lost(*base);
        iceberg::ViewMetadata next = iceberg::apply_view_updates(base->metadata.get(), replacement, now_ms);
        if (next != *base->metadata) views.replace_view(*base, std::move(next));
      } else {
        views.create_view(definition.name, iceberg::apply_view_updates(nullptr, creation, now_ms));
      }
      return;
    } catch (const Error& error) {
      const bool was_overtaken =
          error.kind() == ErrorKind::LostRace ||
          (error.kind() == ErrorKind::DuplicateTable && may_replace && views.load_view(definition.name));
      if (!was_overtaken || attempt == kMaxDefineAttempts) throw;
    }
  }
}

ViewDefinition definition_of(const catalog::View& view) {
  const iceberg::ViewVersion& version = view.metadata->version();
  const iceberg::ViewRepresentation* query = version.find(kViewDialect);
  if (query == nullptr) {
    throw Error(ErrorKind::Unsupported,
                std::format(R"(view "{}" is written in the dialect {}, and Frazil runs only "{}")",
                            view.name.to_string(), foreign_dialects(version), kViewDialect),
                "The same text can give other answers here. Read it with SHOW VIEW, and make a view of your own.");
  }
  ViewDefinition definition{
      .name = view.name,
      .sql = query->sql,
      .database = version.default_catalog.value_or(view.name.database),
      .search_path = summary_list(version.summary, kSearchPathKey, iceberg::as_string),
      .columns = view.metadata->schema().fields,
      .query_columns = summary_list(version.summary, kQueryColumnsKey, iceberg::as_string),
      .source_columns = summary_list(version.summary, kSourceColumnsKey, iceberg::list_of(iceberg::as_string))};
  if (definition.search_path.empty()) {
    definition.search_path = {version.default_namespace.empty() ? view.name.schema : version.default_namespace.front()};
  }
  if (definition.query_columns.size() != definition.columns.size()) definition.query_columns.clear();
  definition.named_columns = definition.columns.size();
  if (const auto named = version.summary.find(kLateBindingKey); named != version.summary.end()) {
    definition.is_late_binding = true;
    definition.named_columns = std::min(definition.named_columns, parse_number<std::size_t>(named->second).value_or(0));
  }
  return definition;
}

}  // namespace frazil::table
