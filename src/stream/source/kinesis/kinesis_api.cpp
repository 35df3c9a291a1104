#include "stream/source/kinesis/kinesis_api.h"

#include <openssl/evp.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/number_text.h"
#include "base/random.h"
#include "base/time_units.h"
#include "iceberg/json_reader.h"

namespace frazil::stream {
namespace {

using iceberg::as_long;
using iceberg::as_string;
using iceberg::Json;
using iceberg::JsonObject;

constexpr storage::AwsService kKinesis{.name = "kinesis", .target_prefix = "Kinesis_20131202"};
constexpr int kThrottledTries = 4;
constexpr std::uint64_t kThrottledPauseMs = 200;
constexpr int kMaxShardPages = 1000;

std::int64_t as_epoch_ms(const Json& json) {
  constexpr double kYear9999 = 253'402'300'799;
  const double seconds = parse_number<double>(iceberg::as_scalar_text(json)).value_or(-1);
  if (std::isnan(seconds) || seconds < 0 || seconds > kYear9999) throw Error(ErrorKind::Corrupt, "expected a time");
  return std::llround(seconds * 1000);
}

std::string as_blob(const Json& json) {
  const std::string text = as_string(json);
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  const int padding = static_cast<int>(text.ends_with('=')) + static_cast<int>(text.ends_with("=="));
  if (size < padding) throw Error(ErrorKind::Corrupt, "expected base64");
  bytes.resize(static_cast<std::size_t>(size - padding));
  return bytes;
}

KinesisRecord as_record(const Json& json) {
  JsonObject record(json);
  return {.sequence = record.required("SequenceNumber", as_string),
          .data = record.required("Data", as_blob),
          .arrived_ms = record.or_empty("ApproximateArrivalTimestamp", as_epoch_ms)};
}

Shard as_shard(const Json& json) {
  JsonObject object(json);
  Shard shard{.id = object.required("ShardId", as_string)};
  for (const char* key : {"ParentShardId", "AdjacentParentShardId"}) {
    if (auto parent = object.optional(key, as_string)) shard.parents.push_back(*std::move(parent));
  }
  shard.closed = object.or_empty("SequenceNumberRange", [](const Json& range) {
    return JsonObject(range).find("EndingSequenceNumber") != nullptr;
  });
  return shard;
}

StreamSummary as_summary(const Json& json) {
  JsonObject summary(json);
  return {.created_ms = summary.required("StreamCreationTimestamp", as_epoch_ms),
          .retention_ms = summary.required("RetentionPeriodHours", iceberg::as_int) * kHourMs};
}

void read_reply(const std::string& body, const std::string& stream, const std::function<void(JsonObject&)>& read) {
  try {
    iceberg::read_json(body, [&](const Json& json) {
      JsonObject reply(json);
      read(reply);
    });
  } catch (const Error& error) {
    throw Error(ErrorKind::Io, stream + " gave a reply that makes no sense: " + error.message());
  }
}

void forget_unlisted_parents(std::vector<Shard>& shards) {
  std::set<std::string> listed;
  for (const Shard& shard : shards) listed.insert(shard.id);
  for (Shard& shard : shards) std::erase_if(shard.parents, [&](const std::string& id) { return !listed.contains(id); });
}

void write_place(iceberg::JsonWriter& request, const ShardPlace& place) {
  if (place.kind == ShardPlace::Kind::Record) {
    request.member("ShardIteratorType", "AT_SEQUENCE_NUMBER");
    request.member("StartingSequenceNumber", place.sequence);
  } else if (place.kind == ShardPlace::Kind::Timestamp) {
    request.member("ShardIteratorType", "AT_TIMESTAMP");
    request.key("Timestamp");
    request.literal(std::to_string(static_cast<double>(place.time_ms) / 1000));
  } else {
    request.member("ShardIteratorType", "TRIM_HORIZON");
  }
}

}  // namespace

KinesisApi::KinesisApi(const KinesisAddress& address, const storage::AwsSettings& settings,
                       const SourceContext& context)
    : address_(address),
      name_("Kinesis stream \"" + address.stream + "\""),
      clock_(context.clock),
      client_(kKinesis, settings, address.region, context.stop) {}

StreamSummary KinesisApi::summary(std::int64_t max_age_ms) {
  std::unique_lock sharing(sharing_mutex_, std::defer_lock);
  if (max_age_ms > 0) sharing.lock();
  if (const auto known = known_summary(max_age_ms)) return *known;
  const std::int64_t now = clock_.now_ms();
  return keep_summary(call_patiently("DescribeStreamSummary", stream_request()), now);
}

StreamSummary KinesisApi::best_summary(std::int64_t max_age_ms) {
  constexpr std::int64_t kAnyAge = std::numeric_limits<std::int64_t>::max();
  const std::scoped_lock sharing(sharing_mutex_);
  const std::int64_t now = clock_.now_ms();
  if (const auto known = known_summary(std::abs(now - throttled_ms_) < max_age_ms ? kAnyAge : max_age_ms))
    return *known;
  const Reply reply = call("DescribeStreamSummary", stream_request());
  const auto last = known_summary(kAnyAge);
  if (reply || !reply.error().is_throttling() || !last) return keep_summary(reply, now);
  throttled_ms_ = now;
  return *last;
}

std::optional<StreamSummary> KinesisApi::known_summary(std::int64_t max_age_ms) {
  const std::scoped_lock lock(summary_mutex_);
  return std::abs(clock_.now_ms() - summary_asked_ms_) < max_age_ms ? summary_ : std::nullopt;
}

StreamSummary KinesisApi::keep_summary(const Reply& reply, std::int64_t asked_ms) {
  StreamSummary summary;
  read_reply(body_of(reply), name_,
             [&](JsonObject& object) { summary = object.required("StreamDescriptionSummary", as_summary); });
  const std::scoped_lock lock(summary_mutex_);
  summary_ = summary;
  summary_asked_ms_ = asked_ms;
  return summary;
}

std::vector<Shard> KinesisApi::shards() {
  std::vector<Shard> shards;
  iceberg::JsonWriter request = stream_request();
  for (int page = 0; page < kMaxShardPages; ++page) {
    std::string token;
    read_reply(body_of(call_patiently("ListShards", request)), name_, [&](JsonObject& reply) {
      shards.append_range(reply.or_empty("Shards", iceberg::list_of(as_shard)));
      token = reply.or_empty("NextToken", as_string);
    });
    if (token.empty()) {
      // Believing that would forget which shards were read to their end.
      if (shards.empty()) throw Error(ErrorKind::Io, name_ + " lists no shards");
      forget_unlisted_parents(shards);
      return shards;
    }
    // The token stands for the stream, and a call with its name too is refused.
    request = iceberg::JsonWriter();
    request.begin_object();
    request.member("NextToken", token);
    if (!address_.arn.empty()) request.member("StreamARN", address_.arn);
  }
  throw Error(ErrorKind::Io, name_ + " lists shards without end");
}

std::optional<std::string> KinesisApi::iterator(const std::string& shard, const ShardPlace& place) {
  iceberg::JsonWriter request = stream_request();
  request.member("ShardId", shard);
  write_place(request, place);
  const Reply answer = call_patiently("GetShardIterator", request);
  if (!answer && answer.error().type == "ResourceNotFoundException" &&
      !std::ranges::contains(shards(), shard, &Shard::id)) {
    return std::nullopt;
  }
  std::string iterator;
  read_reply(body_of(answer), name_, [&](JsonObject& reply) { iterator = reply.required("ShardIterator", as_string); });
  return iterator;
}

std::expected<RecordsReply, storage::AwsFault> KinesisApi::records(const std::string& iterator) {
  iceberg::JsonWriter request;
  request.begin_object();
  request.member("ShardIterator", iterator);
  if (!address_.arn.empty()) request.member("StreamARN", address_.arn);
  return call("GetRecords", std::move(request)).transform([&](const std::string& body) {
    RecordsReply result;
    read_reply(body, name_, [&](JsonObject& reply) {
      result = {.records = reply.required("Records", iceberg::list_of(as_record)),
                .next_iterator = reply.optional("NextShardIterator", as_string),
                .behind_ms = reply.optional("MillisBehindLatest", as_long)};
    });
    for (KinesisRecord& record : result.records) {
      if (record.arrived_ms == 0) record.arrived_ms = clock_.now_ms();
    }
    return result;
  });
}

iceberg::JsonWriter KinesisApi::stream_request() const {
  iceberg::JsonWriter request;
  request.begin_object();
  request.member("StreamName", address_.stream);
  if (!address_.arn.empty()) request.member("StreamARN", address_.arn);
  return request;
}

KinesisApi::Reply KinesisApi::call(std::string_view action, iceberg::JsonWriter request) {
  request.end_object();
  try {
    return client_.call(action, std::move(request).finish());
  } catch (const Error& error) {
    throw error.in(name_);
  }
}

KinesisApi::Reply KinesisApi::call_patiently(std::string_view action, const iceberg::JsonWriter& request) {
  for (int tries = 1;; ++tries) {
    Reply reply = call(action, request);
    if (reply || !reply.error().is_throttling() || tries == kThrottledTries) return reply;
    clock_.sleep_ms(tries * static_cast<std::int64_t>((kThrottledPauseMs + random_bits() % kThrottledPauseMs) / 2));
  }
}

const std::string& KinesisApi::body_of(const Reply& reply) const {
  if (reply) return *reply;
  if (reply.error().type == "ResourceNotFoundException") {
    throw Error(ErrorKind::UndefinedObject, name_ + " does not exist: " + reply.error().message);
  }
  throw reply.error().error().in(name_);
}

}  // namespace frazil::stream
