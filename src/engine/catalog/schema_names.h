#pragma once

#include <duckdb/parser/qualified_name.hpp>

#include "engine/duck.h"

namespace frazil::engine {

// DuckDB has databases named dev, temp and system, and refuses `temp.t` as ambiguous if a schema has such a name too.
// This puts our database in front of those names, so that they mean the schema.
void qualify_ambiguous_schemas(ClientContext& context, duckdb::SQLStatement& statement);

// DuckDB would take the target of UPDATE, DELETE or MERGE for a WITH query of the same name. This gives it its schema.
void qualify_hidden_target(ClientContext& context, duckdb::SQLStatement& statement);

// A name of up to three parts, given as a text. DuckDB's own reader loses the doubled quote of `"a""b"`.
duckdb::QualifiedName name_from_text(std::string_view text);

}  // namespace frazil::engine
