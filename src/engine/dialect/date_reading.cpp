// DateFormat::read.

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "engine/dialect/calendar.h"
#include "engine/dialect/date_format.h"

namespace frazil::engine::dialect {
namespace {

using DateField = DateFormat::Field;

constexpr std::int64_t kJulianDayOf1970 = 2'440'588;
constexpr std::size_t kMostFieldDigits = 9;

bool is_ascii_alphanumeric(char c) { return is_digit(c) || is_ascii_letter(c); }

class DateReader {
 public:
  explicit DateReader(std::string_view text) : text_(text), rest_(text) {}

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
    return rest_.empty();
  }

  // Any separator passes for any other, and one that is left out takes no digit or letter in its place.
  void pass(std::string_view literal) {
    for (; !literal.empty() && !rest_.empty(); literal.remove_prefix(first_characters(literal, 1).size())) {
      const bool is_separator = !is_ascii_alphanumeric(literal.front());
      if (is_separator ? !is_ascii_alphanumeric(rest_.front()) : !is_digit(rest_.front())) {
        rest_.remove_prefix(first_characters(rest_, 1).size());
      }
    }
  }

  // `is_closed` tells that a separator or the end follows, so that the field may have more digits than its width.
  void read(const DateFormat::Item& item, bool is_closed) {
    using enum DateField;
    // clang-format off
    switch (item.field) {
      case Year:        return read_year(item, is_closed);
      case Month:       month_ = number(item, is_closed); return;
      case MonthName:   month_ = name_among(item, kMonthNames) + 1; return;
      case Day:         day_ = number(item, is_closed); return;
      case DayOfYear:   day_of_year_ = number(item, is_closed); return;
      case JulianDay:   julian_day_ = number(item, is_closed); return;
      case DayName:     name_among(item, kDayNames); return;
      case Weekday:
      case Quarter:     number(item, is_closed); return;
      case Hour24:
      case Hour12:      hour_ = number(item, is_closed); return;
      case Minute:      minute_ = number(item, is_closed); return;
      case Second:      second_ = number(item, is_closed); return;
      case Millisecond:
      case Microsecond: return read_fraction(item, is_closed);
      case Meridiem:    is_afternoon_ = name_among(item, std::to_array<std::string_view>({"am", "pm", "a.m.", "p.m."})) % 2 == 1; return;
      case Era:         is_bc_ = name_among(item, std::to_array<std::string_view>({"ad", "bc", "a.d.", "b.c."})) % 2 == 1; return;
      default:          throw Error(ErrorKind::Unsupported, std::format("\"{}\" is not supported in a format for reading", item.text));
    }
    // clang-format on
  }

  duckdb::timestamp_t moment(bool is_strict) const {
    if (is_afternoon_ && hour_ > 12) throw out_of_range();
    const std::int64_t hour = is_afternoon_ ? (hour_ % 12) + (*is_afternoon_ ? 12 : 0) : hour_;
    if (is_strict && (hour > 23 || minute_ > 59 || second_ > 59)) throw out_of_range();
    const iceberg::Int128 seconds =
        (iceberg::Int128{days(is_strict)} * 86'400) + (hour * 3600) + (minute_ * 60) + second_;
    return checked_timestamp((seconds * kMicrosPerSecond) + microsecond_);
  }

 private:
  std::int64_t days(bool is_strict) const {
    if (julian_day_) return *julian_day_ - kJulianDayOf1970;
    const std::int64_t months =
        ((is_bc_ ? 1 - year_ : year_) * 12) + (day_of_year_ ? 0 : std::max<std::int64_t>(month_, 1) - 1);
    const std::int64_t day = day_of_year_.value_or(day_);
    const std::int64_t first = month_start(months).days;
    const std::int64_t length = month_start(months + (day_of_year_ ? 12 : 1)).days - first;
    if (is_strict && (month_ < 1 || month_ > 12 || day < 1 || day > length)) throw out_of_range();
    return first + std::max<std::int64_t>(day, 1) - 1;
  }

  std::string_view digits(const DateFormat::Item& item, bool is_closed) {
    const std::size_t most = is_closed || !item.is_padded || item.width == 0 ? kMostFieldDigits : item.width;
    const std::string_view taken = rest_.substr(0, std::min(rest_.find_first_not_of("0123456789"), most));
    if (taken.empty()) throw no_match(item);
    rest_.remove_prefix(std::min(taken.size() + item.ordinal.size(), rest_.size()));
    return taken;
  }

  static std::int64_t value_of(std::string_view digits) {
    return std::ranges::fold_left(digits, std::int64_t{0},
                                  [](std::int64_t sum, char c) { return (sum * 10) + (c - '0'); });
  }

  std::int64_t number(const DateFormat::Item& item, bool is_closed) { return value_of(digits(item, is_closed)); }

  // A year that is cut short is the one nearest to 2020.
  void read_year(const DateFormat::Item& item, bool is_closed) {
    const std::string_view text = digits(item, is_closed);
    year_ = value_of(text);
    if (item.width == 4 || text.size() >= 4) return;
    year_ += year_ < 70 || (year_ >= 100 && year_ < 520) ? 2000 : (year_ < 100 ? 1900 : 1000);
  }

  void read_fraction(const DateFormat::Item& item, bool is_closed) {
    std::string text(digits(item, is_closed));
    text.resize(6, '0');
    microsecond_ += value_of(text);
  }

  // The index of the name, which may be whole or cut to three letters.
  std::int64_t name_among(const DateFormat::Item& item, std::span<const std::string_view> names) {
    for (const std::size_t most : {std::string_view::npos, std::size_t{3}}) {
      for (const auto [index, whole] : std::views::enumerate(names)) {
        const std::string_view name = whole.substr(0, most);
        if (!equals_ignoring_case(rest_.substr(0, name.size()), name)) continue;
        rest_.remove_prefix(name.size());
        return index;
      }
    }
    throw no_match(item);
  }

  Error no_match(const DateFormat::Item& item) const {
    return {ErrorKind::InvalidDatetime, std::format(R"(invalid value "{}" for "{}" in "{}")", rest_, item.text, text_)};
  }
  Error out_of_range() const {
    return {ErrorKind::InvalidDatetime, std::format("date/time field value out of range: \"{}\"", text_)};
  }

  std::string_view text_;
  std::string_view rest_;
  std::int64_t year_ = 1;
  std::int64_t month_ = 1;
  std::int64_t day_ = 1;
  std::int64_t hour_ = 0;
  std::int64_t minute_ = 0;
  std::int64_t second_ = 0;
  std::int64_t microsecond_ = 0;
  std::optional<std::int64_t> day_of_year_;
  std::optional<std::int64_t> julian_day_;
  std::optional<bool> is_afternoon_;
  bool is_bc_ = false;
};

}  // namespace

duckdb::timestamp_t DateFormat::read(std::string_view text, bool is_strict) const {
  DateReader reader(text);
  for (auto item = items_.begin(); item != items_.end(); ++item) {
    if (item->field == Field::Text) {
      reader.pass(item->text);
    } else if (!reader.at_end()) {
      // At the end of the format, what is left of the text is passed over: '20260131120000' is a 'YYYYMMDD'.
      const auto next = std::next(item);
      const bool follows_field = item != items_.begin() && std::prev(item)->field != Field::Text;
      reader.read(*item, next == items_.end() ? !follows_field : next->field == Field::Text);
    }
  }
  return reader.moment(is_strict);
}

}  // namespace frazil::engine::dialect
