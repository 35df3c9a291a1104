#include "engine/text_form.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "base/time_units.h"
#include "iceberg/calendar.h"

namespace frazil::engine {
namespace {

// Ticks of a second, and the decimal digits that they take.
struct Unit {
  std::int64_t per_second;
  std::size_t digits;
};
constexpr Unit kMicros{kMicrosPerSecond, 6};
constexpr Unit kNanos{1'000'000'000, 9};

template <typename... Arguments>
void append_chars(std::string& out, Arguments... arguments) {
  std::array<char, 32> buffer{};
  out.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), arguments...).ptr);
}

void append_padded(std::string& out, std::int64_t number, std::size_t width) {
  const std::size_t start = out.size();
  append_chars(out, number);
  if (const std::size_t digits = out.size() - start; digits < width) out.insert(start, width - digits, '0');
}

// The fewest digits that read back as the same value.
template <typename Float>
void append_float(std::string& out, Float value, Float scientific_from) {
  if (std::isnan(value)) {
    out += "NaN";
  } else if (std::isinf(value)) {
    out += value < 0 ? "-Infinity" : "Infinity";
  } else {
    const bool fixed = value == 0 || (std::abs(value) >= static_cast<Float>(1e-4) && std::abs(value) < scientific_from);
    append_chars(out, value, fixed ? std::chars_format::fixed : std::chars_format::scientific);
  }
}

void append_uuid(std::string& out, std::string_view bytes) {
  for (const std::size_t size : {4U, 2U, 2U, 2U}) {
    append_hex(out, bytes.substr(0, size));
    out += '-';
    bytes.remove_prefix(size);
  }
  append_hex(out, bytes);
}

// Hours, minutes and seconds of the magnitude of `ticks`.
void append_clock(std::string& out, std::int64_t ticks, Unit unit) {
  const std::int64_t seconds = std::abs(ticks / unit.per_second);
  append_padded(out, seconds / 3600, 2);
  append_padded(out += ':', seconds / 60 % 60, 2);
  append_padded(out += ':', seconds % 60, 2);
  if (const std::int64_t fraction = std::abs(ticks % unit.per_second); fraction != 0) {
    append_padded(out += '.', fraction, unit.digits);
    out.erase(out.find_last_not_of('0') + 1);
  }
}

void append_offset(std::string& out, std::int32_t offset) {
  const std::int32_t seconds = std::abs(offset);
  append_padded(out += offset < 0 ? '-' : '+', seconds / 3600, 2);
  if (seconds % 3600 != 0) append_padded(out += ':', seconds / 60 % 60, 2);
  if (seconds % 60 != 0) append_padded(out += ':', seconds % 60, 2);
}

bool append_if_infinite(std::string& out, std::int64_t value) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (value != Limits::min() && value != Limits::max()) return false;
  out += value < 0 ? "-infinity" : "infinity";
  return true;
}

// Returns the era, which goes at the very end of a timestamp. There is no year 0.
std::string_view append_day(std::string& out, std::int64_t days) {
  const iceberg::CivilDate date = iceberg::to_civil(days);
  append_padded(out, date.year > 0 ? date.year : 1 - date.year, 4);
  append_padded(out += '-', date.month, 2);
  append_padded(out += '-', date.day, 2);
  return date.year > 0 ? "" : " BC";
}

void append_date(std::string& out, std::int64_t days) {
  if (!append_if_infinite(out, days)) out += append_day(out, days);
}

void append_timestamp(std::string& out, std::int64_t ticks, Unit unit, std::optional<std::int32_t> offset = {}) {
  if (append_if_infinite(out, ticks)) return;
  const std::int64_t seconds = iceberg::floor_div(ticks, unit.per_second) + offset.value_or(0);
  const std::string_view era = append_day(out, iceberg::floor_div(seconds, iceberg::kSecondsPerDay));
  const std::int64_t second_of_day = iceberg::floor_mod(seconds, iceberg::kSecondsPerDay);
  append_clock(out += ' ', (second_of_day * unit.per_second) + iceberg::floor_mod(ticks, unit.per_second), unit);
  if (offset) append_offset(out, *offset);
  out += era;
}

// A positive part that follows a negative one shows its sign.
void append_interval(std::string& out, const Interval& interval) {
  const std::size_t start = out.size();
  bool after_negative = false;
  const auto begin_part = [&](std::int64_t count) {
    if (out.size() > start) out += ' ';
    if (after_negative && count > 0) out += '+';
    after_negative = count < 0;
  };
  const auto append_part = [&](std::int32_t count, std::string_view unit) {
    if (count == 0) return;
    begin_part(count);
    append_chars(out, count);
    out.append(unit).append(count == 1 ? "" : "s");
  };
  append_part(interval.months / 12, " year");
  append_part(interval.months % 12, " mon");
  append_part(interval.days, " day");
  if (interval.micros == 0 && out.size() > start) return;
  begin_part(interval.micros);
  if (interval.micros < 0) out += '-';
  append_clock(out, interval.micros, kMicros);
}

}  // namespace

void append_text(std::string& out, SqlType type, const ColumnValues& column, std::size_t row) {
  using enum SqlType;
  switch (type) {
    case Boolean:
      return out.push_back(value_at<std::int64_t>(column, row) != 0 ? 't' : 'f');
    case SmallInt:
    case Integer:
    case BigInt:
      return append_chars(out, value_at<std::int64_t>(column, row));
    case Real:
      return append_float(out, static_cast<float>(value_at<double>(column, row)), 1e6F);
    case Double:
      return append_float(out, value_at<double>(column, row), 1e15);
    case Varbyte:
      return append_hex(out += "\\x", value_at<std::string>(column, row));
    case Uuid:
      return append_uuid(out, value_at<std::string>(column, row));
    case Date:
      return append_date(out, value_at<std::int64_t>(column, row));
    case Time:
      return append_clock(out, value_at<std::int64_t>(column, row), kMicros);
    case Timestamp:
    case TimestampNs:
      return append_timestamp(out, value_at<std::int64_t>(column, row), type == Timestamp ? kMicros : kNanos);
    case TimestampTz: {
      const auto& time = value_at<ZonedTime>(column, row);
      return append_timestamp(out, time.utc_micros, kMicros, time.offset_seconds);
    }
    case Interval:
      return append_interval(out, value_at<engine::Interval>(column, row));
    case Unknown:
    case Numeric:
    case Varchar:
    case Json:
      out += value_at<std::string>(column, row);
  }
}

void append_json(std::string& out, SqlType type, const ColumnValues& column, std::size_t row) {
  using enum SqlType;
  const bool is_float = type == Real || type == Double;
  if (column.nulls[row]) {
    out += "null";
  } else if (type == Boolean) {
    out += value_at<std::int64_t>(column, row) != 0 ? "true" : "false";
  } else if (type == SmallInt || type == Integer || type == BigInt || type == Numeric ||
             (is_float && std::isfinite(value_at<double>(column, row)))) {
    append_text(out, type, column, row);
  } else if (type == Json) {
    // In JSON text a line can break only between tokens, and the caller may be writing one value a line.
    const auto start = std::ssize(out);
    append_text(out, type, column, row);
    std::replace_if(out.begin() + start, out.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  } else if (type == Varchar) {
    append_json_string(out, value_at<std::string>(column, row));
  } else {
    append_text(out += type == Varbyte ? "\"\\" : "\"", type, column, row);
    out += '"';
  }
}

void append_json_string(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kEscapes = "\"\\bfnrt";
  out += '"';
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\') {
      out += c;
    } else if (const std::size_t index = kEscaped.find(c); index != std::string_view::npos) {
      (out += '\\') += kEscapes[index];
    } else {
      append_hex(out += "\\u00", {&c, 1});
    }
  }
  out += '"';
}

}  // namespace frazil::engine
