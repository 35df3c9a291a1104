#pragma once

#include <string>
#include <vector>

#include "catalog/view_catalog.h"
#include "table/lake.h"

// Frazil's views, as they are kept in Iceberg's.
namespace frazil::table {

inline constexpr const char* kViewDialect = "redshift";

struct ViewDefinition {
  catalog::TableName name;
  std::string sql;
  // Where the query's names are looked up, whoever reads the view.
  std::string database;
  std::vector<std::string> search_path;

  // As they were when the view was defined.
  std::vector<iceberg::Field> columns;
  // The query's name for each of them, so that the view keeps its columns when a table under `*` changes.
  std::vector<std::string> query_columns;
  // Without those, the view has whichever columns its query has, and so many at the front take their names from above.
  std::size_t named_columns = 0;
  bool is_late_binding = false;
  // If the query has a `*`, the columns of each table that it names, in turn. Later ones are hidden from it.
  std::vector<std::vector<std::string>> source_columns;
};

// Throws Unsupported unless that database keeps views.
catalog::ViewCatalog& views_in(Lake& lake, const std::string& database);

// Throws DuplicateTable if the name is a table's or, without `may_replace`, a view's.
void define_view(Lake& lake, const ViewDefinition& definition, bool may_replace);

// Throws Unsupported, naming the dialects, for a view that has no query in ours.
ViewDefinition definition_of(const catalog::View& view);

}  // namespace frazil::table
