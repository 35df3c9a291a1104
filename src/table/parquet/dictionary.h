#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "table/parquet/row_block.h"

namespace frazil::table {

struct Dictionary {
  LeafValues distinct;
  std::vector<std::uint32_t> indices;  // into those, for each value that is not null
};

// Nothing unless the values repeat often enough for one to pay, and the distinct ones fit `max_bytes`. Floats are told
// apart by their bits.
std::optional<Dictionary> make_dictionary(const Leaf& leaf, LeafParts parts, std::size_t max_bytes);

}  // namespace frazil::table
