// Kinesis never says that records were trimmed: an iterator at a place that is gone starts at the oldest record left.
// So a reader starts *at* the last record read, and takes its absence as a gap. That alone would stop a stream that
// was merely quiet for its retention period, so the position of a quiet shard moves on to a recent time.

#include "stream/source/kinesis/kinesis_source.h"

#include <algorithm>

#include "base/number_text.h"
#include "base/random.h"
#include "stream/source/kinesis/kinesis_api.h"
#include "stream/source/kinesis/kpl.h"
#include "stream/source/position_text.h"

namespace frazil::stream {
namespace {

// A shard allows five calls and 2 MiB a second, to all its consumers together.
constexpr std::int64_t kCallIntervalMs = 200;
constexpr std::int64_t kCaughtUpIntervalMs = 250;
constexpr std::int64_t kShardBytesPerMs = (2 << 20) / 1000;
// After a refusal, it refuses all calls for a second.
constexpr std::uint64_t kThrottledIntervalMs = 1000;
constexpr std::int64_t kThrottledPatienceMs = 30'000;
// Any reply may be empty, so one such does not show that a record is gone.
constexpr int kEmptyRepliesForLoss = 12;
constexpr std::int64_t kSummaryAgeMs = 1000;
constexpr std::int64_t kQuietMs = std::int64_t{6} * 3'600'000;
// Far more than the difference between our clock and AWS's that a signature survives.
constexpr std::int64_t kClockMarginMs = 3'600'000;

using PlaceKind = ShardPlace::Kind;

std::string place_text(const ShardPlace& place) {
  if (place.kind == PlaceKind::Record) return place.sequence;
  if (place.kind == PlaceKind::End) return "end";
  return (place.kind == PlaceKind::Horizon ? "h" : "t") + std::to_string(place.time_ms);
}

ShardPlace parse_place(const std::string& text) {
  if (text == "end") return {.kind = PlaceKind::End};
  if (text.empty()) throw damaged_position(text);
  if (text[0] != 'h' && text[0] != 't') return {.kind = PlaceKind::Record, .sequence = text};
  const auto time = parse_number<std::int64_t>(std::string_view(text).substr(1));
  if (!time || *time < 0) throw damaged_position(text);
  return {.kind = text[0] == 'h' ? PlaceKind::Horizon : PlaceKind::Timestamp, .time_ms = *time};
}

// A batch holds whole aggregates, so only a record's own position needs a sub-sequence number.
SourceBatch batch_of(const std::string& shard, std::vector<KinesisRecord> records) {
  SourceBatch batch;
  std::vector<std::size_t> firsts;
  std::vector<std::string> sequences;
  for (KinesisRecord& record : records) {
    firsts.push_back(batch.records.size());
    sequences.push_back(std::move(record.sequence));
    if (const auto parts = split_aggregate(record.data)) {
      for (const std::string_view part : *parts) batch.add(part, record.arrived_ms);
    } else {
      batch.add(record.data, record.arrived_ms);
    }
  }
  batch.locate = [shard, firsts = std::move(firsts), sequences = std::move(sequences)](std::size_t index) {
    const auto whole = static_cast<std::size_t>(std::ranges::upper_bound(firsts, index) - firsts.begin()) - 1;
    return shard + "@" + sequences[whole] + ":" + std::to_string(index - firsts[whole]);
  };
  return batch;
}

class KinesisReader final : public ShardReader {
 public:
  KinesisReader(KinesisApi& api, Clock& clock, std::string shard, PositionText position)
      : api_(api),
        clock_(clock),
        shard_(std::move(shard)),
        position_(std::move(position)),
        place_(parse_place(position_.place)),
        quiet_since_ms_(place_.time_ms) {
    // An iterator cannot be had for a time to come.
    if (place_.kind == PlaceKind::Timestamp && place_.time_ms > clock_.now_ms()) {
      next_call_ms_ = place_.time_ms;
    } else if (place_.kind != PlaceKind::End) {
      renew_iterator();
    }
  }

  SourceBatch read(std::int64_t timeout_ms) override {
    const std::int64_t deadline = clock_.now_ms() + timeout_ms;
    std::vector<KinesisRecord> records;
    while (records.empty() && place_.kind != PlaceKind::End) {
      clock_.sleep_ms(std::max<std::int64_t>(0, std::min(next_call_ms_, deadline) - clock_.now_ms()));
      if (next_call_ms_ > deadline) break;
      records = fetch();
    }
    SourceBatch batch = batch_of(shard_, std::move(records));
    position_.place = place_text(place_);
    batch.position = position_.text();
    batch.lag.ms = behind_ms_;
    batch.ended = place_.kind == PlaceKind::End;
    batch.may_be_trimmed = expects_last_record_;
    return batch;
  }

 private:
  void check_stream(const StreamSummary& summary) {
    if (summary.identity() != position_.identity) position_.check_identity(api_.summary(0).identity(), api_.name());
    retention_ms_ = summary.retention_ms;
  }

  [[noreturn]] void fail_trimmed(const std::string& reason) const {
    position_.check_identity(api_.summary(0).identity(), api_.name());
    throw Error(kTrimmed, api_.name() + " has trimmed " + shard_ + " past the stored position: " + reason);
  }

  void renew_iterator() {
    check_stream(api_.summary(kSummaryAgeMs));
    if (place_.kind != PlaceKind::Record && clock_.now_ms() - place_.time_ms > retention_ms_) {
      fail_trimmed("the shard was last read longer ago than its retention period");
    }
    iterator_ = api_.iterator(shard_, place_);
    if (!iterator_) fail_trimmed("the shard has expired");
    expects_last_record_ = place_.kind == PlaceKind::Record;
  }

  std::vector<KinesisRecord> fetch() {
    if (!iterator_) renew_iterator();
    const std::int64_t called_ms = clock_.now_ms();
    next_call_ms_ = called_ms + kCallIntervalMs;
    auto reply = api_.records(iterator_.value_or(""));
    if (!reply) {
      recover(reply.error());
      return {};
    }
    throttled_since_ms_.reset();
    pace(called_ms, *reply);
    if (!reply->records.empty() || !reply->next_iterator) check_stream(api_.best_summary(kSummaryAgeMs));
    skip_last_record(*reply);
    advance(called_ms, *reply);
    return std::move(reply->records);
  }

  void recover(const storage::AwsFault& fault) {
    const std::int64_t now = clock_.now_ms();
    if (fault.is_throttling()) {
      if (!throttled_since_ms_) throttled_since_ms_ = now;
      next_call_ms_ =
          now + static_cast<std::int64_t>(kThrottledIntervalMs + (random_bits() % kThrottledIntervalMs / 2));
      if (now - *throttled_since_ms_ < kThrottledPatienceMs) return;
    } else {
      // Renewing finds out whether the stream or the shard is gone.
      renew_iterator();
      if (fault.type == "ExpiredIteratorException") return;
    }
    throw fault.error().in(api_.name());
  }

  void pace(std::int64_t called_ms, const RecordsReply& reply) {
    std::int64_t bytes = 0;
    for (const KinesisRecord& record : reply.records) bytes += std::ssize(record.data);
    next_call_ms_ =
        called_ms + std::max(reply.behind_ms == 0 ? kCaughtUpIntervalMs : kCallIntervalMs, bytes / kShardBytesPerMs);
  }

  void skip_last_record(RecordsReply& reply) {
    if (!expects_last_record_) return;
    if (reply.records.empty() && reply.next_iterator) {
      empty_replies_ = reply.behind_ms == 0 ? empty_replies_ + 1 : 0;
      if (empty_replies_ < kEmptyRepliesForLoss) return;
    }
    if (reply.records.empty() || reply.records.front().sequence != place_.sequence) {
      fail_trimmed("record " + place_.sequence + " is gone, and those after it may be too");
    }
    quiet_since_ms_ = reply.records.front().arrived_ms;
    reply.records.erase(reply.records.begin());
    expects_last_record_ = false;
    empty_replies_ = 0;
  }

  void advance(std::int64_t called_ms, RecordsReply& reply) {
    if (place_.kind != PlaceKind::Horizon && reply.behind_ms > retention_ms_ + kClockMarginMs) {
      fail_trimmed("reading has fallen further behind than the retention period");
    }
    iterator_ = std::move(reply.next_iterator);
    behind_ms_ = reply.behind_ms;
    if (!iterator_) {
      place_ = {.kind = PlaceKind::End};
    } else if (!reply.records.empty()) {
      place_ = {.kind = PlaceKind::Record, .sequence = reply.records.back().sequence};
      quiet_since_ms_ = reply.records.back().arrived_ms;
    } else if (!expects_last_record_ && behind_ms_ == 0 && called_ms - quiet_since_ms_ > kQuietMs) {
      place_ = {.kind = PlaceKind::Timestamp, .time_ms = called_ms - kClockMarginMs};
      quiet_since_ms_ = place_.time_ms;
    }
  }

  KinesisApi& api_;
  Clock& clock_;
  std::string shard_;
  PositionText position_;
  ShardPlace place_;
  std::int64_t quiet_since_ms_;
  std::optional<std::string> iterator_;
  bool expects_last_record_ = false;
  int empty_replies_ = 0;  // in a row, at the shard's end, while that record is expected
  std::int64_t retention_ms_ = 0;
  std::int64_t next_call_ms_ = 0;
  std::optional<std::int64_t> throttled_since_ms_;
  std::optional<std::int64_t> behind_ms_;
};

class KinesisSource final : public Source {
 public:
  KinesisSource(const KinesisAddress& address, const storage::AwsSettings& settings, const SourceContext& context)
      : api_(address, settings, context), clock_(context.clock) {}

  SourceLayout describe() override { return {.identity = api_.summary(0).identity(), .shards = api_.shards()}; }

  // LATEST names another place each time that it is asked for, so the present moment stands in for it.
  std::string resolve(const std::string& /*shard*/, Start start) override {
    const std::int64_t now = clock_.now_ms();
    const StreamSummary summary = api_.summary(kSummaryAgeMs);
    ShardPlace place{.kind = PlaceKind::Timestamp, .time_ms = start.at == Start::At::Latest ? now : start.timestamp_ms};
    if (start.at == Start::At::Earliest || place.time_ms <= now - summary.retention_ms) place = {.time_ms = now};
    return PositionText{.identity = summary.identity(), .place = place_text(place)}.text();
  }

  std::unique_ptr<ShardReader> open(const std::string& shard, const std::string& position) override {
    return std::make_unique<KinesisReader>(api_, clock_, shard, PositionText::parse(position));
  }

 private:
  KinesisApi api_;
  Clock& clock_;
};

}  // namespace

std::unique_ptr<Source> kinesis_source(const KinesisAddress& address, const storage::AwsSettings& settings,
                                       const SourceContext& context) {
  return std::make_unique<KinesisSource>(address, settings, context);
}

}  // namespace frazil::stream
