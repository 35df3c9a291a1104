#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "iceberg/type.h"

namespace frazil::iceberg {

struct Transform {
  enum class Kind : std::uint8_t { Identity, Bucket, Truncate, Year, Month, Day, Hour, Void, Unknown };

  Kind kind = Kind::Identity;
  int argument = 0;  // the number of buckets, or the width to truncate to
  std::string name;  // of an Unknown transform, which readers must ignore and writers refuse

  bool is_time() const { return kind == Kind::Year || kind == Kind::Month || kind == Kind::Day || kind == Kind::Hour; }

  bool operator==(const Transform&) const = default;
};

// The spec's spelling, such as "bucket[16]".
std::string to_string(const Transform& transform);
Transform parse_transform(std::string_view text);

bool can_transform(const Transform& transform, const Type& source);
Type result_type(const Transform& transform, const Type& source);

// Null gives null. An int or a long that truncates to less than its type holds wraps around to a large value, as in
// the reference implementation: so truncation keeps the order of all but the lowest `argument` values.
// Throws Unsupported for an unknown transform.
Value apply(const Transform& transform, const Type& source, const Value& value);

}  // namespace frazil::iceberg
