#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/avro/decoder.h"
#include "iceberg/avro/encoder.h"
#include "iceberg/compression.h"
#include "iceberg/properties.h"

namespace frazil::iceberg::avro {

// A run of records as it is stored, compressed.
struct Block {
  std::int64_t records = 0;
  std::string bytes;
};

// An Avro object container file. All faults are Corrupt. The format has no end mark, so another writer's file that
// was cut between two blocks reads as a shorter one: callers check that by other means.
class ContainerReader {
 public:
  ContainerReader(std::string_view bytes, const IdsByName& fallback);

  const Properties& header() const { return header_; }
  const Node& schema() const { return *schema_; }

  // Calls `read` for each record, which consumes exactly that record.
  void for_each_record(const std::function<void(Decoder&)>& read) const;

 private:
  Properties header_;
  std::vector<Block> blocks_;
  std::shared_ptr<const Node> schema_;
  std::optional<Codec> codec_;
};

// Writes a container file with deflate, the codec that every Avro reader has.
class ContainerWriter {
 public:
  // `header` includes "avro.schema".
  explicit ContainerWriter(Properties header);

  // Where to write one more record.
  Encoder& add_record();
  std::string finish();

 private:
  void end_block();

  Properties header_;
  std::vector<Block> blocks_;
  Encoder block_;
  std::int64_t block_records_ = 0;
};

}  // namespace frazil::iceberg::avro
