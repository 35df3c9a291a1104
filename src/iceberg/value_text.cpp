#include "iceberg/value_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "iceberg/calendar.h"
#include "iceberg/time_text.h"

namespace frazil::iceberg {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::size_t kUuidTextSize = 36;
constexpr std::array<std::size_t, 4> kUuidDashes = {8, 13, 18, 23};

bool is_temporal(TypeId type) { return type == TypeId::Date || type == TypeId::Time || is_timestamp(type); }

// The shortest text that reads back the same. It never looks like an integer, which other engines would refuse.
template <typename Real>
std::string real_text(Real number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  std::array<char, 32> buffer{};
  const std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string decimal_text(Int128 unscaled, int scale) {
  std::string text;
  Int128 rest = unscaled;
  for (int place = 0; rest != 0 || place <= scale; ++place, rest /= 10) {
    if (place == scale && scale > 0) text += '.';
    text += static_cast<char>('0' + std::abs(static_cast<int>(rest % 10)));
  }
  if (unscaled < 0) text += '-';
  std::ranges::reverse(text);
  return text;
}

std::string uuid_text(std::string_view bytes) {
  std::string text = to_hex(bytes);
  for (const std::size_t dash : kUuidDashes) text.insert(std::min(dash, text.size()), 1, '-');
  return text;
}

// `digits` times ten to the power of `shift`, if that is a whole number of at most `precision` digits.
std::optional<Int128> shifted(std::string digits, std::int64_t shift, int precision) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return 0;
  for (; shift < 0 && digits.ends_with('0'); ++shift) digits.pop_back();
  if (shift < 0 || std::ssize(digits) + shift > precision) return std::nullopt;
  digits.append(static_cast<std::size_t>(shift), '0');
  Int128 number = 0;
  for (const char digit : digits) number = (number * 10) + (digit - '0');
  return number;
}

std::optional<Int128> parse_decimal(const Type& type, std::string_view text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (sign < 0 || text.starts_with('+')) text.remove_prefix(1);
  std::int64_t shift = type.scale;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view after = text.substr(mark + 1);
    const auto exponent = parse_number<int>(after.substr(after.starts_with('+') ? 1 : 0));
    if (!exponent) return std::nullopt;
    shift += *exponent;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    shift -= static_cast<std::int64_t>(digits.size() - point);
  }
  return shifted(std::move(digits), shift, type.precision).transform([sign](Int128 number) { return sign * number; });
}

std::optional<std::string> parse_hex(std::string_view text) {
  if (text.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); i += 2) {
    const std::size_t high = kHexDigits.find(to_lower(text[i]));
    const std::size_t low = kHexDigits.find(to_lower(text[i + 1]));
    if (high == std::string_view::npos || low == std::string_view::npos) return std::nullopt;
    bytes += static_cast<char>((high * 16) + low);
  }
  return bytes;
}

std::optional<std::string> parse_uuid(std::string_view text) {
  if (text.size() != kUuidTextSize) return std::nullopt;
  std::string hex(text);
  std::erase(hex, '-');
  auto bytes = parse_hex(hex);
  return bytes && equals_ignoring_case(uuid_text(*bytes), text) ? bytes : std::nullopt;
}

std::optional<Value> try_from_text(const Type& type, std::string_view text) {
  using enum TypeId;
  switch (type.id) {
    case Boolean:
      if (text != "true" && text != "false") return std::nullopt;
      return text == "true";
    case Int:
      return parse_number<std::int32_t>(text).transform([](std::int64_t number) { return number; });
    case Long:
      return parse_number<std::int64_t>(text);
    case Float:
      return parse_number<float>(text).transform([](double number) { return number; });
    case Double:
      return parse_number<double>(text);
    case Decimal:
      return parse_decimal(type, text);
    case String:
      return std::string(text);
    case Uuid:
      return parse_uuid(text);
    case Fixed:
      if (text.size() != 2 * static_cast<std::size_t>(type.length)) return std::nullopt;
      [[fallthrough]];
    case Binary:
      return parse_hex(text);
    default:
      return is_temporal(type.id) ? from_iso_text(type.id, text) : std::nullopt;
  }
}

}  // namespace

std::string to_text(const Type& type, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return is_temporal(type.id) ? to_iso_text(type.id, *integer) : std::to_string(*integer);
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return type.id == TypeId::Float ? real_text(static_cast<float>(*real)) : real_text(*real);
  }
  if (const auto* bytes = std::get_if<std::string>(&value)) {
    if (type.id == TypeId::String) return *bytes;
    return type.id == TypeId::Uuid ? uuid_text(*bytes) : to_hex(*bytes);
  }
  if (const auto* unscaled = std::get_if<Int128>(&value)) return decimal_text(*unscaled, type.scale);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  return "null";
}

Value from_text(const Type& type, std::string_view text) {
  if (auto value = try_from_text(type, text)) return *std::move(value);
  throw Error(ErrorKind::InvalidValue, quote_literal(text) + " is not a value of type " + to_string(type));
}

}  // namespace frazil::iceberg
