#pragma once

#include "engine/dialect/parsed_tree.h"

namespace frazil::engine::dialect {

// What the tree does not tell about how a statement was written.
struct Spelling {
  std::string_view text;         // that the tree's locations point into
  bool counts_from_one = false;  // its subscripts are PostgreSQL's
};

// Rewrites one node, whose children have been rewritten. For `is_filter`, see TreeWalk.
void rewrite_expression(ParsedPtr& expression, const Spelling& spelling, bool is_filter);

}  // namespace frazil::engine::dialect
