#pragma once

#include "engine/dialect/parsed_tree.h"

namespace frazil::engine::dialect {

// What the tree does not tell about how a statement was written.
struct Spelling {
  std::string_view text;         // that the tree's locations point into
  bool counts_from_one = false;  // its subscripts are PostgreSQL's
};

// Rewrites one node, whose children have been rewritten.
void rewrite_expression(ParsedPtr& expression, const Spelling& spelling, Use use);

}  // namespace frazil::engine::dialect
