#include "engine/copy/clock_spelling.h"

#include <algorithm>
#include <cstdlib>
#include <format>

#include "base/number_text.h"
#include "base/text.h"
#include "engine/copy/spelling.h"
#include "engine/dialect/time_zone.h"
#include "engine/duck.h"

namespace frazil::engine {
namespace {

struct SpelledClock {
  std::string time;  // H:MM:SS, and any fraction
  std::string_view zone;
};

std::optional<SpelledClock> split_clock(std::string_view text) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789:."), text.size());
  SpelledClock clock{std::string(text.substr(0, end)), trimmed(text.substr(end))};
  std::string& time = clock.time;
  if (std::min(time.find_first_of(":."), time.size()) == 6) time.insert(4, ":").insert(2, ":");
  const std::size_t colon = time.find(':');
  if (colon == std::string::npos) return std::nullopt;
  if (time.rfind(':') == colon) time += ":00";
  const std::string meridian = to_lower(clock.zone.substr(0, clock.zone.find(' ')));
  if (meridian != "am" && meridian != "pm") return clock;
  const std::optional<int> hour = parse_number<int>(time.substr(0, colon));
  if (!hour || *hour > 12) return std::nullopt;
  time.replace(0, colon, std::to_string((*hour % 12) + (meridian == "pm" ? 12 : 0)));
  clock.zone = trimmed(clock.zone.substr(meridian.size()));
  return clock;
}

bool is_offset(std::string_view zone) {
  return zone.empty() || zone == "Z" ||
         ((zone.front() == '+' || zone.front() == '-') && zone.find_first_not_of("0123456789:", 1) == zone.npos);
}

// As in Redshift, an abbreviation is one offset all year.
std::optional<std::string> in_abbreviated_zone(const std::string& local, std::string_view zone) try {
  const std::int64_t minutes =
      dialect::TimeZone(zone).offset_of(duckdb::Timestamp::FromString(local, false).value) / 60'000'000;
  return std::format("{}{}{:02}:{:02}", local, minutes < 0 ? '-' : '+', std::abs(minutes) / 60, std::abs(minutes) % 60);
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace

bool is_plain_clock(std::string_view text) {
  const std::size_t sign = text.find_first_of("+-");
  if (sign != std::string_view::npos && (text.size() < sign + 3 || text[sign + 2] == ':')) return false;
  if (sign != std::string_view::npos && sign > 0 && text[sign - 1] == ' ') return false;
  return std::ranges::all_of(text, [](char c) { return c <= ':' || c == 'T' || c == 'Z'; }) &&
         (text.empty() || text.contains(':'));
}

std::optional<std::string> plain_time(std::string_view text) {
  const std::optional<SpelledClock> clock = split_clock(text);
  if (!clock || !is_offset(clock->zone) || clock->time.starts_with("24")) return std::nullopt;
  return clock->time;
}

std::optional<std::string> with_clock(const std::string& date, std::string_view text) {
  if (trimmed(text).empty()) return date;
  const std::optional<SpelledClock> clock = split_clock(trimmed(text));
  if (!clock) return std::nullopt;
  const std::string local = date + " " + clock->time;
  std::string zone(clock->zone);
  if (is_offset(zone)) {
    if (zone.size() == 2 || zone.find(':') == 2) zone.insert(1, "0");
    return local + zone;
  }
  return zone.find_first_of("/+-") == std::string::npos ? in_abbreviated_zone(local, zone) : local + " " + zone;
}

}  // namespace frazil::engine
