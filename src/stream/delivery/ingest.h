#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stream/delivery/statements.h"
#include "stream/delivery/tally.h"

namespace frazil::stream {

struct IngestRequest {
  catalog::TableName table;
  // These make the table if it does not exist. If it does, each must be empty or agree with it.
  std::string schema;
  std::string partition_column;
  // With none, standard input is read.
  std::vector<std::string> files;
};

struct IngestProgress {
  std::int64_t records = 0;  // read so far, committed or not
  std::int64_t bytes = 0;
  std::optional<std::int64_t> bytes_left;  // on disk, so before any inflating; unknown for standard input
};

struct IngestReport {
  bool created = false;
  Tally delivered;  // only what this call committed
  std::string warning;
};

// Delivers the input to its end. `report` is kept up to date, so that it is true after an error too, or after
// Cancelled. `on_progress` is called on this thread about ten times a second.
void ingest(const Environment& environment, const IngestRequest& request, IngestReport& report,
            const std::function<void(const IngestProgress&)>& on_progress);

}  // namespace frazil::stream
