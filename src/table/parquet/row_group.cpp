#include "table/parquet/row_group.h"

#include <arrow/io/memory.h>
#include <parquet/column_writer.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <format>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "table/parquet/leaf_summary.h"
#include "table/parquet/pages.h"

namespace frazil::table {
namespace {

constexpr std::int64_t kRowsWorthThreads = 8192;

EncodedChunk encode_chunk(const ParquetFormat& format, std::size_t index, LeafParts parts) {
  const Leaf& leaf = format.layout.leaves[index];
  const std::optional dictionary = make_dictionary(leaf, parts, format.settings.dictionary_bytes);
  EncodedChunk chunk{.description = parquet::ColumnChunkMetaDataBuilder::Make(
                         format.properties, format.schema->Column(static_cast<int>(index))),
                     .summary = summarize(leaf, parts, dictionary ? &dictionary->distinct : nullptr)};

  const auto sink = parquet::CreateOutputStream();
  const parquet::ColumnProperties& compression = format.properties->default_column_properties();
  const auto pages =
      parquet::PageWriter::Open(sink, compression.compression(), chunk.description.get(), -1, -1,
                                format.properties->memory_pool(), /*buffered_row_group=*/false, nullptr, nullptr,
                                /*page_write_checksum_enabled=*/true, nullptr, nullptr, *compression.codec_options());
  write_pages(leaf, parts, dictionary, format.settings, *pages);
  PARQUET_ASSIGN_OR_THROW(chunk.pages, sink->Finish());
  return chunk;
}

// So that no thread is left with the longest task when the others are done.
std::vector<std::size_t> largest_first(const RowBlock& sample) {
  std::vector<std::size_t> leaves(sample.leaves.size());
  std::iota(leaves.begin(), leaves.end(), 0);
  std::ranges::sort(leaves, std::greater{}, [&](std::size_t leaf) { return sample.leaves[leaf].bytes.size(); });
  return leaves;
}

}  // namespace

RowGroup encode_row_group(const ParquetFormat& format, std::span<const RowBlock> blocks, bool share_out) {
  RowGroup group{.chunks = std::vector<EncodedChunk>(format.layout.leaves.size())};
  for (const RowBlock& block : blocks) group.rows += block.rows;
  const auto encode = [&](std::size_t leaf) {
    std::vector<const LeafValues*> parts;
    for (const RowBlock& block : blocks) parts.push_back(&block.leaves[leaf]);
    try {
      group.chunks[leaf] = encode_chunk(format, leaf, parts);
    } catch (const parquet::ParquetException& failure) {
      // The values have been checked, so only their size can be at fault.
      throw Error(ErrorKind::LimitExceeded, std::format("column \"{}\" cannot be written to Parquet: {}",
                                                        format.layout.leaves[leaf].path, failure.what()));
    }
  };
  if (share_out && group.rows >= kRowsWorthThreads) {
    const std::vector<std::size_t> leaves = largest_first(blocks.front());
    parallel_for(leaves.size(), [&](std::size_t i) { encode(leaves[i]); });
  } else {
    for (std::size_t leaf = 0; leaf < group.chunks.size(); ++leaf) encode(leaf);
  }
  return group;
}

}  // namespace frazil::table
