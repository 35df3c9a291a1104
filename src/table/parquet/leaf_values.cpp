#include "table/parquet/leaf_values.h"

#include <algorithm>
#include <format>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/time_units.h"
#include "iceberg/decimal_bytes.h"

namespace frazil::table {
namespace {

using iceberg::Int128;
using iceberg::TypeId;

[[noreturn]] void reject(ErrorKind kind, const Leaf& leaf, std::string_view what) {
  throw Error(kind, std::format("column \"{}\" of type {} cannot hold {}", leaf.path, to_string(leaf.type), what));
}

// Makes room for `count` more values of `width` bytes, and returns where the first goes.
char* extend(LeafValues& out, std::size_t count, std::size_t width) {
  const std::size_t size = out.bytes.size();
  out.bytes.resize(size + (count * width));
  return out.bytes.data() + size;
}

// Returns whether `fits` held for every value. The loop has no exit, which keeps it tight.
template <typename Source, typename Stored = Source, typename Check>
bool copy_numbers(const ArrowColumn column, std::span<const RowIndex> indices, LeafValues& out, Check fits) {
  auto* target = reinterpret_cast<Stored*>(extend(out, indices.size(), sizeof(Stored)));
  bool all_fit = true;
  for (const RowIndex index : indices) {
    const auto value = column.number<Source>(index);
    all_fit &= fits(value);
    *target++ = static_cast<Stored>(value);
  }
  return all_fit;
}

template <typename T>
void copy_numbers(const ArrowColumn& column, std::span<const RowIndex> indices, LeafValues& out) {
  copy_numbers<T>(column, indices, out, [](T) { return true; });
}

// The executor marks infinity with the largest value and its negation.
template <typename T>
void copy_finite(const Leaf& leaf, const ArrowColumn& column, std::span<const RowIndex> indices, LeafValues& out) {
  constexpr T kInfinity = std::numeric_limits<T>::max();
  if (!copy_numbers<T>(column, indices, out, [](T value) { return value > -kInfinity && value < kInfinity; })) {
    reject(ErrorKind::OutOfRange, leaf, "infinity");
  }
}

void copy_times(const Leaf& leaf, const ArrowColumn& column, std::span<const RowIndex> indices, LeafValues& out) {
  const auto within_day = [](std::int64_t micros) { return micros >= 0 && micros < kMicrosPerDay; };
  if (!copy_numbers<std::int64_t>(column, indices, out, within_day)) {
    reject(ErrorKind::OutOfRange, leaf, "24:00:00, or any time outside 00:00:00 to 23:59:59.999999");
  }
}

void copy_decimals(const Leaf& leaf, const ArrowColumn& column, std::span<const RowIndex> indices, LeafValues& out) {
  const auto fits = [limit = iceberg::decimal_limit(leaf.type.precision)](Int128 value) {
    return value > -limit && value < limit;
  };
  bool all_fit = true;
  if (leaf.physical == PhysicalType::Int32) {
    all_fit = copy_numbers<Int128, std::int32_t>(column, indices, out, fits);
  } else if (leaf.physical == PhysicalType::Int64) {
    all_fit = copy_numbers<Int128, std::int64_t>(column, indices, out, fits);
  } else {
    char* target = extend(out, indices.size(), leaf.width);
    for (const RowIndex index : indices) {
      const auto value = column.number<Int128>(index);
      all_fit &= fits(value);
      iceberg::store_decimal(value, {target, leaf.width});
      target += leaf.width;
    }
  }
  if (!all_fit) reject(ErrorKind::OutOfRange, leaf, std::format("more than {} digits", leaf.type.precision));
}

void copy_fixed(const Leaf& leaf, const ArrowColumn& column, std::span<const RowIndex> indices, LeafValues& out) {
  for (const RowIndex index : indices) {
    const std::string_view value = column.bytes(index);
    if (value.size() != leaf.width) {
      reject(ErrorKind::InvalidValue, leaf, std::format("a value of {} bytes", value.size()));
    }
    out.bytes.insert(out.bytes.end(), value.begin(), value.end());
  }
}

void copy_strings(const ArrowColumn column, std::span<const RowIndex> indices, LeafValues& out) {
  const std::size_t first = out.ends.size();
  out.ends.resize(first + indices.size());
  auto end = static_cast<std::uint32_t>(out.bytes.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    end += static_cast<std::uint32_t>(column.start(indices[i] + 1) - column.start(indices[i]));
    out.ends[first + i] = end;
  }
  if (std::cmp_equal(indices.back() - indices.front() + 1, indices.size())) {
    const std::string_view all = column.bytes(indices.front(), indices.back() + 1);
    out.bytes.insert(out.bytes.end(), all.begin(), all.end());
    return;
  }
  char* target = extend(out, end - out.bytes.size(), 1);
  for (const RowIndex index : indices) target = std::ranges::copy(column.bytes(index), target).out;
}

}  // namespace

void append_values(const Leaf& leaf, const ArrowColumn& column, std::span<const RowIndex> indices, LeafValues& out) {
  if (indices.empty()) return;
  switch (leaf.type.id) {
    case TypeId::Boolean:
      std::ranges::transform(indices, extend(out, indices.size(), 1),
                             [&](RowIndex index) { return static_cast<char>(column.boolean(index)); });
      break;
    case TypeId::Int:
      copy_numbers<std::int32_t>(column, indices, out);
      break;
    case TypeId::Long:
      copy_numbers<std::int64_t>(column, indices, out);
      break;
    case TypeId::Float:
      copy_numbers<float>(column, indices, out);
      break;
    case TypeId::Double:
      copy_numbers<double>(column, indices, out);
      break;
    case TypeId::Decimal:
      copy_decimals(leaf, column, indices, out);
      break;
    case TypeId::Date:
      copy_finite<std::int32_t>(leaf, column, indices, out);
      break;
    case TypeId::Time:
      copy_times(leaf, column, indices, out);
      break;
    case TypeId::Timestamp:
    case TypeId::Timestamptz:
    case TypeId::TimestampNs:
      copy_finite<std::int64_t>(leaf, column, indices, out);
      break;
    case TypeId::Uuid:
    case TypeId::Fixed:
      copy_fixed(leaf, column, indices, out);
      break;
    default:
      copy_strings(column, indices, out);
  }
}

}  // namespace frazil::table
