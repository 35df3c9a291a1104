#pragma once

#include "engine/dialect/parsed_tree.h"

// The forms that test one operand several times, as CASE expressions that stay small however they nest.
namespace frazil::engine::dialect {

ParsedPtr decode_as_case(ParsedList arguments);
ParsedPtr nullif_as_case(ParsedList arguments);
ParsedPtr nvl2_as_case(ParsedList arguments);

// These take the node, and return what stands in its place.
ParsedPtr rewrite_case(ParsedPtr& expression);
ParsedPtr rewrite_between(ParsedPtr& expression);

}  // namespace frazil::engine::dialect
