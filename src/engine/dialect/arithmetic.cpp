// The types of `+`, `-`, `*`, `/` and `%`, and division by zero.

#include <duckdb/common/types/decimal.hpp>

#include "engine/dialect/kernel.h"
#include "iceberg/decimal_bytes.h"

namespace frazil::engine::dialect {
namespace {

using UInt128 = __uint128_t;

constexpr int kMaxPrecision = duckdb::Decimal::MAX_WIDTH_DECIMAL;
// DuckDB keeps the result of two decimals that are no wider than this as narrow, and fails if it does not fit.
constexpr int kNarrowPrecision = duckdb::Decimal::MAX_WIDTH_INT64;
constexpr int kLeastQuotientScale = 4;
constexpr auto kDecimalLimit = static_cast<UInt128>(iceberg::decimal_limit(kMaxPrecision));

Error division_by_zero() { return {ErrorKind::DivisionByZero, "division by zero"}; }
Error numeric_overflow() {
  return {ErrorKind::OutOfRange, "numeric data overflow: the result has more than 38 digits"};
}

struct Digits {
  int precision = 0;
  int scale = 0;

  int whole() const { return precision - scale; }
  LogicalType type() const { return LogicalType::DECIMAL(std::min(precision, kMaxPrecision), scale); }
};

// An integer counts as the decimal that holds its type.
Digits digits_of(const LogicalType& type) {
  std::uint8_t precision = 0;
  std::uint8_t scale = 0;
  type.GetDecimalProperties(precision, scale);
  return {std::min<int>(precision, kMaxPrecision), scale};
}

bool is_exact(const LogicalType& type) { return type.IsIntegral() || type.id() == LogicalTypeId::DECIMAL; }

bool is_timestamp(const LogicalType& type) {
  return type.id() == LogicalTypeId::TIMESTAMP || type.id() == LogicalTypeId::TIMESTAMP_TZ;
}

bool is_decimal_operation(const Call& call) {
  return is_exact(call.type(0)) && is_exact(call.type(1)) &&
         (call.is(0, LogicalTypeId::DECIMAL) || call.is(1, LogicalTypeId::DECIMAL));
}

// A super value counts as the double that it holds, and a real beside any other kind of number as a double too.
void widen_operands(Call& call) {
  for (const std::size_t side : {0, 1}) call.read_super_as_number(side);
  for (const std::size_t side : {0, 1}) {
    if (call.is(side, LogicalTypeId::FLOAT) && is_exact(call.type(1 - side))) call.convert(side, LogicalType::DOUBLE);
  }
}

// A whole number that is added to a date or a timestamp counts days.
void count_days(Call& call, std::size_t moment, std::size_t days) {
  if (!call.type(days).IsIntegral()) return;
  if (call.is(moment, LogicalTypeId::DATE)) {
    call.convert(days, LogicalType::INTEGER);
  } else if (is_timestamp(call.type(moment))) {
    call[days] = call.apply("to_days", call.take(days, LogicalType::INTEGER));
  }
}

// A quoted number is of the kind of the number beside it. A null one is how a parameter is tried, which beside an
// integer stays refused.
void adopt_quoted_number(Call& call) {
  for (const std::size_t side : {0, 1}) {
    const LogicalType other = call.type(1 - side);
    if (!call.is(side, LogicalTypeId::VARCHAR) || !other.IsNumeric()) continue;
    if (other.id() == LogicalTypeId::DECIMAL) {
      call.read_as_decimal(side);
    } else if (const auto text = call.constant(side); text && !text->IsNull()) {
      call.convert(side, other.IsIntegral() ? other : LogicalType::DOUBLE);
    }
  }
}

ExpressionPtr resolve_sum_or_difference(Call& call, const char* symbol) {
  adopt_quoted_number(call);
  widen_operands(call);
  count_days(call, 0, 1);
  if (is_decimal_operation(call)) {
    const Digits left = digits_of(call.type(0));
    const Digits right = digits_of(call.type(1));
    const int scale = std::max(left.scale, right.scale);
    const Digits sum{std::max(left.whole(), right.whole()) + 1 + scale, scale};
    if (sum.precision > kNarrowPrecision && std::max(left.precision, right.precision) <= kNarrowPrecision) {
      call.convert(0, Digits{std::max(sum.precision - 1, kNarrowPrecision + 1), scale}.type());
    }
  }
  return call.forward(symbol);
}

ExpressionPtr resolve_add_values(Call& call) {
  count_days(call, 1, 0);
  return resolve_sum_or_difference(call, "+");
}

ExpressionPtr resolve_add(Call& call) {
  const auto both_are = [&](LogicalTypeId type) { return call.is(0, type) && call.is(1, type); };
  return both_are(LogicalTypeId::VARCHAR) || both_are(LogicalTypeId::BLOB) ? call.forward("||")
                                                                           : resolve_add_values(call);
}

ExpressionPtr resolve_subtract(Call& call) {
  // A text beside a date is a date. A null one is how a parameter is tried, which must be left to pass for days.
  for (const std::size_t side : {0, 1}) {
    if (!call.is(side, LogicalTypeId::VARCHAR) || !call.is(1 - side, LogicalTypeId::DATE)) continue;
    if (const auto text = call.constant(side); !text || !text->IsNull()) call.convert(side, LogicalType::DATE);
  }
  // Beside a timestamp it is one too, unless it reads as a length of time.
  for (const std::size_t side : {0, 1}) {
    const LogicalType other = call.type(1 - side);
    const std::optional<duckdb::Value> text = call.quoted(side);
    if (!text || text->IsNull() || !is_timestamp(other)) continue;
    duckdb::Value length;
    std::string fault;
    const bool is_length = side == 1 && text->ToString().find_first_not_of("0123456789") != std::string::npos &&
                           text->DefaultTryCastAs(LogicalType::INTERVAL, length, &fault);
    call.convert(side, is_length ? LogicalType::INTERVAL : other);
  }
  return resolve_sum_or_difference(call, "-");
}

UInt128 magnitude(Int128 value) { return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value); }

ExpressionPtr resolve_multiply(Call& call) {
  adopt_quoted_number(call);
  widen_operands(call);
  // DuckDB would narrow the factor of an interval to 32 bits, too few for the milliseconds since 1970.
  for (const std::size_t side : {0, 1}) {
    if (call.is(side, LogicalTypeId::BIGINT) && call.is(1 - side, LogicalTypeId::INTERVAL)) {
      call.convert(side, LogicalType::DOUBLE);
    }
  }
  if (!is_decimal_operation(call)) return call.forward("*");
  const Digits left = digits_of(call.type(0));
  const Digits right = digits_of(call.type(1));
  const Digits product{left.precision + right.precision + 1, left.scale + right.scale};
  if (product.precision <= kNarrowPrecision + 1 || product.scale > kMaxPrecision) return call.forward("*");
  call.convert(0, left.type());
  call.convert(1, right.type());
  const auto multiply = [](Unscaled a, Unscaled b) {
    // Most values fit 64 bits whatever their type, and the product of two such has no more than 38 digits.
    const auto short_a = static_cast<std::int64_t>(a.value);
    const auto short_b = static_cast<std::int64_t>(b.value);
    if (short_a == a.value && short_b == b.value) return Unscaled{Int128{short_a} * short_b};
    Unscaled result;
    if (__builtin_mul_overflow(a.value, b.value, &result.value) || magnitude(result.value) >= kDecimalLimit) {
      throw numeric_overflow();
    }
    return result;
  };
  return run_kernel(call, multiply, product.type());
}

// One step of a long division: gives the quotient's next digit. Ten times the remainder may not fit 128 bits.
int next_digit(UInt128& remainder, UInt128 divisor) {
  const UInt128 step = std::exchange(remainder, 0);
  int digit = 0;
  for (int times = 0; times < 10; ++times) {
    remainder += step;
    if (remainder < divisor) continue;
    remainder -= divisor;
    ++digit;
  }
  return digit;
}

// dividend * 10^digits / divisor, a digit at a time, for when the product has more than 128 bits.
UInt128 long_division(UInt128 dividend, UInt128 divisor, int digits) {
  UInt128 quotient = dividend / divisor;
  UInt128 remainder = dividend % divisor;
  for (; digits > 0; --digits) {
    if (quotient >= kDecimalLimit / 10) throw numeric_overflow();
    quotient = (quotient * 10) + next_digit(remainder, divisor);
  }
  return quotient;
}

ExpressionPtr divide_decimals(Call& call) {
  const Digits left = digits_of(call.type(0));
  const Digits right = digits_of(call.type(1));
  const int whole = left.whole() + right.scale;
  const int scale = std::max(kLeastQuotientScale, std::min(left.scale + right.whole() + 1, kMaxPrecision - whole));
  const int shift = scale - left.scale + right.scale;
  const auto factor = static_cast<UInt128>(iceberg::decimal_limit(std::min(std::abs(shift), kMaxPrecision)));
  call.convert(0, left.type());
  call.convert(1, right.type());
  const auto divide = [shift, factor](Unscaled a, Unscaled b) {
    if (b.value == 0) throw division_by_zero();
    UInt128 quotient = 0;
    if (shift < 0) {
      quotient = magnitude(a.value) / magnitude(b.value) / factor;
    } else if (shift > kMaxPrecision || __builtin_mul_overflow(magnitude(a.value), factor, &quotient)) {
      quotient = long_division(magnitude(a.value), magnitude(b.value), shift);
    } else {
      quotient /= magnitude(b.value);
    }
    if (quotient >= kDecimalLimit) throw numeric_overflow();
    return Unscaled{(a.value < 0) == (b.value < 0) ? static_cast<Int128>(quotient) : -static_cast<Int128>(quotient)};
  };
  return run_kernel(call, divide, Digits{whole + scale, scale}.type());
}

// Null divided by zero is null.
void refuse_zero_divisors(DataChunk& input) {
  Vector zero(duckdb::Value(0).DefaultCastAs(input.data[1].GetType()));
  duckdb::SelectionVector rows(input.size());
  const idx_t count = duckdb::VectorOperations::Equals(input.data[1], zero, nullptr, input.size(), &rows, nullptr);
  for (idx_t index = 0; index < count; ++index) {
    if (!input.data[0].GetValue(rows.get_index(index)).IsNull()) throw_into_duckdb(division_by_zero());
  }
}

// DuckDB's own operator, which would give null or infinity for a divisor of zero.
ExpressionPtr checking_divisor(Call& call, const char* symbol) {
  const std::optional<duckdb::Value> divisor = call.type(1).IsNumeric() ? call.constant(1) : std::nullopt;
  const bool is_safe = divisor && (divisor->IsNull() || divisor->GetValue<double>() != 0);
  ExpressionPtr division = call.forward(symbol);
  if (is_safe || division->type != ExpressionType::BOUND_FUNCTION) return division;
  auto& bound = division->Cast<duckdb::BoundFunctionExpression>();
  bound.is_operator = false;
  bound.function.name = function_of(call.name());
  bound.function.function = [divide = bound.function.function](DataChunk& input, auto& state, Vector& result) {
    refuse_zero_divisors(input);
    divide(input, state, result);
  };
  return division;
}

void settle_division(Call& call) {
  for (const std::size_t side : {0, 1}) {
    const bool other_may_be_whole = call.type(1 - side).IsIntegral() || call.is(1 - side, LogicalTypeId::VARIANT);
    if (call.is(side, LogicalTypeId::VARIANT) && other_may_be_whole) {
      call.refuse("Cast the super value to bigint or to float, to say whether the fraction counts.");
    }
    const bool has_no_type = call.is(side, LogicalTypeId::UNKNOWN) || call.is(side, LogicalTypeId::SQLNULL);
    if (has_no_type && call.is(1 - side, LogicalTypeId::DECIMAL)) call.convert(side, LogicalType(call.type(1 - side)));
  }
  adopt_quoted_number(call);
  widen_operands(call);
}

ExpressionPtr resolve_divide(Call& call) {
  settle_division(call);
  if (is_decimal_operation(call)) return divide_decimals(call);
  return checking_divisor(call, call.is(0, LogicalTypeId::INTERVAL) ? "/" : "//");
}

// For decimals that no one type holds, of which DuckDB would make floats. The remainder is no larger than either.
ExpressionPtr wide_remainder(Call& call, Digits left, Digits right) {
  call.convert(0, left.type());
  call.convert(1, right.type());
  const int shift = right.scale - left.scale;
  const auto remainder_of = [shift](Unscaled a, Unscaled b) {
    if (b.value == 0) throw division_by_zero();
    UInt128 divisor = magnitude(b.value);
    const auto factor = static_cast<UInt128>(iceberg::decimal_limit(std::max(-shift, 0)));
    if (__builtin_mul_overflow(divisor, factor, &divisor)) return a;
    UInt128 remainder = magnitude(a.value) % divisor;
    for (int digit = 0; digit < shift; ++digit) next_digit(remainder, divisor);
    return Unscaled{a.value < 0 ? -static_cast<Int128>(remainder) : static_cast<Int128>(remainder)};
  };
  const int scale = std::max(left.scale, right.scale);
  return run_kernel(call, remainder_of, Digits{std::min(left.whole(), right.whole()) + scale, scale}.type());
}

ExpressionPtr resolve_mod(Call& call) {
  settle_division(call);
  if (is_decimal_operation(call)) {
    const Digits left = digits_of(call.type(0));
    const Digits right = digits_of(call.type(1));
    const int common = std::max(left.whole(), right.whole()) + std::max(left.scale, right.scale);
    if (common > kMaxPrecision) return wide_remainder(call, left, right);
  }
  return checking_divisor(call, "%");
}

constexpr auto kArithmeticRules = std::to_array<Rule>({
    {"add", 2, 2, resolve_add},
    {"add_values", 2, 2, resolve_add_values},
    {"subtract", 2, 2, resolve_subtract},
    {"multiply", 2, 2, resolve_multiply},
    {"divide", 2, 2, resolve_divide},
    {"mod", 2, 2, resolve_mod},
});

}  // namespace

std::span<const Rule> arithmetic_rules() { return kArithmeticRules; }

}  // namespace frazil::engine::dialect
