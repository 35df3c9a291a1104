#include "table/parquet/leaf_summary.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "iceberg/decimal_bytes.h"

namespace frazil::table {
namespace {

// Maps a double's bits to an integer in the same order, with -0.0 below 0.0. It is its own inverse.
std::int64_t ordered(std::int64_t bits) { return bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits; }

template <typename T>
void bound_integers(const Leaf& leaf, std::span<const T> values, ColumnSummary& summary) {
  T min = values.front();
  T max = min;
  for (const T value : values) {
    min = std::min(min, value);
    max = std::max(max, value);
  }
  const auto to_value = [&](std::int64_t number) -> iceberg::Value {
    if (leaf.type.id == iceberg::TypeId::Boolean) return number != 0;
    if (leaf.type.id == iceberg::TypeId::Decimal) return iceberg::Int128{number};
    return number;
  };
  summary.min = to_value(min);
  summary.max = to_value(max);
}

template <typename T>
void bound_floats(std::span<const T> values, ColumnSummary& summary) {
  std::int64_t min = std::numeric_limits<std::int64_t>::max();
  std::int64_t max = std::numeric_limits<std::int64_t>::min();
  for (const double value : values) {
    if (std::isnan(value)) {
      ++summary.nan_count;
      continue;
    }
    const std::int64_t rank = ordered(std::bit_cast<std::int64_t>(value));
    min = std::min(min, rank);
    max = std::max(max, rank);
  }
  if (min > max) return;
  summary.min = std::bit_cast<double>(ordered(min));
  summary.max = std::bit_cast<double>(ordered(max));
}

// Strings that share a prefix, as paths do, are compared eight bytes at a time. None is worth a library call.
[[gnu::always_inline]] inline bool precedes(std::string_view a, std::string_view b) {
  const std::size_t common = std::min(a.size(), b.size());
  std::size_t at = 0;
  while (at + 8 <= common && std::memcmp(a.data() + at, b.data() + at, 8) == 0) at += 8;
  while (at < common && a[at] == b[at]) ++at;
  return at < common ? static_cast<unsigned char>(a[at]) < static_cast<unsigned char>(b[at]) : a.size() < b.size();
}

void bound_bytes(const Leaf& leaf, const LeafValues& values, ColumnSummary& summary) {
  std::string_view min = values.value(leaf, 0);
  std::string_view max = min;
  for (std::size_t i = 1, count = values.value_count(leaf); i < count; ++i) {
    const std::string_view value = values.value(leaf, i);
    if (precedes(value, min)) {
      min = value;
    } else if (precedes(max, value)) {
      max = value;
    }
  }
  summary.min = std::string(min);
  summary.max = std::string(max);
}

void bound_wide_decimals(const Leaf& leaf, const LeafValues& values, ColumnSummary& summary) {
  iceberg::Int128 min = iceberg::load_decimal(values.value(leaf, 0));
  iceberg::Int128 max = min;
  for (std::size_t i = 1, count = values.value_count(leaf); i < count; ++i) {
    const iceberg::Int128 value = iceberg::load_decimal(values.value(leaf, i));
    min = std::min(min, value);
    max = std::max(max, value);
  }
  summary.min = min;
  summary.max = max;
}

// Also counts the NaNs.
ColumnSummary bound_values(const Leaf& leaf, const LeafValues& values) {
  ColumnSummary summary;
  if (values.value_count(leaf) == 0) return summary;
  switch (leaf.physical) {
    case PhysicalType::Boolean:
      bound_integers(leaf, values.numbers<std::uint8_t>(), summary);
      break;
    case PhysicalType::Int32:
      bound_integers(leaf, values.numbers<std::int32_t>(), summary);
      break;
    case PhysicalType::Int64:
      bound_integers(leaf, values.numbers<std::int64_t>(), summary);
      break;
    case PhysicalType::Float:
      bound_floats(values.numbers<float>(), summary);
      break;
    case PhysicalType::Double:
      bound_floats(values.numbers<double>(), summary);
      break;
    case PhysicalType::Bytes:
    case PhysicalType::FixedBytes:
      (leaf.type.id == iceberg::TypeId::Decimal ? bound_wide_decimals : bound_bytes)(leaf, values, summary);
      break;
  }
  return summary;
}

}  // namespace

ColumnSummary summarize(const Leaf& leaf, LeafParts parts, const LeafValues* distinct) {
  ColumnSummary summary = distinct != nullptr ? bound_values(leaf, *distinct) : ColumnSummary{};
  if (distinct == nullptr || summary.nan_count > 0) {
    summary = {};
    for (const LeafValues* part : parts) summary.merge(bound_values(leaf, *part));
  }
  for (const LeafValues* part : parts) {
    summary.value_count += static_cast<std::int64_t>(part->level_count);
    summary.null_count += static_cast<std::int64_t>(part->level_count - part->value_count(leaf));
  }
  return summary;
}

}  // namespace frazil::table
