#pragma once

#include <string>
#include <vector>

#include "engine/connection.h"
#include "table/view_definition.h"

namespace frazil::engine {

struct ViewPlan {
  std::vector<iceberg::Field> columns;
  std::vector<std::string> query_columns;  // their names, with those that repeat told apart
  std::vector<std::vector<std::string>> source_columns;
};

// Binds `sql`, the view's query in the executor's dialect, as a reader of the view would. Call it inside a transaction.
ViewPlan plan_view(Connection& connection, const table::ViewDefinition& view, const std::string& sql);

}  // namespace frazil::engine
