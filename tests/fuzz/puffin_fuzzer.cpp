// Puffin files and deletion vectors. A footer and a bitmap are also framed here, with their lengths and checksum.

#include <algorithm>
#include <array>
#include <bit>

#include "fuzzer.h"
#include "iceberg/compression.h"
#include "iceberg/deletion_vector.h"

namespace frazil::fuzz {
namespace {

using namespace iceberg;

constexpr unsigned kWholeFile = 0;
constexpr unsigned kFooterAndBlobs = 1;
constexpr unsigned kBitmap = 2;

std::string file_of(std::string_view footer, std::string_view blobs, std::uint32_t flags = 0) {
  const auto trailer = std::bit_cast<std::array<char, 8>>(std::array{static_cast<std::uint32_t>(footer.size()), flags});
  return std::string("PFA1").append(blobs).append("PFA1").append(footer).append(trailer.data(), 8).append("PFA1");
}

std::string vector_of(std::string_view bitmap) {
  const std::string body = std::string("\xD1\xD3\x39\x64").append(bitmap);
  return big_endian_32(body.size()) + body + checksum(body);
}

void check_positions(const PositionSet& positions) noexcept {
  expect(decode_deletion_vector(encode_deletion_vector(positions)) == positions);
  std::array<std::uint64_t, 16> first{};
  const std::size_t count = positions.read_from(0, first);
  expect(count == std::min<std::uint64_t>(positions.size(), first.size()));
  for (std::size_t i = 0; i < count; ++i) expect(positions.count_range(0, first[i] + 1) == i + 1);

  PositionSet more{1, 70'000};
  more |= positions;
  more -= positions;
  expect(more.size() <= 2 && !more.intersects(positions));
}

void read_file_of_blobs(std::string_view file) {
  const PuffinFooter footer = read_puffin_footer(file);
  for (const PuffinBlob& blob : footer.blobs) {
    describes_vector(blob, {.content_offset = blob.offset, .content_size_in_bytes = blob.length});
    const std::string bytes = read_puffin_blob(file, blob);
    if (blob.type == "deletion-vector-v1") check_positions(decode_deletion_vector(bytes));
  }
}

// Holds fewer than 256 bytes, as they are.
std::string lz4_frame(std::string_view bytes) {
  return std::string("\x04\x22\x4D\x18\x60\x40\x82") + static_cast<char>(bytes.size()) + std::string("\0\0\x80", 3) +
         std::string(bytes) + std::string(4, '\0');
}

}  // namespace

void run(Input& in) {
  const unsigned form = in.choice(3);
  if (form == kWholeFile) return read_file_of_blobs(in.rest());
  if (form == kBitmap) return check_positions(decode_deletion_vector(vector_of(in.rest())));
  const std::string_view footer = in.part();
  read_file_of_blobs(file_of(footer, in.rest()));
}

std::vector<std::string> seeds() {
  // Roaring keeps these as arrays, as runs, and as a bit for each position.
  std::array<PositionSet, 4> sets{PositionSet{}, PositionSet{1, 5, 70'000, 1ULL << 33U}};
  for (std::uint64_t i = 0; i < 5; ++i) sets[2].insert_range(i << 16U, (i << 16U) + 100);
  for (std::uint64_t i = 0; i < 5000; ++i) sets[3].insert(i * 2);

  std::vector<std::string> seeds;
  const DataFile data_file{.path = "a"};
  for (const PositionSet& positions : sets) {
    const FileDeletes deletes{&data_file, &positions};
    seeds.push_back(input_of({kBitmap}, {positions.serialize()}));
    seeds.push_back(input_of({kWholeFile}, {write_deletion_vectors({&deletes, 1}, "p").bytes}));
  }
  const std::string blob = lz4_frame(encode_deletion_vector(sets[1]));
  const std::string footer = R"({"blobs": [{"type": "deletion-vector-v1", "fields": [1], "snapshot-id": 1,
      "sequence-number": 2, "compression-codec": "lz4", "properties": {"k": "zstd"}, "offset": 4, "length": )" +
                             std::to_string(blob.size()) + R"(}], "properties": {}})";
  seeds.push_back(input_of({kFooterAndBlobs}, {footer, blob}));
  seeds.push_back(input_of({kWholeFile}, {file_of(lz4_frame(footer), blob, 1)}));
  return seeds;
}

}  // namespace frazil::fuzz
