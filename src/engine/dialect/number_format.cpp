#include "engine/dialect/number_format.h"

#include <algorithm>
#include <array>
#include <format>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "base/utf8.h"

namespace frazil::engine::dialect {
namespace {

constexpr std::size_t kRomanWidth = 15;

// Adds one to a run of digits.
void increment(std::string& digits) {
  const std::size_t last = digits.find_last_not_of('9');
  std::fill(digits.begin() + static_cast<std::ptrdiff_t>(last + 1), digits.end(), '0');
  last == std::string::npos ? void(digits.insert(0, "1")) : void(++digits[last]);
}

}  // namespace

struct NumberFormat::Rounded {
  bool is_negative = false;
  std::string whole;  // with no leading zero
  std::string fraction;
};

NumberFormat::NumberFormat(std::string_view format) {
  using enum Mark;
  constexpr auto kMarks = std::to_array<std::pair<std::string_view, Mark>>({{"9", Nine},
                                                                            {"0", Zero},
                                                                            {".", Point},
                                                                            {"d", Point},
                                                                            {",", Comma},
                                                                            {"g", Comma},
                                                                            {"sg", PlusOrMinus},
                                                                            {"s", Sign},
                                                                            {"mi", Minus},
                                                                            {"pl", Plus},
                                                                            {"pr", Brackets},
                                                                            {"rn", Roman},
                                                                            {"th", Ordinal},
                                                                            {"v", Shift}});
  const auto at = [&](std::string_view word) { return equals_ignoring_case(format.substr(0, word.size()), word); };
  while (!format.empty()) {
    if (at("eeee")) throw Error(ErrorKind::Unsupported, "EEEE is not supported in the format of a number");
    const auto* found = std::ranges::find_if(kMarks, at, [](const auto& pair) { return pair.first; });
    if (at("fm")) {
      is_padded_ = false;
      format.remove_prefix(2);
    } else if (found == kMarks.end()) {
      const bool is_currency = at("l");
      const std::string literal = take_literal(format);
      items_.push_back({Text, is_currency ? "$" : literal});
    } else {
      const auto [word, mark] = *found;
      if ((mark == Point || mark == Shift) && (has(Point) || has(Shift))) {
        throw Error(ErrorKind::InvalidArgument, "the format of a number has more than one decimal point");
      }
      if (mark == Nine || mark == Zero) {
        ++(has(Point) ? fraction_digits_ : whole_digits_);
        shifted_digits_ += static_cast<std::size_t>(has(Shift));
      }
      if (mark == Sign) sign_trails_ = precision() > 0;
      items_.push_back({mark, std::string(format.substr(0, word.size()))});
      format.remove_prefix(word.size());
    }
    if (items_.size() > 1000) throw Error(ErrorKind::LimitExceeded, "the format of a number has more than 1000 parts");
  }
}

bool NumberFormat::has(Mark mark) const { return std::ranges::contains(items_, mark, &Item::mark); }

NumberFormat::Rounded NumberFormat::rounded(std::string_view number) const {
  const bool is_negative = number.starts_with('-');
  number.remove_prefix(is_negative ? 1 : 0);
  const std::size_t point = std::min(number.find('.'), number.size());
  const std::size_t kept = fraction_digits_ + shifted_digits_;
  std::string fraction(number.substr(std::min(point + 1, number.size())));
  fraction.resize(kept + 1, '0');
  std::string digits = std::string(number.substr(0, point)) + fraction.substr(0, kept);
  if (fraction.back() >= '5') increment(digits);

  Rounded result{.is_negative = is_negative && digits.find_first_not_of('0') != std::string::npos,
                 .whole = digits.substr(0, digits.size() - fraction_digits_),
                 .fraction = digits.substr(digits.size() - fraction_digits_)};
  result.whole.erase(0, result.whole.find_first_not_of('0'));
  if (result.whole.empty() && fraction_digits_ == 0) result.whole = "0";
  const bool is_number = number.find_first_not_of("0123456789.") == std::string_view::npos;
  if (!is_number || (result.whole.size() > whole_digits_ && !has(Mark::Roman))) {
    result.whole.assign(whole_digits_, '#');
    result.fraction.assign(fraction_digits_, '#');
  }
  return result;
}

// What stands right before the first digit.
std::string NumberFormat::anchored_sign(bool is_negative) const {
  if (has(Mark::Sign)) return sign_trails_ ? "" : (is_negative ? "-" : "+");
  if (has(Mark::Minus) || has(Mark::PlusOrMinus)) return "";
  if (is_negative) return has(Mark::Brackets) ? "<" : "-";
  return is_padded_ ? " " : "";
}

// What an item that is no digit, point or comma shows.
std::string NumberFormat::fixed_mark(const Item& item, const Rounded& number) const {
  const char* blank = is_padded_ ? " " : "";
  const bool is_lower = !item.text.empty() && item.text[0] == to_lower(item.text[0]);
  switch (item.mark) {
    case Mark::Sign:
      if (!sign_trails_) return "";
      [[fallthrough]];
    case Mark::PlusOrMinus:
      return number.is_negative ? "-" : "+";
    case Mark::Minus:
      return number.is_negative ? "-" : blank;
    case Mark::Plus:
      return number.is_negative ? blank : "+";
    case Mark::Brackets:
      return number.is_negative ? ">" : blank;
    case Mark::Ordinal: {
      if (number.is_negative || fraction_digits_ > 0 || number.whole.contains('#')) return "";
      const std::string suffix(ordinal_suffix(number.whole));
      return is_lower ? to_lower(suffix) : suffix;
    }
    case Mark::Roman: {
      const int value = number.is_negative ? 0 : parse_number<int>(number.whole).value_or(0);
      const std::string numeral = value >= 1 && value <= 3999 ? roman_numeral(value) : std::string(kRomanWidth, '#');
      return std::format("{:>{}}", is_lower ? to_lower(numeral) : numeral, is_padded_ ? kRomanWidth : 1);
    }
    case Mark::Text:
      return item.text;
    default:
      return "";
  }
}

std::string NumberFormat::write(std::string_view text) const {
  const Rounded number = rounded(text);
  const std::string digits =
      std::string(whole_digits_ - std::min(whole_digits_, number.whole.size()), ' ') + number.whole + number.fraction;
  // FM drops the zeros at the end that no 0 asks for.
  std::size_t shown = is_padded_ ? digits.size() : whole_digits_ + (number.fraction.find_last_not_of('0') + 1);
  for (std::size_t place = 0; const Item& item : items_) {
    if (item.mark == Mark::Nine || item.mark == Mark::Zero) ++place;
    if (item.mark == Mark::Zero) shown = std::max(shown, place);
  }

  std::string out;
  bool has_begun = false;
  const auto begin = [&] {
    if (!std::exchange(has_begun, true)) out += anchored_sign(number.is_negative);
  };
  for (std::size_t place = 0; const Item& item : items_) {
    if (item.mark == Mark::Nine || item.mark == Mark::Zero) {
      const char digit = digits[place++];
      // So that FM shows a zero as "0." and not as a bare point.
      const bool is_only_digit = place == whole_digits_ && shown == whole_digits_;
      if (digit != ' ' || item.mark == Mark::Zero || is_only_digit) begin();
      if (has_begun && place <= shown) out += digit == ' ' ? '0' : digit;
      if (!has_begun && is_padded_) out += ' ';
    } else if (item.mark == Mark::Point) {
      begin();
      out += '.';
    } else if (item.mark == Mark::Comma) {
      if (has_begun || is_padded_) out += has_begun ? ',' : ' ';
    } else {
      out += fixed_mark(item, number);
    }
  }
  return out;
}

iceberg::Int128 NumberFormat::read(std::string_view text) const {
  const auto is_in_format = [&](char c) {
    return std::ranges::any_of(items_,
                               [c](const Item& item) { return item.mark == Mark::Text && item.text.contains(c); });
  };
  std::string whole;
  std::string fraction;
  bool has_point = false;
  bool is_negative = false;
  bool is_valid = true;
  for (const char c : text) {
    if (is_digit(c)) {
      (has_point ? fraction : whole) += c;
    } else if (c == '.') {
      is_valid = is_valid && !std::exchange(has_point, true);
    } else if (!is_in_format(c)) {
      const bool repeats_sign = (c == '-' || c == '<') && std::exchange(is_negative, true);
      is_valid = is_valid && std::string_view("-<+>,$ ").contains(c) && !repeats_sign;
    }
  }
  if (!is_valid || (whole.empty() && fraction.empty())) {
    throw Error(ErrorKind::InvalidValue, std::format("invalid input syntax for type numeric: \"{}\"", text));
  }
  whole.erase(0, whole.find_first_not_of('0'));
  if (whole.size() > whole_digits_) {
    throw Error(ErrorKind::OutOfRange, std::format("\"{}\" has more digits than its format", text));
  }
  fraction.resize(fraction_digits_, '0');
  iceberg::Int128 value = 0;
  for (const char digit : whole + fraction) value = (value * 10) + (digit - '0');
  return is_negative ? -value : value;
}

std::string take_literal(std::string_view& format) {
  const bool is_quoted = format.starts_with('"');
  format.remove_prefix(is_quoted ? 1 : 0);
  std::string text;
  while (!format.empty() && (is_quoted ? !format.starts_with('"') : text.empty())) {
    if (format.starts_with("\\\"")) format.remove_prefix(1);
    const std::string_view character = first_characters(format, 1);
    text += character;
    format.remove_prefix(character.size());
  }
  format.remove_prefix(is_quoted && !format.empty() ? 1 : 0);
  return text;
}

std::string roman_numeral(int number) {
  constexpr auto kNumerals = std::to_array<std::pair<int, std::string_view>>({{1000, "M"},
                                                                              {900, "CM"},
                                                                              {500, "D"},
                                                                              {400, "CD"},
                                                                              {100, "C"},
                                                                              {90, "XC"},
                                                                              {50, "L"},
                                                                              {40, "XL"},
                                                                              {10, "X"},
                                                                              {9, "IX"},
                                                                              {5, "V"},
                                                                              {4, "IV"},
                                                                              {1, "I"}});
  std::string numeral;
  for (const auto& [value, letters] : kNumerals) {
    for (; number >= value; number -= value) numeral += letters;
  }
  return numeral;
}

std::string_view ordinal_suffix(std::string_view digits) {
  if (digits.size() >= 2 && digits[digits.size() - 2] == '1') return "TH";
  if (digits.ends_with('1')) return "ST";
  if (digits.ends_with('2')) return "ND";
  return digits.ends_with('3') ? "RD" : "TH";
}

}  // namespace frazil::engine::dialect
