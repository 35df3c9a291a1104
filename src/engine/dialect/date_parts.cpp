#include "engine/dialect/date_parts.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/time_units.h"

namespace frazil::engine::dialect {
namespace {

constexpr auto kDateParts = std::to_array<DatePart>({
    {"millennium", " millennia millenniums mil mils ", 12'000},
    {"century", " centuries c cent cents ", 1200},
    {"decade", " decades dec decs ", 120},
    {"year", " years y yr yrs ", 12},
    {"quarter", " quarters qtr qtrs ", 3},
    {"month", " months mon mons ", 1},
    {"week", " weeks w ", 0, 7 * kMicrosPerDay},
    {"day", " days d ", 0, kMicrosPerDay},
    {"dayofweek", " dow dw weekday ", 0, kMicrosPerDay},
    {"dayofyear", " doy dy yearday ", 0, kMicrosPerDay},
    {"hour", " hours h hr hrs ", 0, 3600 * kMicrosPerSecond},
    {"minute", " minutes m min mins ", 0, 60 * kMicrosPerSecond},
    {"second", " seconds s sec secs ", 0, kMicrosPerSecond},
    {"millisecond", " milliseconds ms msec msecs msecond mseconds millisec millisecs millisecon ", 0, 1000},
    {"microsecond", " microseconds us usec usecs usecond useconds microsec microsecs ", 0, 1},
    {"epoch", ""},
    {"timezone", ""},
    {"timezone_hour", ""},
    {"timezone_minute", ""},
    {"isodow", ""},
    {"isoyear", ""},
});

}  // namespace

const DatePart* find_date_part(std::string_view name) {
  if (name.contains(' ')) return nullptr;
  const std::string word = to_lower(name);
  const std::string spaced = ' ' + word + ' ';
  const auto* part = std::ranges::find_if(kDateParts, [&](const DatePart& candidate) {
    return candidate.name == word || candidate.spellings.contains(spaced);
  });
  return part == kDateParts.end() ? nullptr : part;
}

}  // namespace frazil::engine::dialect
