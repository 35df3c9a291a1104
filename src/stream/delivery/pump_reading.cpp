// What the pump's own threads do.

#include <algorithm>
#include <chrono>

#include "stream/delivery/pump.h"

namespace frazil::stream {
namespace {

// A read of this size shows a backlog.
constexpr std::size_t kLargeReadBytes = std::size_t{256} << 10U;
constexpr std::int64_t kFirstReopenMs = 200;
constexpr std::int64_t kMaxReopenMs = 5000;

}  // namespace

void Pump::work() {
  std::shared_ptr<Filling> filling;
  const auto leave_batch = [&](const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (failure && !batch_failure_) batch_failure_ = failure;
    if (filling) --filling->decoders;
    filling.reset();
    progressed_.notify_all();
  };
  try {
    std::optional<RecordDecoder> decoder;
    while (Lane* lane = take_lane()) {
      std::optional<MemoryBudget::Permit> permit;
      try {
        if (lane->backlog) permit.emplace(budget_, stop_.get_token());
      } catch (const Error&) {
        return;
      }
      const std::optional<SourceBatch> records = read(*lane);
      if (records) filling = book(*lane, *records);
      if (!records || !filling) {
        decoder.reset();  // an idle stream keeps no buffers
        continue;
      }
      if (!decoder) decoder = plan_.decoding->new_decoder();
      filling->batch->records.add(*decoder, *records);
      leave_batch(nullptr);
    }
  } catch (...) {
    leave_batch(std::current_exception());
  }
}

Pump::Lane* Pump::take_lane() {
  std::unique_lock lock(mutex_);
  Lane* found = nullptr;
  const auto find = [&] {
    const std::int64_t now_ms = lake_.clock().now_ms();
    for (std::size_t tried = 0; tried < lanes_.size() && found == nullptr; ++tried) {
      Lane& lane = lanes_[next_lane_++ % lanes_.size()];
      if (!lane.taken && !lane.ended && lane.retry_at_ms <= now_ms) found = &lane;
    }
    return found != nullptr;
  };
  while (!stop_.stop_requested() && !batch_failure_ && !read_failure_) {
    if (found != nullptr || find()) {
      found->taken = true;
      return found;
    }
    lane_freed_.wait_for(lock, stop_.get_token(), std::chrono::milliseconds(kFirstReopenMs), find);
  }
  return nullptr;
}

std::optional<SourceBatch> Pump::read(Lane& lane) {
  try {
    if (!lane.reader) lane.reader = source_.open(lane.shard.id, lane.shard.position);
    return lane.reader->read(read_wait_ms_);
  } catch (const Error& error) {
    lane.reader.reset();
    fail_lane(lane, error);
    return std::nullopt;
  }
}

void Pump::fail_lane(Lane& lane, const Error& error) {
  const std::scoped_lock lock(mutex_);
  const ErrorKind kind = error.kind();
  if (!plan_.outlasts_outages || kind == kTrimmed || kind == kRecreated || kind == ErrorKind::Cancelled) {
    if (read_failure_) return;
    read_failure_ = std::make_exception_ptr(error);
    if (kind == kTrimmed) trimmed_ = &lane;
    progressed_.notify_all();
    return;
  }
  lane.trouble = error.message();
  lane.backlog = false;
  lane.retry_wait_ms = std::clamp(lane.retry_wait_ms * 2, kFirstReopenMs, kMaxReopenMs);
  lane.retry_at_ms = lake_.clock().now_ms() + lane.retry_wait_ms;
  lane.taken = false;
}

// Enters a read in the open batch before the lane is free for the next, so that a batch's stretches have no holes.
// Returns the batch to decode the records into, or null if the read brought nothing.
std::shared_ptr<Pump::Filling> Pump::book(Lane& lane, const SourceBatch& records) {
  std::int64_t arrived_ms = 0;
  for (const SourceRecord& record : records.records) arrived_ms = std::max(arrived_ms, record.arrived_ms);
  // Files end only for this reader: more may be given later.
  const bool ends_shard = records.ended && !plan_.identity.empty();
  const bool brings_news = !records.records.empty() || records.position != lane.shard.position || ends_shard;

  const std::scoped_lock lock(mutex_);
  if (brings_news && !filling_) {
    filling_ = std::make_shared<Filling>(std::make_unique<ShardBatch>(lake_, plan_.decoding, plan_.origin, budget_));
    filling_->batch->identity = plan_.identity;
    filling_->batch->is_ingest = plan_.is_ingest;
  }
  // Where an idle shard began is worth no commit, but it joins one: without it, a later loss would go unnoticed.
  if (filling_ && !records.position.empty() && (brings_news || !lane.shard.stored)) {
    const std::string to = ends_shard ? std::string(kShardEnded) : records.position;
    filling_->batch->stretches.try_emplace(lane.shard.id, Stretch{.from = lane.shard.stored}).first->second.to = to;
    lane.shard.stored = to;
  }
  lane.shard.position = records.position;
  lane.ended = records.ended;
  lane.backlog = records.bytes.size() >= kLargeReadBytes;
  lane.retry_wait_ms = 0;
  lane.lag = records.lag;
  lane.trouble = records.warning;
  lane.taken = false;
  if (lane.ended) progressed_.notify_all();
  if (!brings_news) return nullptr;

  lane_freed_.notify_one();
  if (lane.backlog) backlog_ms_ = lake_.clock().now_ms();
  if (lane.backlog && !stop_.stop_requested() && threads_.size() <= std::thread::hardware_concurrency()) {
    threads_.emplace_back([this] { work(); });
  }
  report_.records += std::ssize(records.records);
  report_.bytes += std::ssize(records.bytes);
  filling_->bytes += std::ssize(records.bytes);
  filling_->ends_shard |= ends_shard;
  filling_->batch->arrived_ms = std::max(filling_->batch->arrived_ms, arrived_ms);
  filling_->batch->memory.grow(std::ssize(records.bytes));
  ++filling_->decoders;
  return filling_;
}

}  // namespace frazil::stream
