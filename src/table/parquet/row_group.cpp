#include "table/parquet/row_group.h"

#include <arrow/io/memory.h>
#include <parquet/column_writer.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <format>
#include <numeric>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "table/parquet/leaf_summary.h"

namespace frazil::table {
namespace {

using Parts = std::span<const LeafValues* const>;

constexpr std::size_t kSampleSize = 1024;
constexpr std::int64_t kRowsWorthThreads = 8192;

// A dictionary costs a hash look-up a value, and pays only if values repeat: here, about eight times each. Among d
// distinct values, a sample of s holds about s²/2d repeats.
bool repeats_often(const Leaf& leaf, Parts parts, std::size_t count) {
  const std::size_t stride = std::max<std::size_t>(count / kSampleSize, 1);
  std::vector<std::size_t> hashes;
  std::size_t next = 0;
  for (const LeafValues* part : parts) {
    const std::size_t size = part->value_count(leaf);
    while (next < size) {
      hashes.push_back(std::hash<std::string_view>{}(part->value(leaf, next)));
      // Uneven steps, which no period in the data can match.
      next += 1 + ((hashes.size() * hashes.size() * 0x9E3779B97F4A7C15U >> 32) % ((2 * stride) - 1));
    }
    next -= size;
  }
  std::ranges::sort(hashes);
  const std::size_t sample = hashes.size();
  const std::size_t repeats = std::ranges::unique(hashes).size();
  return repeats > 0 && repeats >= std::min(sample / 2, 4 * sample * sample / count);
}

template <typename Physical>
void write_values(const Leaf& leaf, Parts parts, parquet::ColumnWriter& column) {
  using T = Physical::c_type;
  auto& writer = static_cast<parquet::TypedColumnWriter<Physical>&>(column);
  std::vector<std::int16_t> definitions;
  std::vector<T> pointers;
  for (const LeafValues* part : parts) {
    definitions = part->definitions;
    if (leaf.max_definition > 0) definitions.resize(part->level_count, leaf.max_definition);
    const T* values = nullptr;
    if constexpr (std::is_arithmetic_v<T>) {
      values = part->numbers<T>().data();
    } else {
      pointers.resize(part->value_count(leaf));
      for (std::size_t i = 0; i < pointers.size(); ++i) {
        const std::string_view value = part->value(leaf, i);
        pointers[i].ptr = reinterpret_cast<const std::uint8_t*>(value.data());
        if constexpr (std::is_same_v<T, parquet::ByteArray>) pointers[i].len = static_cast<std::uint32_t>(value.size());
      }
      values = pointers.data();
    }
    writer.WriteBatch(static_cast<std::int64_t>(part->level_count), definitions.data(), part->repetitions.data(),
                      values);
  }
}

auto* values_writer(PhysicalType type) {
  switch (type) {
    case PhysicalType::Boolean:
      return write_values<parquet::BooleanType>;
    case PhysicalType::Int32:
      return write_values<parquet::Int32Type>;
    case PhysicalType::Int64:
      return write_values<parquet::Int64Type>;
    case PhysicalType::Float:
      return write_values<parquet::FloatType>;
    case PhysicalType::Double:
      return write_values<parquet::DoubleType>;
    case PhysicalType::Bytes:
      return write_values<parquet::ByteArrayType>;
    case PhysicalType::FixedBytes:
      return write_values<parquet::FLBAType>;
  }
  std::unreachable();
}

EncodedChunk encode_chunk(const ParquetFormat& format, std::size_t index, Parts parts) {
  const Leaf& leaf = format.layout.leaves[index];
  EncodedChunk chunk;
  for (const LeafValues* part : parts) chunk.summary.merge(summarize(leaf, *part));
  const auto present = static_cast<std::size_t>(chunk.summary.value_count - chunk.summary.null_count);
  const bool by_dictionary = leaf.physical != PhysicalType::Boolean && repeats_often(leaf, parts, present);
  const auto& properties = by_dictionary ? format.dictionary : format.plain;

  chunk.description =
      parquet::ColumnChunkMetaDataBuilder::Make(properties, format.schema->Column(static_cast<int>(index)));
  const auto sink = parquet::CreateOutputStream();
  const parquet::ColumnProperties& compression = properties->default_column_properties();
  auto pages =
      parquet::PageWriter::Open(sink, compression.compression(), chunk.description.get(), -1, -1,
                                properties->memory_pool(), /*buffered_row_group=*/false, nullptr, nullptr,
                                /*page_write_checksum_enabled=*/true, nullptr, nullptr, *compression.codec_options());
  const auto writer = parquet::ColumnWriter::Make(chunk.description.get(), std::move(pages), properties.get());
  values_writer(leaf.physical)(leaf, parts, *writer);
  writer->Close();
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
