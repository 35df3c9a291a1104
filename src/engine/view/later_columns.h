#pragma once

#include <string>
#include <vector>

#include "engine/duck.h"

// A view's `*` stands for the columns that its tables had when it was made. One that is added later could change what
// DISTINCT or a UNION gives, or take another column's name.
namespace frazil::engine {

using SourceColumns = std::vector<std::vector<std::string>>;

// Those of each name in a FROM clause, or none where it is no table. Empty if the query has no `*`.
SourceColumns source_columns_of(ClientContext& context, duckdb::SelectStatement& query);

void hide_later_columns(ClientContext& context, duckdb::SelectStatement& query, const SourceColumns& known);

}  // namespace frazil::engine
