#include "table/parquet/file_writer.h"

#include <arrow/buffer.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/overloaded.h"
#include "iceberg/decimal_bytes.h"

namespace frazil::table {
namespace {

constexpr std::string_view kMagic = "PAR1";

// The first `width` bytes of a number, which on a little-endian machine are its low ones.
template <typename T>
std::string low_bytes(T number, std::size_t width = sizeof(T)) {
  return {reinterpret_cast<const char*>(&number), width};
}

// Parquet asks that a bound of zero enclose both zeros, so `zero` says which to write.
std::string plain_form(const Leaf& leaf, const iceberg::Value& bound, double zero) {
  return std::visit(Overloaded{
                        [](iceberg::Null) { return std::string(); },
                        [](bool flag) { return low_bytes(flag); },
                        [&](std::int64_t number) { return low_bytes(number, leaf.width); },
                        [&](double real) {
                          if (real == 0) real = zero;
                          return leaf.width == sizeof(float) ? low_bytes(static_cast<float>(real)) : low_bytes(real);
                        },
                        [&](iceberg::Int128 unscaled) {
                          std::string bytes = low_bytes(unscaled, leaf.width);
                          if (leaf.physical == PhysicalType::FixedBytes) iceberg::store_decimal(unscaled, bytes);
                          return bytes;
                        },
                        [](const std::string& bytes) { return bytes; },
                    },
                    bound);
}

parquet::EncodedStatistics to_statistics(const Leaf& leaf, const parquet::ColumnDescriptor& column,
                                         const ColumnSummary& summary) {
  parquet::EncodedStatistics statistics;
  statistics.set_null_count(summary.null_count);
  statistics.set_is_signed(column.sort_order() == parquet::SortOrder::SIGNED &&
                           leaf.physical != PhysicalType::FixedBytes);
  // Readers take a chunk's bounds to cover all its values, so one that holds NaN gets none.
  if (iceberg::is_null(summary.min) || summary.nan_count > 0) return statistics;
  statistics.set_min(plain_form(leaf, summary.min, -0.0)).set_max(plain_form(leaf, summary.max, 0.0));
  statistics.is_min_value_exact = true;
  statistics.is_max_value_exact = true;
  statistics.ApplyStatSizeLimits(parquet::DEFAULT_MAX_STATISTICS_SIZE);
  if (!statistics.has_min || !statistics.has_max) {
    statistics.ClearMinMax();
    statistics.is_min_value_exact = statistics.is_max_value_exact = std::nullopt;
  }
  return statistics;
}

// Describes a chunk again, now that it lies at `offset` in a file. Returns its size without compression.
std::int64_t place(const EncodedChunk& encoded, std::int64_t offset, parquet::ColumnChunkMetaDataBuilder& placed) {
  const auto chunk = parquet::ColumnChunkMetaData::Make(encoded.description->contents(), placed.descr());
  std::map<parquet::Encoding::type, std::int32_t> dictionary_pages;
  std::map<parquet::Encoding::type, std::int32_t> data_pages;
  for (const parquet::PageEncodingStats& pages : chunk->encoding_stats()) {
    (pages.page_type == parquet::PageType::DICTIONARY_PAGE ? dictionary_pages : data_pages)[pages.encoding] =
        pages.count;
  }
  const bool has_dictionary = !dictionary_pages.empty();
  placed.Finish(chunk->num_values(), has_dictionary ? offset : 0, /*index_page_offset=*/-1,
                offset + chunk->data_page_offset(), chunk->total_compressed_size(), chunk->total_uncompressed_size(),
                has_dictionary, /*dictionary_fallback=*/false, dictionary_pages, data_pages);
  return chunk->total_uncompressed_size();
}

}  // namespace

ParquetWriter::ParquetWriter(storage::ObjectStore& store, std::string location, const ParquetFormat& format)
    : format_(format),
      output_(store.create(location)),
      footer_(parquet::FileMetaDataBuilder::Make(format.schema.get(), format.properties)),
      columns_(format.layout.leaves.size()),
      file_{.path = std::move(location)} {
  write(kMagic);
}

ParquetWriter::~ParquetWriter() = default;

void ParquetWriter::write(std::string_view bytes) {
  output_->write(bytes);
  file_.file_size_in_bytes += std::ssize(bytes);
}

void ParquetWriter::append(const RowGroup& group) {
  file_.split_offsets.push_back(size());
  file_.record_count += group.rows;
  parquet::RowGroupMetaDataBuilder& description = *footer_->AppendRowGroup();
  description.set_num_rows(group.rows);
  std::int64_t uncompressed_size = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const EncodedChunk& chunk = group.chunks[i];
    parquet::ColumnChunkMetaDataBuilder& placed = *description.NextColumnChunk();
    placed.SetStatistics(to_statistics(format_.layout.leaves[i], *placed.descr(), chunk.summary));
    uncompressed_size += place(chunk, size(), placed);
    write(std::string_view(*chunk.pages));
    columns_[i].size += chunk.pages->size();
    columns_[i].summary.merge(chunk.summary);
  }
  description.Finish(uncompressed_size);
}

iceberg::DataFile ParquetWriter::close(std::span<const MetricsMode> modes) {
  const std::string footer = footer_->Finish()->SerializeToString();
  write(footer + low_bytes(static_cast<std::uint32_t>(footer.size())).append(kMagic));
  output_->close();

  file_.metrics.reserve(columns_.size());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!modes[i].counts) continue;
    const Leaf& leaf = format_.layout.leaves[i];
    file_.metrics.push_back(to_metrics(leaf.field_id, leaf.type, columns_[i].summary, modes[i].bound_length));
    file_.metrics.back().size = columns_[i].size;
  }
  std::ranges::sort(file_.metrics, {}, &iceberg::ColumnMetrics::field_id);
  return std::move(file_);
}

}  // namespace frazil::table
