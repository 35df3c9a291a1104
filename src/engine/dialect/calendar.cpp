#include "engine/dialect/calendar.h"

#include "base/error.h"

namespace frazil::engine::dialect {
namespace {

// Within the years that a timestamp can hold.
constexpr std::int64_t kMostMonths = std::int64_t{290'000} * 12;

Error timestamp_out_of_range() { return {ErrorKind::OutOfRange, "timestamp out of range"}; }

}  // namespace

CivilTime::CivilTime(duckdb::timestamp_t moment)
    : date(static_cast<std::int32_t>(floor_div(checked_timestamp(moment.value).value, kMicrosPerDay))),
      time(floor_mod(moment.value, kMicrosPerDay)) {
  duckdb::Date::Convert(date, year, month, day);
}

duckdb::timestamp_t checked_timestamp(iceberg::Int128 microseconds) {
  constexpr std::int64_t kLimit = INT64_MAX - kMicrosPerDay;
  if (microseconds <= -kLimit || microseconds >= kLimit) throw timestamp_out_of_range();
  return duckdb::timestamp_t(static_cast<std::int64_t>(microseconds));
}

duckdb::date_t month_start(iceberg::Int128 months) {
  if (months < -kMostMonths || months > kMostMonths) throw timestamp_out_of_range();
  const auto count = static_cast<std::int64_t>(months);
  return duckdb::Date::FromDate(static_cast<std::int32_t>(floor_div(count, 12)),
                                static_cast<std::int32_t>(floor_mod<std::int64_t>(count, 12)) + 1, 1);
}

}  // namespace frazil::engine::dialect
