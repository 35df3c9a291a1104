#pragma once

#include "table/parquet/metrics.h"
#include "table/parquet/row_block.h"

namespace frazil::table {

// This takes the place of the Parquet library's statistics, which count no NaNs, blur the two zeros and give up on
// long strings. As in Parquet, an empty or null list counts as one null of the leaves beneath it.
// `distinct`, if not null, has each of the values once, and is quicker to find the bounds in.
ColumnSummary summarize(const Leaf& leaf, LeafParts parts, const LeafValues* distinct);

}  // namespace frazil::table
