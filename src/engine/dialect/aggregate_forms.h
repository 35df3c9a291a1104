#pragma once

#include "engine/dialect/parsed_tree.h"

namespace frazil::engine::dialect {

// For a call that may be of an aggregate, and for a window. They return the node's replacement, or null if it stays.
ParsedPtr rewrite_aggregate(ParsedPtr& expression);
ParsedPtr rewrite_window(ParsedPtr& expression);

}  // namespace frazil::engine::dialect
