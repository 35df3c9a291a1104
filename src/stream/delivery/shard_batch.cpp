#include "stream/delivery/shard_batch.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "stream/delivery/progress.h"
#include "stream/source/connect.h"

namespace frazil::stream {

void ShardBatch::commit() {
  records.commit([&](const catalog::Table& current, std::int64_t /*snapshot_id*/, iceberg::Properties& properties) {
    check_revision(current, stretches.empty() ? read_definition(current).revision : revision);
    if (stretches.contains(std::string(kFilesShard))) {
      if (!is_ingest && is_turn_of_ingest(properties, clock.now_ms())) {
        throw Error(ErrorKind::Conflict, "the followed files wait while frazil ingest has its turn");
      }
      end_turn(properties);
    }
    Progress progress = read_progress(properties);
    if (!identity.empty()) {
      if (progress.is_of_another_source(identity)) throw Error(ErrorKind::Conflict, "the source was made anew");
      progress.identity = identity;
      progress.arrived_ms = std::max(progress.arrived_ms, arrived_ms);
    }
    for (const auto& [shard, stretch] : stretches) {
      if (progress.position(shard) != stretch.from) {
        throw Error(ErrorKind::Conflict, "another process has delivered from shard " + quote_name(shard) + " to " +
                                             quote_name(current.name.to_string()) + " meanwhile");
      }
      progress.positions.insert_or_assign(shard, stretch.to);
    }
    write_progress(progress, properties);
  });
}

}  // namespace frazil::stream
