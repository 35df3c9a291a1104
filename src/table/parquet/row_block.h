#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "table/parquet/layout.h"

namespace frazil::table {

// One leaf's part of some rows, in the form that Parquet encodes: levels, and the values that are not null.
struct LeafValues {
  std::size_t level_count = 0;
  std::vector<std::int16_t> definitions;  // may stop short: the rest are values that are not null
  std::vector<std::int16_t> repetitions;  // empty outside lists and maps
  std::vector<char> bytes;                // the values, in their physical type
  std::vector<std::uint32_t> ends;        // of each value in `bytes`, if the width varies

  std::size_t value_count(const Leaf& leaf) const { return leaf.width == 0 ? ends.size() : bytes.size() / leaf.width; }

  std::string_view value(const Leaf& leaf, std::size_t index) const {
    if (leaf.width != 0) return {bytes.data() + (index * leaf.width), leaf.width};
    const std::size_t begin = index == 0 ? 0 : ends[index - 1];
    return {bytes.data() + begin, ends[index] - begin};
  }

  void add_value(const Leaf& leaf, std::string_view value) {
    bytes.insert(bytes.end(), value.begin(), value.end());
    if (leaf.width == 0) ends.push_back(static_cast<std::uint32_t>(bytes.size()));
  }

  // In Parquet's plain encoding, where a length goes before each value whose width varies.
  std::size_t plain_size() const { return bytes.size() + (ends.size() * sizeof(std::uint32_t)); }

  template <typename T>
  std::span<const T> numbers() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

// One leaf's part of each block of a row group.
using LeafParts = std::span<const LeafValues* const>;

// Up to a few thousand rows that wait to be encoded.
struct RowBlock {
  std::int64_t rows = 0;
  std::vector<LeafValues> leaves;

  // The memory that it holds.
  std::int64_t footprint() const {
    std::size_t total = leaves.capacity() * sizeof(LeafValues);
    for (const LeafValues& leaf : leaves) {
      total += leaf.bytes.capacity() + (leaf.ends.capacity() * sizeof(std::uint32_t)) +
               ((leaf.definitions.capacity() + leaf.repetitions.capacity()) * sizeof(std::int16_t));
    }
    return static_cast<std::int64_t>(total);
  }
};

}  // namespace frazil::table
