#include "engine/copy/time_spelling.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <format>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "engine/copy/clock_spelling.h"
#include "engine/copy/spelling.h"

namespace frazil::engine {
namespace {

using duckdb::StrpTimeFormat;
using duckdb::StrTimeSpecifier;

constexpr std::string_view kBeforeEra = " BC";

// The dates that Redshift's 'auto' knows, with a space for any separator.
constexpr auto kAutoDates =
    std::to_array<std::string_view>({"YYYY MM DD", "YYYY MON DD", "MON DD YYYY", "DD MON YYYY", "MM DD YYYY",
                                     "MON DD YY", "DD MON YY", "MM DD YY", "YYMMDD", "YYYYMMDD", "YYYY DDD"});

// Excel and Java spell some parts otherwise, and their minutes would pass for the month.
std::string foreign_part_in(const std::string& codes) {
  static const RE2 kSecondMonth("%[HI]:%m|%[mbB].*%[mbB]");
  static const RE2 kLoneLetter("(?i)(?:^|[^%a-z]|%m)([mdh])(?:[^a-z]|$)");
  if (RE2::PartialMatch(codes, kSecondMonth)) return "MM is the month, and minutes are MI";
  std::string letter;
  return RE2::PartialMatch(codes, kLoneLetter, &letter) ? letter + " is no part of a date" : "";
}

void add_formats(std::vector<StrpTimeFormat>& formats, std::string_view spelling) {
  for (const std::string& codes : to_strptime(spelling)) {
    StrpTimeFormat& format = formats.emplace_back();
    format.format_specifier = codes;
    std::string fault = duckdb::StrTimeFormat::ParseFormatSpecifier(codes, format);
    if (fault.empty()) fault = foreign_part_in(codes);
    if (!codes.contains('%')) fault = "it has no part of a date";
    if (fault.empty()) continue;
    throw Error(ErrorKind::InvalidArgument, std::format("the date or time format '{}' is invalid: {}", spelling, fault),
                "Write it like 'DD/MM/YYYY' or 'YYYY-MM-DD HH24:MI:SS'.");
  }
}

// strptime would take the 24 of 02/01/24 for a whole year, and its two-digit years turn a year before Redshift's.
bool parse_by(const StrpTimeFormat& format, const std::string& text, StrpTimeFormat::ParseResult& parsed) {
  if (!format.Parse(text.c_str(), text.size(), parsed, /*strict=*/true) || parsed.is_special) return false;
  std::int32_t& year = parsed.data[0];
  if (year == 1969 && format.format_specifier.contains("%y")) year = 2069;
  duckdb::date_t date{};
  return (year >= 1000 || text.contains(std::format("{:04}", year))) && parsed.TryToDate(date);
}

// `digits` is how many digits of microseconds the number's unit has.
std::optional<std::string> epoch_as_iso(std::string_view text, std::size_t digits) {
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string fraction(text.substr(std::min(point + 1, text.size())));
  if (!spells_integer(text.substr(0, point)) || !is_digits(fraction)) return std::nullopt;
  fraction.resize(digits, '0');
  const auto micros = parse_number<std::int64_t>(std::string(text.substr(0, point)) + fraction);
  // Milliseconds that were taken for seconds would land tens of thousands of years ahead.
  constexpr std::int64_t kYear10000 = 253'402'300'800'000'000;
  if (!micros || *micros >= kYear10000 || *micros <= -kYear10000) return std::nullopt;
  return duckdb::Timestamp::ToString(duckdb::timestamp_t(*micros)) + "+00";
}

struct DateAndClock {
  std::string date;  // with a space for each separator
  std::string clock;
};

DateAndClock split_moment(std::string_view text) {
  std::size_t clock = text.size();
  if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
    clock = text.find_last_of(" T", colon) + 1;
  } else if (const std::size_t gap = text.find_first_not_of("0123456789"); gap == 6 || gap == 8) {
    clock = gap + 1;  // 19960108 040809
  }
  DateAndClock parts{std::string(text.substr(0, clock)), std::string(text.substr(clock))};
  if (!parts.clock.empty() && !parts.date.empty()) parts.date.pop_back();
  // 17 Dec 07:37:16 1997 PST
  const std::size_t gap = std::min(parts.clock.find(' '), parts.clock.size());
  if (const std::string year = parts.clock.substr(gap, 5); year.size() == 5 && is_digits(year.substr(1))) {
    parts.date += year;
    parts.clock.erase(gap, year.size());
  }
  std::ranges::replace_if(parts.date, [](char c) { return std::string_view("-/.,").contains(c); }, ' ');
  return parts;
}

// Redshift reads 01/02/2024 month first, which would be a guess.
bool may_be_day_first(const StrpTimeFormat& format, const StrpTimeFormat::ParseResult& parsed) {
  return format.format_specifier.starts_with("%m") && parsed.data[2] <= 12 && parsed.data[2] != parsed.data[1];
}

std::optional<duckdb::date_t> recognized_date(const std::vector<StrpTimeFormat>& formats, const std::string& text) {
  constexpr std::int32_t kJulianDayOfEpoch = 2'440'588;
  if (const auto day = text.starts_with('J') ? parse_number<std::int32_t>(text.substr(1)) : std::nullopt) {
    return *day < 0 ? std::nullopt : std::optional(duckdb::date_t(*day - kJulianDayOfEpoch));
  }
  for (const StrpTimeFormat& format : formats) {
    // With no separators, only its length tells one form from another.
    const std::string& codes = format.format_specifier;
    const std::size_t size = codes == "%y%m%d" ? 6 : codes == "%Y%m%d" || codes == "%Y %j" ? 8 : text.size();
    StrpTimeFormat::ParseResult parsed;
    if (size != text.size() || !parse_by(format, text, parsed)) continue;
    return may_be_day_first(format, parsed) ? std::nullopt : std::optional(parsed.ToDate());
  }
  return std::nullopt;
}

}  // namespace

TimeSpelling::TimeSpelling(const std::optional<std::string>& option, bool of_dates) : of_dates_(of_dates) {
  if (!option) return;
  const std::string name = to_lower(*option);
  if (name == "auto") {
    rule_ = Rule::Auto;
    for (const std::string_view spelling : kAutoDates) add_formats(formats_, spelling);
  } else if (!of_dates && (name == "epochsecs" || name == "epochmillisecs")) {
    rule_ = name == "epochsecs" ? Rule::EpochSeconds : Rule::EpochMilliseconds;
  } else {
    rule_ = Rule::Format;
    add_formats(formats_, *option);
  }
}

std::optional<std::string_view> TimeSpelling::to_iso(std::string_view text, CellStore& store) const {
  std::optional<std::string> iso;
  if (rule_ == Rule::Iso || rule_ == Rule::Auto) {
    const auto plain = from_iso(text, store);
    if (plain || rule_ == Rule::Iso) return plain;
    iso = recognized(text);
  } else {
    iso = rule_ == Rule::Format ? from_format(text) : epoch_as_iso(text, rule_ == Rule::EpochSeconds ? 6 : 3);
  }
  return iso ? std::optional(store.keep(*iso)) : std::nullopt;
}

std::optional<std::string_view> TimeSpelling::from_iso(std::string_view text, CellStore& store) const {
  const bool before_era = text.ends_with(kBeforeEra);
  if (before_era) text.remove_suffix(kBeforeEra.size());
  const auto time = after_iso_date(text);
  if (!time || (of_dates_ && time->find_first_not_of(" T0:.Z") != std::string_view::npos)) return std::nullopt;
  if (!before_era && is_plain_clock(*time)) return text;
  const std::string date = std::string(text.substr(0, text.size() - time->size())) + (before_era ? " (BC)" : "");
  const auto iso = with_clock(date, time->substr(time->starts_with('T') ? 1 : 0));
  return iso ? std::optional(store.keep(*iso)) : std::nullopt;
}

std::optional<std::string> TimeSpelling::from_format(std::string_view text) const {
  for (const StrpTimeFormat& format : formats_) {
    StrpTimeFormat::ParseResult parsed;
    duckdb::timestamp_t instant{};
    if (!parse_by(format, std::string(text), parsed)) continue;
    if (of_dates_) return duckdb::Date::ToString(parsed.ToDate());
    const std::int32_t nanoseconds = std::exchange(parsed.data[6], 0);
    if (!parsed.TryToTimestamp(instant)) continue;
    const std::string zone = format.HasFormatSpecifier(StrTimeSpecifier::UTC_OFFSET) ? "+00" : " " + parsed.tz;
    return std::format("{}.{:09}{}", duckdb::Timestamp::ToString(instant), nanoseconds, zone);
  }
  return std::nullopt;
}

std::optional<std::string> TimeSpelling::recognized(std::string_view text) const {
  const DateAndClock parts = split_moment(text);
  const std::optional<duckdb::date_t> day = recognized_date(formats_, parts.date);
  if (!day) return std::nullopt;
  const std::string date = duckdb::Date::ToString(*day);
  const std::optional<std::string> moment = with_clock(date, parts.clock);
  return of_dates_ && moment ? date : moment;
}

}  // namespace frazil::engine
