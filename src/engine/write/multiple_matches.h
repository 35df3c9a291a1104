#pragma once

#include <duckdb/planner/operator/logical_merge_into.hpp>

#include "base/error.h"
#include "engine/duck.h"

namespace frazil::engine {

// DuckDB runs a MERGE into a temp table itself, and would let any one of several source rows change a target row.
void refuse_second_match(duckdb::LogicalMergeInto& merge);

// What a MERGE into any table then fails with.
Error multiple_matches(const std::string& table);

}  // namespace frazil::engine
