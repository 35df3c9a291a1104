#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "table/parquet/file_format.h"
#include "table/parquet/metrics.h"
#include "table/parquet/row_block.h"

namespace arrow {
class Buffer;
}

namespace parquet {
class ColumnChunkMetaDataBuilder;
}

namespace frazil::table {

struct EncodedChunk {
  std::shared_ptr<arrow::Buffer> pages;
  // Its offsets count from the first page.
  std::shared_ptr<parquet::ColumnChunkMetaDataBuilder> description;
  ColumnSummary summary;
};

// A row group that belongs to no file yet, so that many threads can encode for one file at once.
struct RowGroup {
  std::int64_t rows = 0;
  std::vector<EncodedChunk> chunks;  // one for each leaf
};

// Encodes and compresses the blocks' rows, in order. A caller that has the cores to itself may `share_out` the columns.
RowGroup encode_row_group(const ParquetFormat& format, std::span<const RowBlock> blocks, bool share_out = false);

}  // namespace frazil::table
