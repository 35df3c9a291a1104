#pragma once

#include <cstdint>

namespace frazil::table {

struct PinnedTable;

enum class Outcome : std::uint8_t { Landed, Lost, Unknown };

// An append that waits for its turn, and that the writer whose turn it is may commit after its own, in the same swap
// of the catalog. It is still a snapshot of its own. Its thread touches nothing of it meanwhile.
struct Rider {
  PinnedTable& table;
  Outcome outcome = Outcome::Lost;  // until an attempt that it was part of has landed, or may have
  std::int64_t snapshot_id = 0;     // in that attempt
};

}  // namespace frazil::table
