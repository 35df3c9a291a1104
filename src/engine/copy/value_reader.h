#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "engine/copy/cell_store.h"
#include "engine/copy/copy_from.h"
#include "engine/copy/time_spelling.h"
#include "engine/duck.h"

namespace frazil::engine {

// The first value of a run that its column cannot take.
struct BadValue {
  idx_t index = 0;
  Error error;
};

// Gives the primitive values of a file their columns' types, and refuses one that would change its meaning on the way.
// Safe on many threads at once.
class ValueReader {
 public:
  // Throws InvalidArgument for a date or time format that makes no sense.
  ValueReader(ClientContext& context, const CopyOptions& options);

  // These fill `result`, a flat vector with room for the values.
  std::optional<BadValue> read(std::span<const Cell> cells, Vector& result, CellStore& store) const;
  std::optional<BadValue> read(Vector& typed, idx_t count, Vector& result) const;

 private:
  // The text to give the cast, or nothing if the cast must not have it.
  std::optional<std::string_view> screen(const Cell& cell, const LogicalType& type, CellStore& store) const;
  std::optional<BadValue> cast(Vector& source, idx_t count, Vector& result) const;

  ClientContext& context_;
  TimeSpelling dates_;
  TimeSpelling timestamps_;
  bool truncates_decimals_;
  bool binary_is_hex_;
};

// The error for a value, given as text, that is not of a type.
Error not_of_type(std::string_view text, const LogicalType& type);

// The first null, if a required column was given one.
std::optional<BadValue> find_null(Vector& values, idx_t count);

}  // namespace frazil::engine
