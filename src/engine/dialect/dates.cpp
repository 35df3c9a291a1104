// The clock, date arithmetic, and the fields of dates.

#include "base/text.h"
#include "engine/dialect/calendar.h"
#include "engine/dialect/date_parts.h"
#include "engine/dialect/kernel.h"
#include "engine/dialect/time_zone.h"

namespace frazil::engine::dialect {
namespace {

using duckdb::dtime_t;
using duckdb::timestamp_t;
using duckdb::timestamp_tz_t;

// All calls of GETDATE in a statement agree.
class StatementClock final : public duckdb::ClientContextState {
 public:
  timestamp_t start() {
    if (!start_) start_ = duckdb::Timestamp::GetCurrentTimestamp();
    return *start_;
  }

  void QueryBegin(ClientContext& /*context*/) override { start_.reset(); }
  void QueryEnd() override { start_.reset(); }

 private:
  std::optional<timestamp_t> start_;
};

ExpressionPtr resolve_getdate(Call& call) {
  const timestamp_t start = call.context().registered_state->GetOrCreate<StatementClock>("statement clock")->start();
  const timestamp_tz_t whole_seconds(start.value - (start.value % kMicrosPerSecond));
  return call.cast(bound_constant(duckdb::Value::TIMESTAMPTZ(whole_seconds)), LogicalType::TIMESTAMP);
}

// The part that the first argument names. A null one makes the result null, whichever stands in for it.
const DatePart& named_part(Call& call, bool is_unit) {
  const std::string name = call.constant_text(0).value_or("second");
  const DatePart* part = find_date_part(name);
  if (part != nullptr && (!is_unit || part->months + part->microseconds > 0)) return *part;
  throw Error(ErrorKind::InvalidArgument, std::format("{} does not know the date part \"{}\"", call.name(), name),
              "Use year, quarter, month, week, day, hour, minute, second, millisecond or microsecond.");
}

bool is_within_day(const DatePart& unit) { return unit.months == 0 && unit.microseconds < kMicrosPerDay; }

timestamp_t on_day(duckdb::date_t first, int day, std::int64_t time) {
  return checked_timestamp(((Int128{first.days} + day - 1) * kMicrosPerDay) + time);
}

int days_in_month(duckdb::date_t first) {
  return duckdb::Date::MonthDays(duckdb::Date::ExtractYear(first), duckdb::Date::ExtractMonth(first));
}

timestamp_t add_units(const DatePart& unit, std::int64_t count, timestamp_t moment) {
  if (!duckdb::Timestamp::IsFinite(moment)) return moment;
  if (unit.months == 0) return checked_timestamp(moment.value + (Int128{count} * unit.microseconds));
  const CivilTime from(moment);
  const duckdb::date_t first = month_start(from.months() + (Int128{count} * unit.months));
  // Twelve months after 29 February is the 28th, but a year after it is 1 March.
  return on_day(first, unit.months >= 12 ? from.day : std::min(from.day, days_in_month(first)), from.time);
}

ExpressionPtr resolve_dateadd(Call& call) {
  const DatePart* unit = &named_part(call, true);
  if (call.is(2, LogicalTypeId::TIME)) {
    if (!is_within_day(*unit)) call.refuse("A time of day has no such part.");
    return run_kernel(call, [unit](std::string_view /*part*/, std::int64_t count, dtime_t time) {
      const std::int64_t step = count % (kMicrosPerDay / unit->microseconds) * unit->microseconds;
      return dtime_t(floor_mod(time.micros + step, kMicrosPerDay));
    });
  }
  if (!call.is(2, LogicalTypeId::TIMESTAMP_TZ)) {
    return run_kernel(call, [unit](std::string_view /*part*/, std::int64_t count, timestamp_t moment) {
      return add_units(*unit, count, moment);
    });
  }
  if (is_within_day(*unit)) {
    return run_kernel(call, [unit](std::string_view /*part*/, std::int64_t count, timestamp_tz_t instant) {
      return timestamp_tz_t(add_units(*unit, count, instant));
    });
  }
  call.convert(2, LogicalType::TIMESTAMP);
  return call.cast(call.forward(function_of("dateadd")), LogicalType::TIMESTAMP_TZ);
}

// The number of the unit that a moment lies in.
std::int64_t unit_number(const DatePart& unit, timestamp_t moment) {
  if (unit.months == 0) {
    // Weeks start on Sunday, and 1970 started on a Thursday.
    const std::int64_t micros = checked_timestamp(moment.value).value;
    if (unit.name == "week") return floor_div(floor_div(micros, kMicrosPerDay) + 4, 7);
    return floor_div(micros, unit.microseconds);
  }
  // Centuries and millennia start in a year that ends in 1.
  return floor_div(CivilTime(moment).months() - (unit.months >= 1200 ? 12 : 0), unit.months);
}

std::int64_t boundaries_between(const DatePart& unit, timestamp_t from, timestamp_t to) {
  std::int64_t count = 0;
  if (__builtin_sub_overflow(unit_number(unit, to), unit_number(unit, from), &count)) {
    throw Error(ErrorKind::OutOfRange, "the result of datediff is out of range");
  }
  return count;
}

ExpressionPtr resolve_datediff(Call& call) {
  const DatePart* unit = &named_part(call, true);
  const auto either_is = [&](LogicalTypeId type) { return call.is(1, type) || call.is(2, type); };
  if (either_is(LogicalTypeId::TIME)) {
    if (!is_within_day(*unit)) call.refuse("A time of day has no such part.");
    return run_kernel(call, [unit](std::string_view /*part*/, dtime_t from, dtime_t to) {
      return boundaries_between(*unit, timestamp_t(from.micros), timestamp_t(to.micros));
    });
  }
  // Hours are those that passed, even if the session's clocks were changed meanwhile.
  if (either_is(LogicalTypeId::TIMESTAMP_TZ) && is_within_day(*unit)) {
    return run_kernel(call, [unit](std::string_view /*part*/, timestamp_tz_t from, timestamp_tz_t to) {
      return boundaries_between(*unit, from, to);
    });
  }
  // DuckDB's cast to a timestamp would take longer than the rest.
  if (call.is(1, LogicalTypeId::DATE) && call.is(2, LogicalTypeId::DATE)) {
    return run_kernel(call, [unit, is_day = unit->microseconds == kMicrosPerDay](
                                std::string_view /*part*/, duckdb::date_t from, duckdb::date_t to) {
      const timestamp_t start = on_day(from, 1, 0);
      const timestamp_t end = on_day(to, 1, 0);
      return is_day ? std::int64_t{to.days} - from.days : boundaries_between(*unit, start, end);
    });
  }
  return run_kernel(call, [unit](std::string_view /*part*/, timestamp_t from, timestamp_t to) {
    return boundaries_between(*unit, from, to);
  });
}

// A text, a super value or a parameter is read as a timestamp.
void settle_moment(Call& call, std::size_t index) {
  if (!call.type(index).IsTemporal() && !call.is(index, LogicalTypeId::INTERVAL)) {
    if (call.type(index).IsNumeric()) call.refuse();
    call.convert(index, LogicalType::TIMESTAMP);
  }
}

// DuckDB counts the seconds in with their fractions, and decades from 0.
ExpressionPtr field_of(Call& call, bool keeps_fraction) {
  const std::string_view part = named_part(call, false).name;
  if (call.constant(0).value_or(duckdb::Value()).IsNull()) return bound_constant(duckdb::Value());
  settle_moment(call, 1);
  const bool is_span = call.is(1, LogicalTypeId::INTERVAL);
  const auto field = [&](std::string_view name) {
    return call.apply("date_part", bound_constant(std::string(name)), call.take(1));
  };
  if (part == "second" && keeps_fraction) return call.apply("/", field("microsecond"), bound_constant(1e6));
  if (part == "epoch" && !keeps_fraction) return call.apply("floor", field(part));
  if (part == "millisecond") return call.apply("%", field(part), bound_constant(1000));
  if (part == "microsecond") return call.apply("%", field(part), bound_constant(keeps_fraction ? 1'000'000 : 1000));
  if (part == "decade" && !is_span) return call.apply("+", field(part), bound_constant(1));
  return field(part);
}

ExpressionPtr resolve_extract(Call& call) {
  const bool is_epoch = named_part(call, false).name == "epoch";
  return call.cast(field_of(call, false), is_epoch ? LogicalType::BIGINT : LogicalType::INTEGER);
}

ExpressionPtr resolve_date_trunc(Call& call) {
  settle_moment(call, 1);
  const std::optional<duckdb::Value> name = call.constant(0);
  const DatePart* part = name ? find_date_part(name->ToString()) : nullptr;
  if (part != nullptr) call[0] = bound_constant(std::string(part->name));
  if (part == nullptr || part->months < 1200 || call.is(1, LogicalTypeId::INTERVAL)) return call.forward("date_trunc");
  // DuckDB starts centuries and millennia a year early.
  const auto year = [] { return bound_constant(duckdb::Value::INTERVAL(12, 0, 0)); };
  call[1] = call.apply("-", call.take(1), year());
  return call.apply("+", call.forward("date_trunc"), year());
}

ExpressionPtr resolve_trunc(Call& call) {
  call.read_super_as_number(0);
  return call.size() == 1 && call.type(0).IsTemporal() ? call.take(0, LogicalType::DATE) : call.forward("trunc");
}

timestamp_t add_months(timestamp_t moment, std::int64_t count) {
  if (!duckdb::Timestamp::IsFinite(moment)) return moment;
  const CivilTime from(moment);
  const duckdb::date_t first = month_start(from.months() + Int128{count});
  return on_day(first, std::min(from.is_month_end() ? 31 : from.day, days_in_month(first)), from.time);
}

double months_between(timestamp_t later, timestamp_t earlier) {
  const CivilTime to(later);
  const CivilTime from(earlier);
  const auto months = static_cast<double>(to.months() - from.months());
  if (to.day == from.day || (to.is_month_end() && from.is_month_end())) return months;
  const std::int64_t rest = ((to.day - from.day) * kMicrosPerDay) + to.time - from.time;
  return months + (static_cast<double>(rest) / (31.0 * kMicrosPerDay));
}

duckdb::date_t next_day(timestamp_t moment, std::string_view name) {
  const CivilTime from(moment);
  // M, W and F need no second letter.
  const bool is_clear = name.size() > 1 || (name.size() == 1 && std::string_view("mwf").contains(to_lower(name[0])));
  for (int day = 0; is_clear && day < 7; ++day) {
    if (!equals_ignoring_case(kDayNames[day].substr(0, name.size()), name)) continue;
    return from.date + (floor_mod(day - from.weekday() - 1, 7) + 1);
  }
  throw Error(ErrorKind::InvalidArgument, std::format("\"{}\" is not a day of the week", name));
}

ExpressionPtr resolve_convert_timezone(Call& call) {
  if (call.size() == 2) call.insert(0, "UTC");
  // An instant counts by its time in UTC, which is what a table of version 2 shows, and not by the session's zone.
  if (call.is(2, LogicalTypeId::TIMESTAMP_TZ)) {
    call[2] = call.apply(function_of("timezone"), bound_constant("UTC"), call.take(2));
  }
  return run_kernel(call, [from = Memo<TimeZone>(), to = Memo<TimeZone>()](
                              std::string_view source, std::string_view target, timestamp_t local) mutable {
    if (!duckdb::Timestamp::IsFinite(local)) return local;
    const timestamp_t instant = checked_timestamp(Int128{local.value} - from.of(source).offset_of(local.value));
    return checked_timestamp(Int128{instant.value} + to.of(target).offset_at(instant.value));
  });
}

// AT TIME ZONE. DuckDB would take PST for Los Angeles, in summer too, and BST for Bangladesh.
ExpressionPtr resolve_at_time_zone(Call& call) {
  if (call.size() == 1 || call.is(0, LogicalTypeId::INTERVAL) || call.is(1, LogicalTypeId::TIME_TZ) ||
      call.is(1, LogicalTypeId::TIME)) {
    return call.forward("timezone");
  }
  if (call.is(1, LogicalTypeId::TIMESTAMP) || call.is(1, LogicalTypeId::TIMESTAMP_NS)) {
    return run_kernel(call, [zones = Memo<TimeZone>()](std::string_view zone, timestamp_t local) mutable {
      if (!duckdb::Timestamp::IsFinite(local)) return timestamp_tz_t(local);
      return timestamp_tz_t(checked_timestamp(Int128{local.value} - zones.of(zone).offset_of(local.value)));
    });
  }
  return run_kernel(call, [zones = Memo<TimeZone>()](std::string_view zone, timestamp_tz_t instant) mutable {
    if (!duckdb::Timestamp::IsFinite(instant)) return timestamp_t(instant.value);
    return checked_timestamp(Int128{instant.value} + zones.of(zone).offset_at(instant.value));
  });
}

constexpr auto kDateRules = std::to_array<Rule>({
    {"getdate", 0, 0, resolve_getdate},
    {"sysdate", 0, 0, [](Call& call) { return call.cast(call.apply("now"), LogicalType::TIMESTAMP); }},
    {"dateadd", 3, 3, resolve_dateadd},
    {"datediff", 3, 3, resolve_datediff},
    {"date_part", 2, 2, [](Call& call) { return call.cast(field_of(call, true), LogicalType::DOUBLE); }},
    {"extract", 2, 2, resolve_extract},
    {"date_part_year", 1, 1, kernel_rule<+[](timestamp_t moment) { return CivilTime(moment).year; }>},
    {"date_trunc", 2, 2, resolve_date_trunc},
    {"trunc", 1, 2, resolve_trunc},
    {"add_months", 2, 2, kernel_rule<add_months>},
    {"months_between", 2, 2, kernel_rule<months_between>},
    {"next_day", 2, 2, kernel_rule<next_day>},
    {"last_day", 1, 1, [](Call& call) { return call.apply("last_day", call.take(0, LogicalType::DATE)); }},
    {"convert_timezone", 2, 3, resolve_convert_timezone},
    {"timezone", 1, 2, resolve_at_time_zone},
});

}  // namespace

std::span<const Rule> date_rules() { return kDateRules; }

}  // namespace frazil::engine::dialect
