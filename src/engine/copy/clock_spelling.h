#pragma once

#include <optional>
#include <string>
#include <string_view>

// Times of day as files spell them. A cast would read 1:00:00 PM as one in the morning, and BST as Bangladesh's zone.
namespace frazil::engine {

// Whether a cast reads it as it is meant. Most values are so, and need nothing else here.
bool is_plain_clock(std::string_view text);

// On the 24-hour clock, for a `time` column, which has no use for an offset.
std::optional<std::string> plain_time(std::string_view text);

// An ISO date with a time of day, which may be empty, and its zone.
std::optional<std::string> with_clock(const std::string& date, std::string_view text);

}  // namespace frazil::engine
