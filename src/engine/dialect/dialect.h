#pragma once

#include <string>

#include "engine/duck.h"

// Makes DuckDB answer as Redshift does, in two steps. The parsed tree is rewritten where the words alone tell what is
// meant. Where it depends on types, the tree calls one of the functions in rules.h, which decides while it is bound.
namespace frazil::engine {

void register_dialect(duckdb::ExtensionLoader& loader);

// `statement` has just been parsed from `text`, which is as the sql layer respells it.
void rewrite_as_redshift(ClientContext& context, duckdb::SQLStatement& statement, const std::string& text);

// `plan` has just been bound.
void adapt_plan_to_redshift(ClientContext& context, LogicalOperator& plan);

}  // namespace frazil::engine
