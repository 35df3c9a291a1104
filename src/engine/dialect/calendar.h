#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/time_units.h"
#include "engine/duck.h"
#include "iceberg/calendar.h"
#include "iceberg/value.h"

// Calendar arithmetic on timestamps that have no zone. What is out of range, or infinite, throws OutOfRange.
namespace frazil::engine::dialect {

using iceberg::floor_div;
using iceberg::floor_mod;

inline constexpr std::array<std::string_view, 12> kMonthNames{"January",   "February", "March",    "April",
                                                              "May",       "June",     "July",     "August",
                                                              "September", "October",  "November", "December"};
inline constexpr std::array<std::string_view, 7> kDayNames{"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                           "Thursday", "Friday", "Saturday"};

struct CivilTime {
  explicit CivilTime(duckdb::timestamp_t moment);

  // Since January of year 0.
  std::int64_t months() const { return (std::int64_t{year} * 12) + month - 1; }
  // 0 is Sunday.
  int weekday() const { return floor_mod(date.days + 4, 7); }
  bool is_month_end() const { return day == duckdb::Date::MonthDays(year, month); }

  duckdb::date_t date;
  std::int32_t year = 0;
  std::int32_t month = 0;
  std::int32_t day = 0;
  std::int64_t time = 0;  // in microseconds
};

duckdb::timestamp_t checked_timestamp(iceberg::Int128 microseconds);

// The first day of a month that is counted as `CivilTime::months` does.
duckdb::date_t month_start(iceberg::Int128 months);

}  // namespace frazil::engine::dialect
