#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Rules for the text of a value that are stricter than a cast's, which rounds 1.5 to an integer and reads 01-02-03 as
// a day of the year 1.
namespace frazil::engine {

std::string_view trimmed(std::string_view text);
// Also without the no-break spaces of what was copied from a page.
std::string_view unpadded(std::string_view text);

// True of the empty text too.
bool is_digits(std::string_view text);

// Digits with an optional sign, and a fraction of zeros except .000, which may be a thousand.
bool spells_integer(std::string_view text);

// If the text begins as ISO 8601 does, with a year of four digits or more, a month and a day: what follows the day.
std::optional<std::string_view> after_iso_date(std::string_view text);

// The number with a zero for each digit that lies more than `scale` places after the point.
std::string truncated_number(std::string_view text, int scale);

// Turns Redshift's spelling of a format, such as DD/MM/YYYY HH24:MI, into strptime's. One with a % is that already.
// It may take several, since MON is a month's name of either length, and SS may have a fraction.
std::vector<std::string> to_strptime(std::string_view format);

// In quotes, for a message.
std::string shown_character(char c);

}  // namespace frazil::engine
