#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/properties.h"

namespace frazil::iceberg {

// What the footer of a Puffin file says of one blob.
struct PuffinBlob {
  std::string type;
  std::vector<int> fields;
  std::int64_t snapshot_id = -1;
  std::int64_t sequence_number = -1;
  std::int64_t offset = 0;
  std::int64_t length = 0;        // as stored
  std::string compression_codec;  // "zstd", "lz4", or empty
  Properties properties;

  bool operator==(const PuffinBlob&) const = default;
};

struct PuffinFooter {
  std::vector<PuffinBlob> blobs;
  Properties properties;
};

// These take the whole file, and throw Corrupt. Every blob of a footer lies within the file.
PuffinFooter read_puffin_footer(std::string_view file);
std::string read_puffin_blob(std::string_view file, const PuffinBlob& blob);

// Builds a Puffin file. Nothing is compressed, since a deletion vector may not be.
class PuffinWriter {
 public:
  PuffinWriter();

  // Returns the blob's offset. The footer gets `blob` with its offset and length filled in.
  std::int64_t add(PuffinBlob blob, std::string_view bytes);
  std::string finish() &&;

 private:
  std::string file_;
  std::vector<PuffinBlob> blobs_;
};

}  // namespace frazil::iceberg
