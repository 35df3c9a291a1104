#pragma once

#include <cstdint>

#include "engine/duck.h"
#include "iceberg/value.h"

// DuckDB's 128-bit integer is a struct of two halves, where Frazil uses the compiler's own.
namespace frazil::engine {

inline duckdb::hugeint_t to_hugeint(iceberg::Int128 value) {
  return {static_cast<std::int64_t>(value >> 64), static_cast<std::uint64_t>(value)};
}

inline iceberg::Int128 from_hugeint(duckdb::hugeint_t value) {
  return (iceberg::Int128{value.upper} << 64) | value.lower;
}

}  // namespace frazil::engine
