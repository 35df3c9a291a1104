#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "stream/delivery/shard_batch.h"
#include "stream/delivery/shards.h"

namespace frazil::stream {

// Large, so that a backlog over many hours makes few files for each. Memory does not grow with it.
inline constexpr std::int64_t kCommitBytes = std::int64_t{1} << 30;

struct PumpPlan {
  std::shared_ptr<const Decoding> decoding;
  std::string origin;    // what dead letters give as their source
  std::string identity;  // of the source
  std::vector<ShardStart> shards;
  std::int64_t freshness_ms = 0;
  std::int64_t commit_bytes = kCommitBytes;
  bool outlasts_outages = false;  // a shard that fails is opened again, while the others go on
  bool is_ingest = false;
};

struct PumpReport {
  std::int64_t records = 0;  // read, whether committed or not
  std::int64_t bytes = 0;
  Lag lag;
  std::string trouble;  // that holds up some shard at present
  Tally committed;
};

// The sum of two lags, or for time the greater.
Lag combine(const Lag& a, const Lag& b);

// Moves records from a fixed set of shards into one revision of a table. Threads of its own take turns at reading a
// shard, and each decodes what it read while another reads on. The one thread that calls it commits, while the next
// batch fills. After any error it is spent: make another from the table.
class Pump {
 public:
  // The first three must outlive it.
  Pump(table::Lake& lake, MemoryBudget& budget, Source& source, PumpPlan plan);
  // Drops what is not committed.
  ~Pump();

  // Waits up to `wait_ms` for a batch to fall due, and commits it. Returns false once every shard has ended and all is
  // committed. A source's error is thrown after what was read before it has been committed.
  bool advance(std::int64_t wait_ms);
  // Stops reading, and commits what was read.
  void drain();

  PumpReport report() const;
  // The shard whose reader threw kTrimmed, if that was the error, with the position that the table has for it.
  std::optional<ShardStart> trimmed_shard() const;

 private:
  struct Lane {
    ShardStart shard;  // as it will be once all that was read is committed
    std::unique_ptr<ShardReader> reader;
    bool taken = false;  // by a thread, which alone may then touch the reader
    bool ended = false;
    bool backlog = true;  // its next read is likely to be large
    std::int64_t retry_at_ms = 0;
    std::int64_t retry_wait_ms = 0;
    Lag lag;
    std::string trouble;
  };

  struct Filling {
    std::unique_ptr<ShardBatch> batch;
    std::int64_t bytes = 0;
    int decoders = 0;  // threads that are adding to it
    bool ends_shard = false;
  };

  // On the reading threads.
  void work();
  Lane* take_lane();
  std::optional<SourceBatch> read(Lane& lane);
  void fail_lane(Lane& lane, const Error& error);
  std::shared_ptr<Filling> book(Lane& lane, const SourceBatch& records);

  // These need the mutex.
  std::int64_t due_ms() const;
  bool has_ended() const;

  void stop_reading();
  void commit();

  table::Lake& lake_;
  MemoryBudget& budget_;
  Source& source_;
  PumpPlan plan_;
  std::int64_t read_wait_ms_ = 0;
  std::stop_source stop_;

  mutable std::mutex mutex_;  // guards all below
  std::condition_variable_any lane_freed_;
  std::condition_variable progressed_;
  std::vector<Lane> lanes_;
  std::size_t next_lane_ = 0;
  std::shared_ptr<Filling> filling_;
  std::int64_t backlog_ms_ = 0;  // when a read was last large
  std::int64_t last_data_files_ = 0;
  PumpReport report_;
  std::exception_ptr batch_failure_;  // nothing more may be committed
  std::exception_ptr read_failure_;   // nothing more can be read
  const Lane* trimmed_ = nullptr;
  std::vector<std::jthread> threads_;
};

}  // namespace frazil::stream
