#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace frazil {

// Names and keywords fold by ASCII rules alone, whatever the locale.
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::string to_lower(std::string_view text);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

bool equals_ignoring_case(std::string_view a, std::string_view b);

// `text` as a SQL identifier in double quotes, and as a SQL string literal.
std::string quote_name(std::string_view text);
std::string quote_literal(std::string_view text);

// Such as "1 file" or "2 files".
std::string counted(std::int64_t count, std::string_view noun);

// Two lower-case digits for each byte.
void append_hex(std::string& out, std::string_view bytes);
std::string to_hex(std::string_view bytes);

// What `spell` makes of each item, with `separator` between them.
template <typename Items, typename Spell = std::identity>
std::string join(const Items& items, std::string_view separator, Spell spell = {}) {
  std::string joined;
  std::string_view before;
  for (const auto& item : items) joined.append(std::exchange(before, separator)).append(spell(item));
  return joined;
}

}  // namespace frazil
