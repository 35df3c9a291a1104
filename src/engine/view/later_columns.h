#pragma once

#include <string>
#include <vector>

#include "engine/duck.h"

// A view sees the columns that its tables had when it was made. One that is added later could change what `*` or a
// NATURAL JOIN gives, or take the name of an alias or of another table's column.
namespace frazil::engine {

using SourceColumns = std::vector<std::vector<std::string>>;

// Those of each name in a FROM clause, or none where it is no table.
SourceColumns source_columns_of(ClientContext& context, duckdb::SelectStatement& query);

void hide_later_columns(ClientContext& context, duckdb::SelectStatement& query, const SourceColumns& known);

}  // namespace frazil::engine
