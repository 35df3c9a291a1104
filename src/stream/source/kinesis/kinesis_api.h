#pragma once

#include <cstdint>
#include <expected>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/json_writer.h"
#include "storage/aws/json_client.h"
#include "stream/source/connect.h"

namespace frazil::stream {

struct StreamSummary {
  std::int64_t created_ms = 0;
  std::int64_t retention_ms = 0;

  std::string identity() const { return std::to_string(created_ms); }
};

// A place in a shard, at which an iterator can start.
struct ShardPlace {
  enum class Kind : std::uint8_t { Horizon, Timestamp, Record, End };

  Kind kind = Kind::Horizon;
  // Timestamp: the first arrival time to read. Horizon: when the place was chosen.
  std::int64_t time_ms = 0;
  // Record: the last one read, with all its sub-records.
  std::string sequence;
};

struct KinesisRecord {
  std::string sequence;
  std::string data;
  std::int64_t arrived_ms = 0;  // or when it was read, if the reply does not say
};

struct RecordsReply {
  std::vector<KinesisRecord> records;
  std::optional<std::string> next_iterator;  // none at the end of a closed shard
  std::optional<std::int64_t> behind_ms;
};

// The calls on one stream. Errors name it. Safe on any thread.
class KinesisApi {
 public:
  KinesisApi(const KinesisAddress& address, const storage::AwsSettings& settings, const SourceContext& context);

  const std::string& name() const { return name_; }

  // An account may ask only 20 times a second, so all shards share answers that are up to `max_age_ms` old.
  StreamSummary summary(std::int64_t max_age_ms);
  // The same, but while the account is throttled, the last answer however old.
  StreamSummary best_summary(std::int64_t max_age_ms);
  std::vector<Shard> shards();
  // At a Record, the iterator gives that record again. Nothing if the shard is gone.
  std::optional<std::string> iterator(const std::string& shard, const ShardPlace& place);
  std::expected<RecordsReply, storage::AwsFault> records(const std::string& iterator);

 private:
  using Reply = std::expected<std::string, storage::AwsFault>;

  iceberg::JsonWriter stream_request() const;
  Reply call(std::string_view action, iceberg::JsonWriter request);
  Reply call_patiently(std::string_view action, const iceberg::JsonWriter& request);
  std::optional<StreamSummary> known_summary(std::int64_t max_age_ms);
  StreamSummary keep_summary(const Reply& reply, std::int64_t asked_ms);
  const std::string& body_of(const Reply& reply) const;

  KinesisAddress address_;
  std::string name_;
  Clock& clock_;
  storage::AwsJsonClient client_;

  std::mutex sharing_mutex_;       // held by the one shard that asks for all
  std::int64_t throttled_ms_ = 0;  // when that was last refused

  std::mutex summary_mutex_;
  std::optional<StreamSummary> summary_;
  std::int64_t summary_asked_ms_ = 0;
};

}  // namespace frazil::stream
