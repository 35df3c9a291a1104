#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "stream/source/batch.h"

// Where records come from. A source keeps no state of its own: a position, stored with the data, says all that has
// been read of a shard. Positions are short printable text, to be compared for equality and otherwise left alone.
//
// No message holds a secret. An error of any kind but the two below is an outage, or something that an operator can
// mend: show it, drop the reader with what is not yet committed, and open another at the stored position.
namespace frazil::stream {

// Records after the position have left the source unread. Trying again cannot help.
inline constexpr ErrorKind kTrimmed = ErrorKind::OutOfRange;
// The source is no longer the one that the position belongs to. Describe it again.
inline constexpr ErrorKind kRecreated = ErrorKind::Conflict;

struct Shard {
  std::string id;
  // To be read to their end first. Only shards that are still listed are named.
  std::vector<std::string> parents;
  bool closed = false;  // it takes no more records, and its reader will end

  bool operator==(const Shard&) const = default;
};

struct SourceLayout {
  // It changes when the source is made again under the same name. Stored positions are then void, and every shard
  // starts at its earliest record.
  std::string identity;
  // A shard that appears after the stream began starts at its earliest record. One that has left the list before its
  // reader ended took records with it, and opening it throws kTrimmed.
  std::vector<Shard> shards;
};

// Kafka brokers that have no topic ids give one of zeros, and after an upgrade a real one for the same topic.
inline bool is_another_source(std::string_view identity, std::string_view other) {
  constexpr std::string_view kZeroTopicId = "AAAAAAAAAAAAAAAAAAAAAA";
  return identity != other && identity != kZeroTopicId && other != kZeroTopicId;
}

struct Start {
  enum class At : std::uint8_t { Earliest, Latest, Timestamp };

  At at = At::Earliest;
  std::int64_t timestamp_ms = 0;
};

// For one thread at a time. It must not outlive its source.
class ShardReader {
 public:
  virtual ~ShardReader() = default;

  // The next records, or none once about `timeout_ms` has passed. A service that does not answer holds the call for
  // some seconds more, or until the source's stop token is set.
  virtual SourceBatch read(std::int64_t timeout_ms) = 0;
};

// Safe on any thread.
class Source {
 public:
  virtual ~Source() = default;

  // Asks the source afresh: call it every few seconds to notice new shards.
  virtual SourceLayout describe() = 0;
  // A position that stays where it is whatever arrives later.
  virtual std::string resolve(const std::string& shard, Start start) = 0;
  // The same, for a shard that has a position. That may hold more than a place, which must then be kept.
  virtual std::string skip(const std::string& shard, Start start, const std::string& /*position*/) {
    return resolve(shard, start);
  }
  // Reads exactly the records after `position`. An earlier reader of the same shard must not be read from again.
  virtual std::unique_ptr<ShardReader> open(const std::string& shard, const std::string& position) = 0;
};

}  // namespace frazil::stream
