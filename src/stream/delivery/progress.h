#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/properties.h"
#include "stream/delivery/totals.h"

// How far a stream has come, as its table's properties record it.
namespace frazil::stream {

// In place of the position of a shard that was read to its end.
inline constexpr std::string_view kShardEnded = "ended";

struct Progress {
  std::string identity;                          // of the source that the positions belong to; empty if unknown
  std::map<std::string, std::string> positions;  // a shard without one has yet to be read from its earliest record
  std::int64_t arrived_ms = 0;                   // no record that was delivered from the source arrived later

  std::optional<std::string> position(const std::string& shard) const;
  bool has_ended(const std::string& shard) const { return position(shard) == kShardEnded; }
  bool is_of_another_source(const std::string& present_identity) const;
  // Keeps only what is known of files, which any streaming table may be given by hand.
  void start_over(std::string new_identity);
};

Progress read_progress(const iceberg::Properties& properties);
void write_progress(const Progress& progress, iceberg::Properties& properties);

// Followed files and `frazil ingest` share one position, and the shorter batch wins a race for it. So an ingest that
// has lost one takes a turn, in which the followed files wait. It ends with the ingest's next commit, or in time.
inline constexpr std::int64_t kMaxTurnMs = 80'000;
void begin_turn(std::int64_t until_ms, iceberg::Properties& properties);
void end_turn(iceberg::Properties& properties);
bool is_turn_of_ingest(const iceberg::Properties& properties, std::int64_t now_ms);

Totals read_totals(const iceberg::Properties& properties);
void write_totals(const Totals& totals, iceberg::Properties& properties);

std::vector<std::string> read_gaps(const iceberg::Properties& properties);
// Only the latest few are kept.
void record_gap(std::int64_t now_ms, const std::string& what, iceberg::Properties& properties);

// `text` with a question mark for each byte that is not UTF-8, as a file's name may have.
std::string storable(std::string text);

}  // namespace frazil::stream
