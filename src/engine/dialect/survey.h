#pragma once

#include "engine/dialect/parsed_tree.h"

namespace frazil::engine::dialect {

// The parameter of a lambda that computes an operand once. It is no column.
inline constexpr const char* kOperandName = "redshift operand";

// What a rewrite must know of an expression before it copies it, or moves it into a lambda.
struct Survey {
  std::size_t parts = 0;
  std::size_t betweens = 0;  // among the parts
  bool fits_lambda = true;
  bool has_columns = false;
  bool is_random = false;
};

Survey survey_of(ParsedPtr& expression);

}  // namespace frazil::engine::dialect
