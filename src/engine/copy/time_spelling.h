#pragma once

#include <duckdb/function/scalar/strftime_format.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/copy/cell_store.h"

namespace frazil::engine {

// How a file spells its dates or its timestamps, by DATEFORMAT or TIMEFORMAT. Safe on many threads at once.
class TimeSpelling {
 public:
  // With no option, it is ISO 8601. Throws InvalidArgument for a format that makes no sense.
  TimeSpelling(const std::optional<std::string>& option, bool of_dates);

  // The value in the form that a cast reads rightly, or nothing if it is not spelled so.
  std::optional<std::string_view> to_iso(std::string_view text, CellStore& store) const;

 private:
  enum class Rule : std::uint8_t { Iso, Format, Auto, EpochSeconds, EpochMilliseconds };

  std::optional<std::string_view> from_iso(std::string_view text, CellStore& store) const;
  std::optional<std::string> from_format(std::string_view text) const;
  std::optional<std::string> recognized(std::string_view text) const;

  bool of_dates_;
  Rule rule_ = Rule::Iso;
  std::vector<duckdb::StrpTimeFormat> formats_;  // to be tried in turn
};

}  // namespace frazil::engine
