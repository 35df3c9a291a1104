#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace frazil::engine::dialect {

// Whether it is a date, with or without a time to the second, as ISO 8601 writes them.
bool is_iso_moment(std::string_view text);

// A date, a time or both, such as `Jan 8, 99 4:05 PM PST`, in the form that DuckDB reads. `order` is MDY, DMY or YMD,
// and settles what the text leaves open. What is not understood stays as it is, for the cast to refuse.
std::string as_iso_moment(std::string_view text, std::string_view order);
// The same where a time is wanted, so that 040506 is no date.
std::string as_iso_time(std::string_view text, std::string_view order);

// The days from today that `today`, `tomorrow` or `yesterday` mean.
std::optional<int> days_from_today(std::string_view word);

// An interval such as `1 qtr, 2 days` in the form that DuckDB reads.
std::string as_plain_interval(std::string_view text);

}  // namespace frazil::engine::dialect
