#include "stream/delivery/push.h"

#include <xxhash.h>

#include <format>
#include <new>

#include "base/error.h"
#include "catalog/external_schema.h"
#include "stream/decode/record_splitter.h"
#include "stream/delivery/push_desk.h"

namespace frazil::stream {
namespace {

// A body is cut into runs of about this size, which are decoded side by side.
constexpr std::size_t kRunBytes = std::size_t{1} << 20U;
constexpr std::size_t kRunRecords = 50'000;

std::string digest_text(XXH128_hash_t digest) { return std::format("{:016x}{:016x}", digest.high64, digest.low64); }

}  // namespace

struct Push::Body {
  Body(PushDesk& push_desk, catalog::TableName name) : desk(push_desk), table(std::move(name)) {
    if (!digest) throw std::bad_alloc();
    XXH3_128bits_reset(digest.get());
  }
  ~Body() { desk.release(reserved); }

  // Short records cost more than their bytes.
  void reserve(std::int64_t more) {
    if (reserved + more > 2 * kMaxPushBytes) {
      throw Error(ErrorKind::LimitExceeded, "the body holds too many records", "Send them in several requests.");
    }
    desk.reserve(more);
    reserved += more;
  }

  void add(std::span<const SplitRecord> split) {
    reserve(static_cast<std::int64_t>(split.size() * sizeof(SourceRecord)));
    const std::int64_t now_ms = desk.lake().clock().now_ms();
    std::vector<SourceBatch>& runs = request.records;
    for (const SplitRecord& record : split) {
      if (runs.empty() || runs.back().bytes.size() >= kRunBytes || runs.back().records.size() >= kRunRecords) {
        runs.emplace_back().locate = [first = records + 1](std::size_t index) {
          return "record " + std::to_string(first + index);
        };
      }
      runs.back().add(record.bytes, now_ms, record.too_large);
      ++records;
    }
  }

  PushDesk& desk;
  catalog::TableName table;
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> digest{XXH3_createState(), &XXH3_freeState};
  RecordSplitter splitter;
  PushRequest request;
  std::size_t records = 0;
  std::int64_t bytes = 0;
  std::int64_t reserved = 0;
};

Push::Push(DeliveryService& service, const catalog::TableName& table, std::string_view idempotency_key) {
  PushDesk& desk = service.push_desk();
  const catalog::Table found = desk.lake().load(resolve_table(desk.lake().catalog(), table));
  read_definition(found);
  body_ = std::make_unique<Body>(desk, found.name);
  if (idempotency_key.empty()) return;
  body_->request.key = digest_text(XXH3_128bits(idempotency_key.data(), idempotency_key.size()));
}

Push::~Push() = default;

void Push::feed(std::string_view piece) {
  body_->bytes += std::ssize(piece);
  if (body_->bytes > kMaxPushBytes) {
    throw Error(ErrorKind::LimitExceeded, std::format("the body is longer than {} MiB", kMaxPushBytes >> 20),
                "Send the records in several requests.");
  }
  body_->reserve(std::ssize(piece));
  XXH3_128bits_update(body_->digest.get(), piece.data(), piece.size());
  for (std::size_t at = 0; at < piece.size(); at += kRunBytes) {
    body_->add(body_->splitter.feed(piece.substr(at, kRunBytes)));
  }
}

PushReceipt Push::finish() {
  body_->add(body_->splitter.finish());
  if (body_->splitter.is_within_array()) {
    throw Error(ErrorKind::Protocol, "the body's JSON array is never closed", "Was it cut short? Nothing was added.");
  }
  PushRequest& request = body_->request;
  request.body_digest = digest_text(XXH3_128bits_digest(body_->digest.get()));
  body_->desk.deliver(body_->table, request);
  if (!request.receipt) std::rethrow_exception(request.failure);
  return *request.receipt;
}

}  // namespace frazil::stream
