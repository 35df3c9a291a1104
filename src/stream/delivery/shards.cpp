#include "stream/delivery/shards.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "stream/delivery/definition.h"

namespace frazil::stream {

SourceContext source_context(const Environment& environment, const iceberg::TableMetadata& table) {
  return {.store = environment.lake.store(),
          .clock = environment.lake.clock(),
          .table_location = table.location,
          .stop = environment.stop};
}

std::vector<std::string> departed_shards(const SourceLayout& layout, const Progress& progress) {
  std::vector<std::string> departed;
  for (const auto& [shard, position] : progress.positions) {
    if (shard != kFilesShard && !std::ranges::contains(layout.shards, shard, &Shard::id)) departed.push_back(shard);
  }
  return departed;
}

std::vector<std::string> readable_shards(const SourceLayout& layout, const Progress& progress) {
  const auto has_ended = [&](const std::string& shard) { return progress.has_ended(shard); };
  std::vector<std::string> readable = departed_shards(layout, progress);
  for (const Shard& shard : layout.shards) {
    if (std::ranges::all_of(shard.parents, has_ended)) readable.push_back(shard.id);
  }
  std::erase_if(readable, has_ended);
  std::ranges::sort(readable);
  return readable;
}

void place_shards(Source& source, const SourceLayout& layout, const std::vector<std::string>& shards, Start start,
                  Progress& progress) {
  if (shards.empty()) return;
  std::vector<std::string> positions(shards.size());
  parallel_for(shards.size(), [&](std::size_t i) {
    const auto stored = progress.position(shards[i]);
    positions[i] = stored ? source.skip(shards[i], start, *stored) : source.resolve(shards[i], start);
  });
  // A position in the new source, stored under the old identity, would be forgotten after it had been used.
  if (source.describe().identity != layout.identity) throw Error(kRecreated, "the source was made anew just now");
  for (std::size_t i = 0; i < shards.size(); ++i) progress.positions.insert_or_assign(shards[i], positions[i]);
}

Progress starting_progress(Source& source, const SourceLayout& layout, Start start, Progress progress) {
  progress.start_over(layout.identity);
  std::vector<std::string> shards;
  for (const Shard& shard : layout.shards) {
    if (!progress.position(shard.id)) shards.push_back(shard.id);
  }
  place_shards(source, layout, shards, start, progress);
  return progress;
}

std::vector<ShardStart> shard_starts(Source& source, const SourceLayout& layout, const std::vector<std::string>& shards,
                                     const Progress& progress) {
  std::vector<std::string> unread = shards;
  std::erase_if(unread, [&](const std::string& shard) { return progress.positions.contains(shard); });
  Progress placed = progress;
  place_shards(source, layout, unread, {.at = Start::At::Earliest}, placed);
  std::vector<ShardStart> starts;
  starts.reserve(shards.size());
  for (const std::string& shard : shards)
    starts.push_back({shard, progress.position(shard), placed.positions.at(shard)});
  return starts;
}

bool reconcile(table::Lake& lake, const catalog::Table& table, Source& source, const SourceLayout& layout) {
  const Definition definition = read_definition(table);
  const Progress seen = read_progress(table.metadata->properties);
  const bool recreated = seen.is_of_another_source(layout.identity);
  std::vector<std::string> gone = departed_shards(layout, seen);
  std::erase_if(gone, [&](const std::string& shard) { return !seen.has_ended(shard); });
  if (!definition.start_ms && !recreated && gone.empty()) return false;

  Progress started;
  if (definition.start_ms) {
    started =
        starting_progress(source, layout, {.at = Start::At::Timestamp, .timestamp_ms = *definition.start_ms}, seen);
  }
  revise(lake, table, [&](Revision& next) {
    check_revision(next.current, definition.revision);
    Progress progress = read_progress(next.properties);
    if (definition.start_ms) {
      progress.identity = layout.identity;
      progress.positions.insert(started.positions.begin(), started.positions.end());
      next.definition.start_ms.reset();
    } else if (recreated) {
      progress.start_over(layout.identity);
      record_gap(lake.clock().now_ms(), "the source was made anew, and is read from its earliest record",
                 next.properties);
    }
    for (const std::string& shard : gone) progress.positions.erase(shard);
    write_progress(progress, next.properties);
  });
  return true;
}

}  // namespace frazil::stream
