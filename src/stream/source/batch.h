#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace frazil::stream {

// A reader stops adding to a batch at about this size. Only a single large record or reply takes it further.
inline constexpr std::size_t kBatchBytes = std::size_t{8} << 20U;

struct SourceRecord {
  std::size_t offset = 0;  // in the batch's bytes
  std::size_t size = 0;
  std::int64_t arrived_ms = 0;  // by the source's clock, or when a file was read
  bool too_large = false;       // only its start was kept: reject it without decoding
};

// How far a reader is behind its shard's end, in the units that the source tells.
struct Lag {
  std::optional<std::int64_t> ms;
  std::optional<std::int64_t> records;
  std::optional<std::int64_t> bytes;
};

// Records in their shard's order. It owns all that it holds, and may outlive its reader.
struct SourceBatch {
  std::string bytes;
  std::vector<SourceRecord> records;
  // Empty, or one for each record: the Kafka header that names its schema, if it has one.
  std::vector<std::string> schema_headers;
  // Where the record of this index lies, for people: "/logs/app.log:17", "orders-3@901".
  std::function<std::string(std::size_t)> locate;

  // Where reading goes on after these records. It can move though there are none, and must then be stored too.
  std::string position;
  Lag lag;
  bool ended = false;           // nothing will ever follow
  bool may_be_trimmed = false;  // the source has yet to show whether it still holds the position
  // Trouble that holds up one followed file and no other, to be shown while it lasts.
  std::string warning;

  std::string_view record(std::size_t index) const {
    return std::string_view(bytes).substr(records[index].offset, records[index].size);
  }
  std::string_view schema_header(std::size_t index) const {
    return schema_headers.empty() ? std::string_view() : schema_headers[index];
  }

  void add(std::string_view record, std::int64_t arrived_ms, bool too_large = false) {
    records.push_back(
        {.offset = bytes.size(), .size = record.size(), .arrived_ms = arrived_ms, .too_large = too_large});
    bytes += record;
  }
};

}  // namespace frazil::stream
