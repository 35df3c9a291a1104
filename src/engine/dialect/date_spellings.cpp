#include "engine/dialect/date_spellings.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <utility>

#include "base/number_text.h"
#include "base/text.h"
#include "engine/dialect/calendar.h"
#include "engine/dialect/time_zone.h"

namespace frazil::engine::dialect {
namespace {

// From 1, by its name or its first three letters.
std::optional<int> month_named(std::string_view word) {
  for (std::size_t index = 0; index < kMonthNames.size(); ++index) {
    const std::string_view name = kMonthNames[index];
    if (equals_ignoring_case(name, word) || equals_ignoring_case(name.substr(0, 3), word)) return index + 1;
  }
  return std::nullopt;
}

using DateFields = std::array<std::string, 3>;

// Puts them in the order of year, month and day.
void sort_date_fields(DateFields& fields, std::string_view order) {
  auto& [first, second, third] = fields;
  if (month_named(first)) {
    order = "MDY";
  } else if (first.size() > 2 || (order == "YMD" && third.size() <= 2)) {
    return;
  } else if (month_named(second)) {
    order = "DMY";
  }
  fields = order == "DMY" ? DateFields{third, second, first} : DateFields{third, first, second};
}

std::string as_iso_date(const std::string& text, std::string_view order) {
  static const RE2 joined(R"((\d{4}|\d\d)(\d\d)(\d\d))");
  static const RE2 parted(R"((\w+)[-/.,\\ ]+(\w+)[-/.,\\ ]+(\d+),?)");
  DateFields fields;
  auto& [year, month, day] = fields;
  if (RE2::FullMatch(text, parted, &year, &month, &day)) {
    sort_date_fields(fields, order);
  } else if (!RE2::FullMatch(text, joined, &year, &month, &day)) {
    return text;
  }
  if (const std::optional<int> number = month_named(month)) month = std::to_string(*number);
  if (const std::optional<int> number = year.size() <= 2 ? parse_number<int>(year) : std::nullopt) {
    year = std::to_string(*number + (*number < 70 ? 2000 : 1900));
  }
  return std::format("{}-{}-{}", year, month, day);
}

// With what parts it from the time before it.
std::string as_iso_zone(const std::string& zone) {
  if (zone.empty() || zone.starts_with('+') || zone.starts_with('-')) return zone;
  if (const std::optional<int> east = abbreviated_offset(zone)) {
    return std::format("{}{:02}:{:02}", *east < 0 ? '-' : '+', std::abs(*east) / 60, std::abs(*east) % 60);
  }
  // DuckDB would choose one of the meanings of an abbreviation such as IST. The mark makes it refuse the text.
  return " " + zone + (zone.size() == 3 && to_lower(zone.back()) == 't' ? "?" : "");
}

// `digits` finds the hours, minutes and seconds of a time such as 040506.
std::string with_colons(std::string_view text, const RE2& digits) {
  std::string spelled(text);
  if (!text.contains(':')) RE2::Replace(&spelled, digits, R"(\1:\2:\3)");
  return spelled;
}

}  // namespace

bool is_iso_moment(std::string_view text) {
  const auto ends_with_digit = [](std::string_view part) { return is_digit(part.back()); };
  if (text.size() < 10 || text[4] != '-' || text[7] != '-' || !ends_with_digit(text.substr(0, 4))) return false;
  if (text.size() == 10) return true;
  if (text.size() < 19 || text[13] != ':' || text[16] != ':' || text.substr(19).contains(' ')) return false;
  return ends_with_digit(text.ends_with('Z') ? text.substr(0, text.size() - 1) : text);
}

std::string as_iso_moment(std::string_view text, std::string_view order) {
  static const RE2 form(R"(\s*(.*?)(?:[ T]*(\d\d?):(\d\d?)(:\d\d?(?:\.\d*)?)?\s*(?i:([ap])m\b)?\s*(.*?))?\s*)");
  static const RE2 after_date(R"((\d[ T]\d\d)(\d\d)(\d\d)\b)");
  std::string date;
  std::string hour;
  std::string minute;
  std::string second;
  std::string half;
  std::string zone;
  if (!RE2::FullMatch(with_colons(text, after_date), form, &date, &hour, &minute, &second, &half, &zone))
    return std::string(text);
  if (hour.empty()) return as_iso_date(date, order);
  // That was no time but a zone's offset, as JDBC's drivers send after a date.
  if (date.ends_with('+') || date.ends_with('-')) return std::string(text);
  int hours = std::stoi(hour);
  // 12 AM is midnight. An hour past 12 says by itself that it is after noon.
  if (!half.empty() && hours <= 12) hours = (hours % 12) + (to_lower(half) == "p" ? 12 : 0);
  return std::format("{}{}{:02}:{}{}{}", as_iso_date(date, order), date.empty() ? "" : " ", hours, minute,
                     second.empty() ? ":00" : second, as_iso_zone(zone));
}

std::string as_iso_time(std::string_view text, std::string_view order) {
  static const RE2 alone(R"(^(\s*\d\d)(\d\d)(\d\d)\b)");
  return as_iso_moment(with_colons(text, alone), order);
}

std::optional<int> days_from_today(std::string_view word) {
  if (equals_ignoring_case(word, "yesterday")) return -1;
  if (equals_ignoring_case(word, "tomorrow")) return 1;
  return equals_ignoring_case(word, "today") ? std::optional(0) : std::nullopt;
}

std::string as_plain_interval(std::string_view text) {
  static const RE2 quarters(R"((?i)qtrs?\b)");
  static const RE2 comma(R"(([A-Za-z])\s*,)");
  std::string plain(text);
  RE2::GlobalReplace(&plain, quarters, "quarters");
  RE2::GlobalReplace(&plain, comma, R"(\1 )");
  return plain;
}

}  // namespace frazil::engine::dialect
