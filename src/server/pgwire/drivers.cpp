#include "server/pgwire/drivers.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/time_units.h"
#include "engine/text_form.h"
#include "server/pgwire/binary_form.h"
#include "server/pgwire/fields.h"
#include "server/pgwire/startup.h"

namespace frazil::server::pgwire {
namespace {

using engine::SqlType;

constexpr std::string_view kByteaPrefix = "\\x";

// Its days and months have 16 bits each.
void append_redshift_interval(std::string& out, engine::Interval interval) {
  std::int64_t spilled = 0;
  const std::int32_t spare_days = std::in_range<std::int16_t>(interval.days) ? 0 : std::exchange(interval.days, 0);
  if (!std::in_range<std::int16_t>(interval.months) || __builtin_mul_overflow(spare_days, kMicrosPerDay, &spilled) ||
      __builtin_add_overflow(interval.micros, spilled, &interval.micros)) {
    throw Error(ErrorKind::OutOfRange, "an interval is too long for Redshift's driver", "Cast it to varchar.");
  }
  append_integer<std::int64_t>(out, interval.micros);
  append_integer<std::int16_t>(out, static_cast<std::int16_t>(interval.days));
  append_integer<std::int16_t>(out, static_cast<std::int16_t>(interval.months));
}

}  // namespace

Driver identify_driver(const StartupParameters& parameters) {
  if (!is_redshift_driver(parameters)) return Driver::Postgres;
  const bool is_python = std::ranges::any_of(parameters, [](const auto& parameter) {
    return parameter.first == "driver_version" && parameter.second.contains("Python");
  });
  return is_python ? Driver::RedshiftPython : Driver::RedshiftJdbc;
}

WireType to_wire_type(SqlType type, Driver driver) {
  if (driver == Driver::Postgres) return to_wire_type(type);
  if (type == SqlType::Json) return {kSuperOid};
  // From Redshift, Python gets the hex digits. Told of a varbyte in PostgreSQL's layout, it would decode them as UTF-8.
  if (type == SqlType::Varbyte && driver == Driver::RedshiftJdbc) return {kVarbyteOid};
  return to_wire_type(type == SqlType::Varbyte || type == SqlType::Uuid ? SqlType::Varchar : type);
}

void append_value(std::string& out, Driver driver, bool is_binary, SqlType type, const engine::ColumnValues& column,
                  std::size_t row) {
  if (driver != Driver::Postgres && (type == SqlType::Varbyte || type == SqlType::Uuid)) {
    const std::size_t start = out.size();
    engine::append_text(out, type, column, row);
    if (type == SqlType::Varbyte) out.erase(start, kByteaPrefix.size());
  } else if (driver != Driver::Postgres && type == SqlType::Interval && is_binary) {
    append_redshift_interval(out, engine::value_at<engine::Interval>(column, row));
  } else {
    (is_binary ? append_binary : engine::append_text)(out, type, column, row);
  }
}

// Python sends `bytes` as bare hex digits of no type.
std::string standard_text(Driver driver, Oid declared, Oid told, std::string_view text) {
  const bool is_hex =
      declared == kVarbyteOid || (driver == Driver::RedshiftPython && to_sql_type(told) == SqlType::Varbyte);
  return std::string(is_hex && !text.starts_with(kByteaPrefix) ? kByteaPrefix : "").append(text);
}

}  // namespace frazil::server::pgwire
