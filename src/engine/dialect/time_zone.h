#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace frazil::engine::dialect {

// A zone as CONVERT_TIMEZONE takes it: a name such as Europe/Paris, an abbreviation such as PDT, which is a fixed
// offset, or an offset in POSIX's form, such as UTC+3, which counts westwards. Times are in microseconds.
class TimeZone {
 public:
  // Throws InvalidArgument.
  explicit TimeZone(std::string_view name);
  ~TimeZone();

  // East of UTC, at an instant.
  std::int64_t offset_at(std::int64_t instant) const { return offset(instant, false); }
  // The same at a time on the zone's clocks. One that they skip or repeat is read as standard time.
  std::int64_t offset_of(std::int64_t local) const { return offset(local, true); }
  std::string abbreviation_at(std::int64_t instant) const;

 private:
  std::int64_t offset(std::int64_t time, bool is_local) const;

  struct Rules;
  std::unique_ptr<Rules> rules_;  // null for a fixed offset
  std::int64_t fixed_offset_ = 0;
};

// In minutes east of UTC, if the name is an abbreviation with one meaning.
std::optional<int> abbreviated_offset(std::string_view name);

// The name by which DuckDB knows the zone that `SET timezone` means, where `UTC+3` counts westwards and `+03:00` or
// `3 hours` eastwards. Throws InvalidArgument for an abbreviation, or an offset that is not whole hours.
std::string session_zone_name(std::string_view setting);

}  // namespace frazil::engine::dialect
