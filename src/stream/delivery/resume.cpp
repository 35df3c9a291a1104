#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "stream/delivery/options.h"
#include "stream/delivery/shards.h"
#include "stream/source/files/ledger.h"

namespace frazil::stream {
namespace {

// Long enough for a source to answer a first fetch.
constexpr std::int64_t kProbeMs = 2000;
constexpr int kMaxProbes = 60;

bool is_trimmed(Source& source, const std::string& shard, const std::string& position) try {
  const auto reader = source.open(shard, position);
  for (int probes = 0; probes < kMaxProbes; ++probes) {
    if (!reader->read(kProbeMs).may_be_trimmed) return false;
  }
  throw Error(ErrorKind::Io, "could not tell in time whether " + shard + " was trimmed", "Run it again.");
} catch (const Error& error) {
  if (error.kind() != kTrimmed) throw;
  return true;
}

std::vector<std::string> trimmed_among(Source& source, const std::vector<std::string>& shards,
                                       const Progress& progress) {
  std::vector<std::string> trimmed(shards.size());
  parallel_for(shards.size(), [&](std::size_t i) {
    const auto position = progress.position(shards[i]);
    if (position && is_trimmed(source, shards[i], *position)) trimmed[i] = shards[i];
  });
  std::erase(trimmed, "");
  return trimmed;
}

// Positions cannot be compared, so this goes by what was delivered. Lines of files carry no time at all.
bool skips_all_delivered(Start start, const SourceLayout& layout, const Progress& progress) {
  if (start.at != Start::At::Timestamp) return start.at == Start::At::Latest;
  if (!layout.identity.empty()) return start.timestamp_ms > progress.arrived_ms;
  const auto files = progress.position(std::string(kFilesShard));
  return !files || Ledger::is_empty_position(*files);
}

// Moves every shard if none would go back, and otherwise only those that cannot stay where they are.
Progress skip_to(Source& source, Start start, Progress progress) {
  const SourceLayout layout = source.describe();
  if (progress.is_of_another_source(layout.identity)) progress.start_over(layout.identity);
  progress.identity = layout.identity;
  const std::vector<std::string> departed = departed_shards(layout, progress);
  for (const std::string& shard : departed) progress.positions.erase(shard);

  std::vector<std::string> moving;
  for (const Shard& shard : layout.shards) {
    if (!progress.has_ended(shard.id)) moving.push_back(shard.id);
  }
  if (!skips_all_delivered(start, layout, progress)) {
    moving = layout.identity.empty() ? std::vector<std::string>{} : trimmed_among(source, moving, progress);
    if (start.at == Start::At::Timestamp && moving.empty() && departed.empty()) {
      throw Error(ErrorKind::InvalidArgument, "resuming from that time could deliver records a second time",
                  "Use RESUME to go on where delivery left off, or RESUME FROM 'latest' to skip what waits.");
    }
  }
  place_shards(source, layout, moving, start, progress);
  return progress;
}

void resume_from(const Environment& environment, const catalog::Table& table, const std::string& from) {
  const Definition definition = read_definition(table);
  const Start start = parse_start(from, "RESUME FROM");
  const std::string name = quote_name(table.name.to_string());
  if (definition.source.empty()) throw Error(ErrorKind::WrongState, "streaming table " + name + " has no source");
  environment.lake.catalog().check_writable();
  const auto source = connect_source(parse_source(definition.source), environment.connections,
                                     source_context(environment, *table.metadata));
  const Progress before = read_progress(table.metadata->properties);
  const Progress after = skip_to(*source, start, before);
  revise(environment.lake, table, [&](Revision& next) {
    check_revision(next.current, definition.revision);
    if (read_progress(next.properties).positions != before.positions) {
      throw Error(ErrorKind::Conflict, "records were delivered to " + name + " meanwhile", "PAUSE it first.");
    }
    write_progress(after, next.properties);
    if (after.positions != before.positions) {
      const std::string reason = definition.stopped.empty() ? "" : ", after: " + definition.stopped;
      record_gap(environment.lake.clock().now_ms(), "resumed from " + from + reason, next.properties);
    }
    next.definition.paused = false;
    next.definition.stopped.clear();
    next.definition.start_ms.reset();
  });
}

}  // namespace

void resume_stream(const Environment& environment, const catalog::TableName& name,
                   const std::optional<std::string>& from) {
  const catalog::Table table = environment.lake.load(name);
  if (from) return resume_from(environment, table, *from);
  const Definition definition = read_definition(table);
  if (!definition.stopped.empty()) {
    throw Error(ErrorKind::WrongState,
                "streaming table " + quote_name(table.name.to_string()) + " has stopped: " + definition.stopped,
                "Accept the gap with RESUME FROM 'earliest', 'latest' or a timestamp.");
  }
  if (definition.paused) revise(environment.lake, table, [](Revision& next) { next.definition.paused = false; });
}

}  // namespace frazil::stream
