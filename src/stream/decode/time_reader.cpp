#include "stream/decode/time_reader.h"

#include <chrono>
#include <limits>
#include <stdexcept>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/time_units.h"
#include "iceberg/calendar.h"
#include "stream/schema/json_characters.h"

namespace frazil::stream {
namespace {

using iceberg::kSecondsPerDay;

constexpr std::size_t kDateSize = 10;

struct ClockTime {
  std::int64_t seconds = 0;  // since midnight
  std::int64_t micros = 0;
  bool is_leap_second = false;
  std::optional<std::int64_t> offset;
};

// Past any limit unless both characters are digits.
constexpr int kNotDigits = 100;

int two_digits(std::string_view text, std::size_t at) {
  return is_digit(text[at]) && is_digit(text[at + 1]) ? ((text[at] - '0') * 10) + (text[at + 1] - '0') : kNotDigits;
}

// The seconds in "hh:mm".
std::optional<std::int64_t> parse_hour_and_minute(std::string_view text) {
  const int hour = two_digits(text, 0);
  const int minute = two_digits(text, 3);
  if (text[2] != ':' || hour > 23 || minute > 59) return std::nullopt;
  return (hour * 3600) + (minute * 60);
}

std::optional<std::int64_t> parse_offset(std::string_view text) {
  if (text == "Z" || text == "z") return 0;
  if (text.size() != 6 || (text[0] != '+' && text[0] != '-')) return std::nullopt;
  const std::optional seconds = parse_hour_and_minute(text.substr(1));
  return seconds && text[0] == '-' ? -*seconds : seconds;
}

std::optional<ClockTime> parse_clock(std::string_view text) {
  if (text.size() < 8 || text[5] != ':') return std::nullopt;
  const std::optional minute = parse_hour_and_minute(text);
  const int second = two_digits(text, 6);
  if (!minute || second > 60) return std::nullopt;
  ClockTime time{.seconds = *minute + std::min(second, 59), .is_leap_second = second == 60};
  std::size_t at = 8;
  if (at + 1 < text.size() && text[at] == '.' && is_digit(text[at + 1])) {
    std::int64_t unit = kMicrosPerSecond;
    for (++at; at < text.size() && is_digit(text[at]); ++at) {
      unit /= 10;
      time.micros += unit * (text[at] - '0');
    }
  }
  if (at == text.size()) return time;
  time.offset = parse_offset(text.substr(at));
  return time.offset ? std::optional(time) : std::nullopt;
}

// A leap second can only end a day in UTC.
std::optional<std::int64_t> with_fraction(std::int64_t utc_seconds, const ClockTime& time) {
  if (!time.is_leap_second) return (utc_seconds * kMicrosPerSecond) + time.micros;
  if ((utc_seconds + 1) % kSecondsPerDay != 0) return std::nullopt;
  return ((utc_seconds + 1) * kMicrosPerSecond) - 1;
}

}  // namespace

std::optional<std::int32_t> parse_date(std::string_view text) {
  if (text.size() != kDateSize || text[4] != '-' || text[7] != '-') return std::nullopt;
  const int century = two_digits(text, 0);
  const int year = two_digits(text, 2);
  if (century == kNotDigits || year == kNotDigits) return std::nullopt;
  const auto date = std::chrono::year((century * 100) + year) / two_digits(text, 5) / two_digits(text, 8);
  if (!date.ok()) return std::nullopt;
  return static_cast<std::int32_t>(std::chrono::sys_days(date).time_since_epoch().count());
}

TimeReader::TimeReader(std::string zone) : zone_(std::move(zone)) {
  if (const std::optional fixed = parse_offset(zone_)) {
    offset_ = *fixed;
    from_ = std::numeric_limits<std::int64_t>::min();
    until_ = std::numeric_limits<std::int64_t>::max();
  }
  try {
    offset_at(0, false);
  } catch (const std::runtime_error&) {
    throw Error(ErrorKind::InvalidArgument, "time_zone " + quote_literal(zone_) + " is not known",
                "Give an IANA name such as 'Europe/Paris' or 'UTC', or an offset such as '+05:30'.");
  }
}

std::optional<std::int64_t> TimeReader::timestamp(std::string_view text) {
  if (text.size() <= kDateSize || (to_lower(text[kDateSize]) != 't' && text[kDateSize] != ' ')) return std::nullopt;
  const std::optional days = parse_date(text.substr(0, kDateSize));
  const std::optional time = parse_clock(text.substr(kDateSize + 1));
  if (!days || !time) return std::nullopt;
  const std::int64_t local = (*days * kSecondsPerDay) + time->seconds;
  const std::optional offset = time->offset ? time->offset : offset_at(local, true);
  return offset ? with_fraction(local - *offset, *time) : std::nullopt;
}

std::optional<std::int64_t> TimeReader::time_of_day(std::string_view text, std::int64_t now_us) {
  const std::optional time = parse_clock(text);
  if (!time) return std::nullopt;
  const std::optional offset = time->offset ? time->offset : offset_at(now_us / kMicrosPerSecond, false);
  return offset ? with_fraction(iceberg::floor_mod(time->seconds - *offset, kSecondsPerDay), *time) : std::nullopt;
}

std::optional<std::int64_t> TimeReader::offset_at(std::int64_t seconds, bool is_local) {
  if (zone_.empty()) return std::nullopt;
  if (seconds >= from_ && seconds < until_) return offset_;
  const std::chrono::time_zone* zone = std::chrono::locate_zone(zone_);
  const std::chrono::seconds moment(seconds);
  const std::chrono::sys_info period = is_local ? zone->get_info(std::chrono::local_seconds(moment)).first
                                                : zone->get_info(std::chrono::sys_seconds(moment));
  // No offset, and no change of one, comes to two days.
  from_ = period.begin.time_since_epoch().count() + (2 * kSecondsPerDay);
  until_ = period.end.time_since_epoch().count() - (2 * kSecondsPerDay);
  return offset_ = period.offset.count();
}

}  // namespace frazil::stream
