#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "stream/delivery/batch.h"
#include "stream/delivery/memory_budget.h"

namespace frazil::stream {

// The stretch of one shard that a batch holds.
struct Stretch {
  std::optional<std::string> from;  // none if the table has no position for the shard
  std::string to;
};

// A batch that was read from a source's shards, and so may land only where the table still expects it.
struct ShardBatch {
  ShardBatch(table::Lake& lake, const std::shared_ptr<const Decoding>& decoding, std::string origin,
             MemoryBudget& budget)
      : memory(budget),
        records(lake, decoding, std::move(origin), lake.clock().now_ms()),
        revision(decoding->definition().revision),
        clock(lake.clock()) {}

  // Throws Conflict if the definition, the source or a position is no longer what the batch was read under.
  void commit();

  MemoryBudget::Share memory;
  Batch records;
  std::int64_t revision;
  const Clock& clock;
  bool is_ingest = false;
  std::string identity;  // of the source; empty for files
  // With none, the records came through a pipe. They cannot be read again, so only the stream's end refuses them.
  std::map<std::string, Stretch> stretches;
  std::int64_t arrived_ms = 0;  // the latest of the records' arrival times
};

}  // namespace frazil::stream
