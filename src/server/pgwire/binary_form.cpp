#include "server/pgwire/binary_form.h"

#include <algorithm>
#include <format>
#include <limits>
#include <span>

#include "base/time_units.h"
#include "engine/text_form.h"
#include "server/pgwire/binary_numeric.h"
#include "server/pgwire/fields.h"

namespace frazil::server::pgwire {
namespace {

using engine::ColumnValues;
using engine::SqlType;

// PostgreSQL counts from 2000-01-01.
constexpr std::int64_t kEpochDays = 10'957;
constexpr std::int64_t kEpochMicros = kEpochDays * kMicrosPerDay;
constexpr std::uint32_t kMaxDimensions = 6;

// Moves a date or timestamp to another epoch. The two ends of each range stand for the infinities.
template <typename To, typename From>
To shifted(From value, std::int64_t shift) {
  using Range = std::numeric_limits<To>;
  if (value == std::numeric_limits<From>::min()) return Range::min();
  if (value == std::numeric_limits<From>::max()) return Range::max();
  To moved = 0;
  if (__builtin_add_overflow(value, shift, &moved) || moved == Range::min() || moved == Range::max()) {
    throw Error(ErrorKind::OutOfRange, "a date or timestamp is out of range");
  }
  return moved;
}

template <typename T>
std::string text_of(SqlType type, T value) {
  std::string text;
  engine::append_text(text, type, ColumnValues{{false}, std::vector<T>{std::move(value)}}, 0);
  return text;
}

std::string read_time(FieldReader& in) {
  const auto micros = in.integer<std::int64_t>();
  if (micros < 0 || micros > kMicrosPerDay) throw Error(ErrorKind::OutOfRange, "a time is out of range");
  return text_of(SqlType::Time, micros);
}

std::string read_time_with_zone(FieldReader& in) {
  const std::string time = read_time(in);
  const std::int64_t seconds_west = in.integer<std::int32_t>();
  return time + (seconds_west > 0 ? '-' : '+') + text_of(SqlType::Time, std::abs(seconds_west) * 1'000'000);
}

// Days and months have 32 bits each in PostgreSQL's form, and 16 in Redshift's.
engine::Interval read_interval(Oid oid, FieldReader& in) {
  if (oid == kYearToMonthOid) return {.months = in.integer<std::int32_t>()};
  engine::Interval interval{.micros = in.integer<std::int64_t>()};
  if (oid == kDayToSecondOid) return interval;
  const bool is_narrow = FieldReader(in).rest().size() == 2 * sizeof(std::int16_t);
  for (std::int32_t* part : {&interval.days, &interval.months}) {
    *part = is_narrow ? in.integer<std::int16_t>() : in.integer<std::int32_t>();
  }
  return interval;
}

std::string read_value(Oid oid, FieldReader& in) {
  if (oid == kOidOid) return std::to_string(in.integer<std::uint32_t>());
  if (oid == kTimeTzOid) return read_time_with_zone(in);
  if (oid == kJsonbOid && in.integer<char>() != 1) throw Error(ErrorKind::InvalidBinary, "unknown version of jsonb");

  using enum SqlType;
  switch (const SqlType type = oid == kUnknownOid ? Varchar : to_sql_type(oid)) {
    case Boolean:
      return text_of<std::int64_t>(type, in.integer<std::uint8_t>());
    case SmallInt:
      return std::to_string(in.integer<std::int16_t>());
    case Integer:
      return std::to_string(in.integer<std::int32_t>());
    case BigInt:
      return std::to_string(in.integer<std::int64_t>());
    case Numeric:
      return read_binary_numeric(in);
    case Real:
      return text_of<double>(type, std::bit_cast<float>(in.integer<std::uint32_t>()));
    case Double:
      return text_of(type, std::bit_cast<double>(in.integer<std::uint64_t>()));
    case Varchar:
    case Json:
      return std::string(in.rest());
    case Varbyte:
      return text_of(type, std::string(in.rest()));
    case Uuid:
      return text_of(type, std::string(in.bytes(16)));
    case Date:
      return text_of(type, shifted<std::int64_t>(in.integer<std::int32_t>(), kEpochDays));
    case Time:
      return read_time(in);
    case Timestamp:
      return text_of(type, shifted<std::int64_t>(in.integer<std::int64_t>(), kEpochMicros));
    case TimestampTz:
      return text_of(type, engine::ZonedTime{shifted<std::int64_t>(in.integer<std::int64_t>(), kEpochMicros)});
    case Interval:
      return text_of(type, read_interval(oid, in));
    default:
      throw Error(ErrorKind::Unsupported, std::format("the binary form of the type with OID {} is not supported", oid),
                  "Send the parameter as text.");
  }
}

std::string read_element(Oid type, FieldReader& in) {
  const auto size = in.integer<std::int32_t>();
  if (size == -1) return "NULL";
  std::string quoted = "\"";
  for (const char c : binary_to_text(type, in.bytes(static_cast<std::size_t>(size)))) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string read_elements(Oid type, std::span<const std::int32_t> sizes, FieldReader& in) {
  if (sizes.empty()) return read_element(type, in);
  std::string text = "{";
  for (std::int32_t index = 0; index < sizes.front(); ++index) {
    text.append(index > 0 ? "," : "").append(read_elements(type, sizes.subspan(1), in));
  }
  return text + '}';
}

std::string read_array(FieldReader& in) {
  const auto dimensions = in.integer<std::uint32_t>();
  in.integer<std::int32_t>();  // whether it holds nulls
  const auto type = in.integer<Oid>();
  if (dimensions > kMaxDimensions || element_type(type)) throw Error(ErrorKind::InvalidBinary, "invalid array header");
  std::vector<std::int32_t> sizes;
  while (sizes.size() < dimensions) {
    sizes.push_back(in.integer<std::int32_t>());
    in.integer<std::int32_t>();  // the lower bound
  }
  const bool empty = sizes.empty() || std::ranges::min(sizes) <= 0;
  return empty ? "{}" : read_elements(type, sizes, in);
}

}  // namespace

void append_binary(std::string& out, SqlType type, const ColumnValues& column, std::size_t row) {
  using enum SqlType;
  switch (type) {
    case Boolean:
      return out.push_back(static_cast<char>(engine::value_at<std::int64_t>(column, row)));
    case SmallInt:
      return append_integer<std::int16_t>(out, static_cast<std::int16_t>(engine::value_at<std::int64_t>(column, row)));
    case Integer:
      return append_integer<std::int32_t>(out, static_cast<std::int32_t>(engine::value_at<std::int64_t>(column, row)));
    case BigInt:
    case Time:
      return append_integer<std::int64_t>(out, engine::value_at<std::int64_t>(column, row));
    case Numeric:
      return append_binary_numeric(out, engine::value_at<std::string>(column, row));
    case Real:
      return append_integer<std::uint32_t>(
          out, std::bit_cast<std::uint32_t>(static_cast<float>(engine::value_at<double>(column, row))));
    case Double:
      return append_integer<std::uint64_t>(out, std::bit_cast<std::uint64_t>(engine::value_at<double>(column, row)));
    case Varbyte:
    case Uuid:
      out += engine::value_at<std::string>(column, row);
      return;
    case Date:
      return append_integer<std::int32_t>(
          out, shifted<std::int32_t>(engine::value_at<std::int64_t>(column, row), -kEpochDays));
    case Timestamp:
    case TimestampTz: {
      const auto micros = type == Timestamp ? engine::value_at<std::int64_t>(column, row)
                                            : engine::value_at<engine::ZonedTime>(column, row).utc_micros;
      return append_integer<std::int64_t>(out, shifted<std::int64_t>(micros, -kEpochMicros));
    }
    case Interval: {
      const auto& interval = engine::value_at<engine::Interval>(column, row);
      append_integer<std::int64_t>(out, interval.micros);
      append_integer<std::int32_t>(out, interval.days);
      return append_integer<std::int32_t>(out, interval.months);
    }
    default:
      return engine::append_text(out, type, column, row);
  }
}

std::string binary_to_text(Oid type, std::string_view bytes) {
  FieldReader in(bytes, ErrorKind::InvalidBinary);
  std::string text = element_type(type) ? read_array(in) : read_value(type, in);
  in.expect_end();
  return text;
}

}  // namespace frazil::server::pgwire
