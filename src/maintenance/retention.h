#pragma once

#include <cstdint>
#include <optional>

#include "base/time_units.h"
#include "iceberg/metadata.h"

namespace frazil::maintenance {

// How long a table's properties say to keep things.
struct Retention {
  std::optional<std::int64_t> max_snapshot_age_ms;  // only if the table sets it
  std::int64_t min_snapshots = 1;
  std::optional<std::int64_t> max_ref_age_ms;
  std::int64_t max_snapshots = 1000;
  std::int64_t min_history_age_ms = kHourMs;
  std::int64_t unreferenced_file_age_ms = 3 * kDayMs;
  std::optional<std::int64_t> record_age_ms;

  // The time that readers of a snapshot have to finish, after it expires.
  std::int64_t grace_ms() const;
};

// Throws InvalidArgument for a value that another engine stored and that makes no sense: the default might be shorter
// than what was meant.
Retention retention_of(const iceberg::TableMetadata& table);

// Whether the server and a bare VACUUM look after the table.
bool is_maintained(const iceberg::TableMetadata& table);

// An age of zero is reached whatever the clock that told `since_ms` said.
bool has_reached(std::int64_t age_ms, std::int64_t since_ms, std::int64_t now_ms);

}  // namespace frazil::maintenance
