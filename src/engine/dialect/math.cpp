// Functions of numbers whose type or whose errors are not DuckDB's.

#include <duckdb/common/types/decimal.hpp>

#include <algorithm>
#include <climits>
#include <cmath>

#include "engine/dialect/kernel.h"

namespace frazil::engine::dialect {
namespace {

ExpressionPtr resolve_on_number(Call& call) {
  call.read_super_as_number(0);
  return call.forward(std::string(call.name()));
}

// DuckDB would make an integer a float.
ExpressionPtr resolve_whole(Call& call) { return call.type(0).IsIntegral() ? call.take(0) : resolve_on_number(call); }

// DuckDB would let an integer that is rounded up wrap around.
ExpressionPtr resolve_round(Call& call) {
  if (call.size() == 1) return resolve_on_number(call);
  if (call.type(1).IsIntegral()) call.convert(1, LogicalType::INTEGER);
  const LogicalType type = call.type(0);
  if (!type.IsIntegral()) return resolve_on_number(call);
  call.convert(0, LogicalType::HUGEINT);
  return call.cast(call.forward("round"), type);
}

ExpressionPtr resolve_sign(Call& call) {
  if (!call.type(0).IsNumeric()) return call.forward("sign");
  const LogicalType type = call.is(0, LogicalTypeId::DECIMAL) ? LogicalType::DECIMAL(1, 0) : call.type(0);
  return call.cast(call.forward("sign"), type);
}

double checked_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) return result;
  if (base == 0) throw Error(ErrorKind::InvalidArgument, "zero raised to a negative power is undefined");
  if (std::isnan(result)) throw Error(ErrorKind::InvalidArgument, "a negative number has no fractional power");
  throw Error(ErrorKind::OutOfRange, "the result of power is out of range");
}

double checked_exp(double exponent) {
  const double result = std::exp(exponent);
  if (std::isfinite(result) || !std::isfinite(exponent)) return result;
  throw Error(ErrorKind::OutOfRange, "the result of exp is out of range");
}

std::optional<double> share_of(double value, double total) {
  return total == 0 ? std::nullopt : std::optional(value / total);
}

// DuckDB cuts a percentile of decimals at their own scale, after a step in floating point. So they are given the
// places that the fraction can add, and a few more, which are rounded off afterwards.
constexpr int kSparePlaces = 3;
constexpr int kMostFractionPlaces = 6;
constexpr int kMostInterpolatedScale = 18;

// The arguments are a value and the fraction.
ExpressionPtr resolve_before_percentile(Call& call) {
  if (!call.is(0, LogicalTypeId::DECIMAL)) return call.take(0);
  const int scale = duckdb::DecimalType::GetScale(call.type(0));
  if (scale > kMostInterpolatedScale) return call.take(0, LogicalType::DOUBLE);
  const int fraction = call.is(1, LogicalTypeId::DECIMAL) ? duckdb::DecimalType::GetScale(call.type(1)) : INT_MAX;
  const int added = std::min(fraction, kMostFractionPlaces) + kSparePlaces;
  const int width = duckdb::DecimalType::GetWidth(call.type(0)) + added;
  return call.take(0, LogicalType::DECIMAL(std::min<int>(width, duckdb::Decimal::MAX_WIDTH_DECIMAL), scale + added));
}

ExpressionPtr resolve_after_percentile(Call& call) {
  if (!call.is(0, LogicalTypeId::DECIMAL)) return call.take(0);
  const int scale = duckdb::DecimalType::GetScale(call.type(0)) - kSparePlaces;
  return call.apply("round", call.take(0), bound_constant(scale));
}

constexpr auto kMathRules = std::to_array<Rule>({
    {"abs", 1, 1, resolve_on_number},
    {"round", 1, 2, resolve_round},
    {"ceil", 1, 1, resolve_whole},
    {"floor", 1, 1, resolve_whole},
    {"sign", 1, 1, resolve_sign},
    {"power", 2, 2, kernel_rule<checked_power>},
    {"exp", 1, 1, kernel_rule<checked_exp>},
    {"dlog1", 1, 1, [](Call& call) { return call.forward("ln"); }},
    {"dlog10", 1, 1, [](Call& call) { return call.forward("log10"); }},
    {"share_of", 2, 2, kernel_rule<share_of>},
    {"before_percentile", 2, 2, resolve_before_percentile},
    {"after_percentile", 1, 1, resolve_after_percentile},
});

}  // namespace

std::span<const Rule> math_rules() { return kMathRules; }

}  // namespace frazil::engine::dialect
