#pragma once

#include <optional>
#include <string>
#include <string_view>

// Paths are compared in one spelling, so that no other leads past a guard.
namespace frazil::table {

// The one spelling of what a path leads to, or nothing if programs might differ on that. So a relative path has none.
std::optional<std::string> resolved(std::string_view path);
// The same, or else the folder as it is written.
std::string spelled(std::string_view folder);

// Whether the first is the second or lies below it. Both are in their one spelling.
bool lies_in(std::string_view uri, std::string_view folder);

// Some servers fold `.`, `..` and `//` away and some do not, so such a name could be either of two things.
bool has_odd_segment(std::string_view names);

}  // namespace frazil::table
