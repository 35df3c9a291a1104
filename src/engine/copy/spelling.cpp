#include "engine/copy/spelling.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "base/number_text.h"
#include "base/text.h"

namespace frazil::engine {
namespace {

bool is_space(char c) { return c == ' ' || c == '\t'; }

// Takes the digits off the front, and returns how many there were.
std::size_t take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  text.remove_prefix(count);
  return count;
}

// A part that begins another comes after it.
constexpr auto kFormatParts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"yyyy", "%Y"},  {"yy", "%y"},        {"month", "%b"},  {"mon", "%b"},   {"mm", "%m"}, {"ddd", "%j"},
    {"dd", "%d"},    {"hh24", "%H"},      {"hh12", "%I"},   {"hh", "%H"},    {"mi", "%M"}, {"ss.ms", "%S"},
    {"ss.us", "%S"}, {"ss.ssssss", "%S"}, {"ss.sss", "%S"}, {"ss.ss", "%S"}, {"ss", "%S"}, {"ms", "%g"},
    {"us", "%f"},    {"am", "%p"},        {"pm", "%p"},     {"of", "%z"},
});

void add_alternatives(std::vector<std::string>& formats, std::string_view code, std::string_view other) {
  for (std::size_t i = formats.size(); i-- > 0;) {
    const std::size_t place = formats[i].find(code);
    if (place != std::string::npos) formats.push_back(std::string(formats[i]).replace(place, code.size(), other));
  }
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view unpadded(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  while ((text = trimmed(text)).starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
  while ((text = trimmed(text)).ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  return text;
}

bool is_digits(std::string_view text) {
  take_digits(text);
  return text.empty();
}

bool spells_integer(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (take_digits(text) == 0) return false;
  return text.empty() ||
         (text.front() == '.' && text != ".000" && text.find_first_not_of('0', 1) == std::string_view::npos);
}

std::optional<std::string_view> after_iso_date(std::string_view text) {
  if (take_digits(text) < 4) return std::nullopt;
  for (int part = 0; part < 2; ++part) {
    if (!text.starts_with('-') && !text.starts_with('/')) return std::nullopt;
    text.remove_prefix(1);
    if (take_digits(text) == 0) return std::nullopt;
  }
  return text;
}

std::string truncated_number(std::string_view text, int scale) {
  std::string number(text);
  const std::size_t end = std::min(text.find_first_of("eE"), text.size());
  std::string_view exponent = text.substr(std::min(end + 1, text.size()));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  const auto point = static_cast<std::int64_t>(std::min(text.find('.'), end));
  const std::int64_t kept = std::int64_t{scale} + parse_number<int>(exponent).value_or(0);
  for (std::int64_t i = 0; std::cmp_less(i, end); ++i) {
    const std::int64_t place = i < point ? i - point + 1 : i - point;
    if (place > kept && is_digit(number[i])) number[i] = '0';
  }
  return number;
}

std::vector<std::string> to_strptime(std::string_view format) {
  if (format.contains('%')) return {std::string(format)};
  const std::string lower = to_lower(format);
  const bool has_meridian = lower.contains("am") || lower.contains("pm");
  std::string result;
  for (std::size_t i = 0; i < format.size();) {
    const auto* part = std::ranges::find_if(
        kFormatParts, [&](const auto& known) { return std::string_view(lower).substr(i).starts_with(known.first); });
    if (part == kFormatParts.end()) {
      if (format[i] != '"') result += format[i];
      ++i;
    } else {
      result += part->first == "hh" && has_meridian ? "%I" : part->second;
      i += part->first.size();
    }
  }
  std::vector<std::string> formats{result};
  add_alternatives(formats, "%b", "%B");
  add_alternatives(formats, "%S", "%S.%n");
  return formats;
}

std::string shown_character(char c) {
  if (c == '\t' || c == '\n' || c == '\r') return c == '\t' ? "'\\t'" : "a line break";
  return c >= ' ' && c <= '~' ? quote_literal({&c, 1}) : "byte " + std::to_string(static_cast<unsigned char>(c));
}

}  // namespace frazil::engine
