#include "table/parquet/pages.h"

#include <arrow/buffer.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "table/parquet/bit_packing.h"

namespace frazil::table {
namespace {

using parquet::Encoding;

int width_for(std::size_t largest) { return std::max(1, std::bit_width(largest)); }

// How many of the parts fit one page together. In a list, each item counts against the limit on rows.
std::size_t parts_in_page(LeafParts parts, const WriteSettings& settings) {
  std::size_t taken = 0;
  std::size_t levels = 0;
  std::size_t bytes = 0;
  for (; taken < parts.size(); ++taken) {
    levels += parts[taken]->level_count;
    bytes += parts[taken]->plain_size();
    if (std::cmp_greater(levels, settings.page_rows) || std::cmp_greater(bytes, settings.page_bytes)) break;
  }
  return taken;
}

class PageEncoder {
 public:
  PageEncoder(const Leaf& leaf, parquet::PageWriter& out) : leaf_(leaf), out_(out) {}

  void write_dictionary(const Dictionary& dictionary) {
    append_plain(dictionary.distinct);
    const std::size_t size = dictionary.distinct.level_count;
    out_.WriteDictionaryPage({body(), static_cast<std::int32_t>(size), Encoding::PLAIN});
    indices_ = dictionary.indices;
    index_width_ = width_for(size - 1);
  }

  void write_page(LeafParts parts) {
    std::size_t levels = 0;
    for (const LeafValues* part : parts) levels += part->level_count;
    body_.clear();
    append_levels(parts, levels, &LeafValues::repetitions, leaf_.max_repetition);
    append_levels(parts, levels, &LeafValues::definitions, leaf_.max_definition);
    if (index_width_ > 0) {
      append_indices(parts);
    } else if (leaf_.physical == PhysicalType::Boolean) {
      append_booleans(parts);
    } else {
      for (const LeafValues* part : parts) append_plain(*part);
    }
    if (out_.has_compressor()) out_.Compress(*body(), compressed_.get());
    out_.WriteDataPage(parquet::DataPageV1(out_.has_compressor() ? compressed_ : body(),
                                           static_cast<std::int32_t>(levels),
                                           index_width_ > 0 ? Encoding::RLE_DICTIONARY : Encoding::PLAIN, Encoding::RLE,
                                           Encoding::RLE, std::ssize(body_)));
  }

  // Cuts it where a row starts.
  void write_large_part(const LeafValues& part, const WriteSettings& settings) {
    LeafValues piece;
    const std::array<const LeafValues*, 1> page{&piece};
    for (std::size_t level = 0, value = 0; level < part.level_count; ++level) {
      const bool is_full = std::cmp_greater_equal(piece.level_count, settings.page_rows) ||
                           std::cmp_greater_equal(piece.plain_size(), settings.page_bytes);
      if (is_full && (part.repetitions.empty() || part.repetitions[level] == 0)) {
        write_page(page);
        piece = {};
      }
      ++piece.level_count;
      if (!part.repetitions.empty()) piece.repetitions.push_back(part.repetitions[level]);
      const bool is_stored = level < part.definitions.size();
      if (is_stored) piece.definitions.push_back(part.definitions[level]);
      if (!is_stored || part.definitions[level] == leaf_.max_definition)
        piece.add_value(leaf_, part.value(leaf_, value++));
    }
    write_page(page);
  }

 private:
  std::shared_ptr<arrow::Buffer> body() const { return std::make_shared<arrow::Buffer>(std::string_view(body_)); }

  // Their length in bytes comes first. Those that a part does not store are the highest.
  void append_levels(LeafParts parts, std::size_t count, std::vector<std::int16_t> LeafValues::* stored,
                     std::uint32_t highest) {
    if (highest == 0) return;
    const std::size_t length_at = body_.size();
    body_.append(sizeof(std::uint32_t), '\0');
    if (std::ranges::all_of(parts, [&](const LeafValues* part) { return (part->*stored).empty(); })) {
      append_run(highest, count, width_for(highest), body_);
    } else {
      numbers_.assign(count, highest);
      std::uint32_t* next = numbers_.data();
      for (const LeafValues* part : parts)
        std::ranges::copy(part->*stored, std::exchange(next, next + part->level_count));
      append_hybrid(numbers_, width_for(highest), body_);
    }
    const auto length = static_cast<std::uint32_t>(body_.size() - length_at - sizeof(std::uint32_t));
    std::memcpy(body_.data() + length_at, &length, sizeof(length));
  }

  void append_indices(LeafParts parts) {
    std::size_t count = 0;
    for (const LeafValues* part : parts) count += part->value_count(leaf_);
    body_.push_back(static_cast<char>(index_width_));
    append_hybrid(indices_.first(count), index_width_, body_);
    indices_ = indices_.subspan(count);
  }

  void append_booleans(LeafParts parts) {
    numbers_.clear();
    for (const LeafValues* part : parts) numbers_.append_range(part->numbers<std::uint8_t>());
    append_packed(numbers_, 1, body_);
  }

  void append_plain(const LeafValues& values) {
    if (leaf_.width != 0) {
      body_.append(values.bytes.data(), values.bytes.size());
      return;
    }
    const std::size_t begin = body_.size();
    body_.resize(begin + values.plain_size());
    char* next = body_.data() + begin;
    const char* source = values.bytes.data();
    for (std::uint32_t start = 0; const std::uint32_t end : values.ends) {
      const std::uint32_t length = end - start;
      std::memcpy(next, &length, sizeof(length));
      next = std::copy_n(source + std::exchange(start, end), length, next + sizeof(length));
    }
  }

  const Leaf& leaf_;
  parquet::PageWriter& out_;
  std::span<const std::uint32_t> indices_;  // those not yet written
  int index_width_ = 0;                     // 0 if there is no dictionary
  std::string body_;
  std::vector<std::uint32_t> numbers_;
  std::shared_ptr<arrow::ResizableBuffer> compressed_ = parquet::AllocateBuffer();
};

}  // namespace

void write_pages(const Leaf& leaf, LeafParts parts, const std::optional<Dictionary>& dictionary,
                 const WriteSettings& settings, parquet::PageWriter& out) {
  PageEncoder encoder(leaf, out);
  if (dictionary) encoder.write_dictionary(*dictionary);
  while (!parts.empty()) {
    const std::size_t count = parts_in_page(parts, settings);
    if (count > 0) {
      encoder.write_page(parts.first(count));
    } else {
      encoder.write_large_part(*parts.front(), settings);
    }
    parts = parts.subspan(std::max<std::size_t>(count, 1));
  }
  out.Close(dictionary.has_value(), /*fallback=*/false);
}

}  // namespace frazil::table
