#pragma once

#include "engine/duck.h"
#include "table/view_definition.h"

namespace frazil::engine {

using SelectPtr = duckdb::unique_ptr<duckdb::SelectStatement>;

// Parses `sql`, the view's query in the executor's dialect, and ties its names to the view's own search path.
// DuckDB would let the reader's temp tables and search path decide what the view means.
SelectPtr parse_view_query(ClientContext& context, const table::ViewDefinition& view, const std::string& sql);

// Throws InvalidDefinition if `query`, which the view is about to get, reads that view, directly or through others.
void refuse_cycle(ClientContext& context, const table::ViewDefinition& view, duckdb::SelectStatement& query);

// Makes errors in the query point nowhere: its text is not the reader's.
void forget_positions(duckdb::SelectStatement& query);

}  // namespace frazil::engine
