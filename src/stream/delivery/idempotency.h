#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/properties.h"
#include "stream/delivery/push.h"

// The answers to requests that had an idempotency key, kept in the table's properties.
namespace frazil::stream {

inline constexpr std::int64_t kKeyLifeMs = std::int64_t{24} * 3'600'000;
// Every commit writes them all again, so only a table's latest are kept.
inline constexpr std::size_t kMaxKeys = 2000;

struct KeyedAnswer {
  std::string key;  // a digest, as is the next
  std::string body;
  PushReceipt receipt;
};

std::optional<KeyedAnswer> find_answer(const iceberg::Properties& properties, const std::string& key,
                                       std::int64_t now_ms);

// Also forgets the answers that are too old or too many.
void record_answers(const std::vector<KeyedAnswer>& answers, std::int64_t now_ms, iceberg::Properties& properties);

}  // namespace frazil::stream
