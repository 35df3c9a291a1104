#include "engine/dialect/date_format.h"

#include "base/text.h"
#include "engine/dialect/calendar.h"
#include "engine/dialect/number_format.h"

namespace frazil::engine::dialect {
namespace {

using enum DateFormat::Field;

struct FieldSpelling {
  std::string_view word;
  DateFormat::Field field;
  std::size_t width = 0;
};

// A word comes before any that it starts with.
constexpr auto kFieldSpellings = std::to_array<FieldSpelling>({
    {"a.d.", Era},
    {"b.c.", Era},
    {"ad", Era},
    {"bc", Era},
    {"a.m.", Meridiem},
    {"p.m.", Meridiem},
    {"am", Meridiem},
    {"pm", Meridiem},
    {"cc", Century, 2},
    {"y,yyy", YearWithComma},
    {"yyyy", Year, 4},
    {"yyy", Year, 3},
    {"yy", Year, 2},
    {"y", Year, 1},
    {"iyyy", IsoYear, 4},
    {"iyy", IsoYear, 3},
    {"iy", IsoYear, 2},
    {"iw", IsoWeek, 2},
    {"iddd", IsoDayOfYear, 3},
    {"id", IsoWeekday, 1},
    {"i", IsoYear, 1},
    {"q", Quarter, 1},
    {"month", MonthName, 9},
    {"mon", MonthName, 3},
    {"mm", Month, 2},
    {"mi", Minute, 2},
    {"ms", Millisecond, 3},
    {"us", Microsecond, 6},
    {"rm", RomanMonth, 4},
    {"ww", WeekOfYear, 2},
    {"w", WeekOfMonth, 1},
    {"day", DayName, 9},
    {"dy", DayName, 3},
    {"ddd", DayOfYear, 3},
    {"dd", Day, 2},
    {"d", Weekday, 1},
    {"j", JulianDay},
    {"hh24", Hour24, 2},
    {"hh12", Hour12, 2},
    {"hh", Hour12, 2},
    {"ssss", SecondOfDay},
    {"ss", Second, 2},
    {"tz", ZoneName},
    {"of", ZoneOffset},
});

// A word is written in one letter case, but a name may have a capital first. So the "Of" in a phrase is no field.
bool is_spelled(std::string_view format, const FieldSpelling& spelling) {
  const std::string_view written = format.substr(0, spelling.word.size());
  if (!equals_ignoring_case(written, spelling.word)) return false;
  if (spelling.field == ZoneOffset) return written == "OF";
  const bool is_name = spelling.field == MonthName || spelling.field == DayName;
  return written == spelling.word || written == duckdb::StringUtil::Upper(std::string(written)) ||
         (is_name && written.substr(1) == spelling.word.substr(1));
}

std::string in_case_of(std::string_view model, std::string_view name) {
  if (model[0] == to_lower(model[0])) return to_lower(name);
  const bool is_capitalized = model[1] >= 'a' && model[1] <= 'z';
  return is_capitalized ? std::string(name) : duckdb::StringUtil::Upper(std::string(name));
}

std::int64_t last_digits(std::int64_t year, std::size_t width) {
  return width >= 4 ? year : year % std::array{1, 10, 100, 1000}[width];
}

std::int64_t number_of(const DateFormat::Item& item, const CivilTime& at) {
  const std::int64_t year = at.year > 0 ? at.year : 1 - at.year;
  const std::int64_t seconds = at.time / kMicrosPerSecond;
  const int iso_weekday = at.weekday() == 0 ? 7 : at.weekday();
  // clang-format off
  switch (item.field) {
    case Century:      return (year + 99) / 100;
    case Year:         return last_digits(year, item.width);
    case IsoYear:      return last_digits(duckdb::Date::ExtractISOYearNumber(at.date), item.width);
    case Quarter:      return (at.month + 2) / 3;
    case Month:        return at.month;
    case WeekOfMonth:  return (at.day + 6) / 7;
    case WeekOfYear:   return (duckdb::Date::ExtractDayOfTheYear(at.date) + 6) / 7;
    case IsoWeek:      return duckdb::Date::ExtractISOWeekNumber(at.date);
    case DayOfYear:    return duckdb::Date::ExtractDayOfTheYear(at.date);
    case IsoDayOfYear: return ((duckdb::Date::ExtractISOWeekNumber(at.date) - 1) * 7) + iso_weekday;
    case Day:          return at.day;
    case Weekday:      return at.weekday() + 1;
    case IsoWeekday:   return iso_weekday;
    case JulianDay:    return duckdb::Date::ExtractJulianDay(at.date);
    case Hour24:       return seconds / 3600;
    case Hour12:       return (((seconds / 3600) + 11) % 12) + 1;
    case Minute:       return seconds / 60 % 60;
    case Second:       return seconds % 60;
    case SecondOfDay:  return seconds;
    case Millisecond:  return at.time % kMicrosPerSecond / 1000;
    case Microsecond:  return at.time % kMicrosPerSecond;
    default:           return year;
  }
  // clang-format on
}

void append_name(std::string& out, const DateFormat::Item& item, std::string_view name) {
  const std::string word = in_case_of(item.text, item.width == 3 ? name.substr(0, 3) : name);
  out += word;
  if (item.is_padded && word.size() < item.width) out.append(item.width - word.size(), ' ');
}

void append_number(std::string& out, const DateFormat::Item& item, std::int64_t number) {
  const std::string digits = std::to_string(number);
  const bool is_fraction = item.field == Millisecond || item.field == Microsecond;
  if ((item.is_padded || is_fraction) && digits.size() < item.width) out.append(item.width - digits.size(), '0');
  out += digits;
  if (!item.ordinal.empty()) out += in_case_of(item.ordinal, ordinal_suffix(digits));
}

std::string offset_text(std::int64_t offset) {
  const std::int64_t minutes = std::abs(offset) / kMicrosPerSecond / 60;
  const std::string hours = std::format("{}{:02}", offset < 0 ? '-' : '+', minutes / 60);
  return minutes % 60 == 0 ? hours : std::format("{}:{:02}", hours, minutes % 60);
}

}  // namespace

DateFormat::DateFormat(std::string_view format) {
  const auto accept = [&](std::string_view upper, std::string_view lower) {
    const bool found = format.starts_with(upper) || format.starts_with(lower);
    return found ? std::string(std::exchange(format, format.substr(upper.size())).substr(0, upper.size())) : "";
  };
  while (!format.empty()) {
    if (!accept("FX", "fx").empty()) continue;
    const bool is_padded = accept("FM", "fm").empty();
    const auto* spelling =
        std::ranges::find_if(kFieldSpellings, [&](const FieldSpelling& each) { return is_spelled(format, each); });
    if (spelling == kFieldSpellings.end()) {
      items_.push_back({.text = take_literal(format)});
      continue;
    }
    const std::string_view word = format.substr(0, spelling->word.size());
    format.remove_prefix(word.size());
    items_.push_back({spelling->field, std::string(word), spelling->width, is_padded, accept("TH", "th")});
  }
}

std::string DateFormat::write(duckdb::timestamp_t local, const TimeZone& zone, std::int64_t instant) const {
  const CivilTime at(local);
  std::string out;
  for (const Item& item : items_) {
    const bool has_points = item.text.contains('.');
    const bool is_morning = at.time < kMicrosPerDay / 2;
    // clang-format off
    switch (item.field) {
      case Text:          out += item.text; break;
      case Era:           append_name(out, item, at.year > 0 ? (has_points ? "A.D." : "AD") : (has_points ? "B.C." : "BC")); break;
      case Meridiem:      append_name(out, item, is_morning ? (has_points ? "A.M." : "AM") : (has_points ? "P.M." : "PM")); break;
      case MonthName:     append_name(out, item, kMonthNames[at.month - 1]); break;
      case DayName:       append_name(out, item, kDayNames[at.weekday()]); break;
      case RomanMonth:    append_name(out, item, roman_numeral(at.month)); break;
      case ZoneName:      append_name(out, item, zone.abbreviation_at(instant)); break;
      case ZoneOffset:    out += offset_text(local.value - instant); break;
      case YearWithComma: out += std::format("{},{:03}", number_of(item, at) / 1000, number_of(item, at) % 1000); break;
      default:            append_number(out, item, number_of(item, at));
    }
    // clang-format on
  }
  return out;
}

}  // namespace frazil::engine::dialect
