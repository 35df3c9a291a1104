#include "table/parquet/bit_packing.h"

#include <algorithm>
#include <cstring>

namespace frazil::table {
namespace {

constexpr std::size_t kGroupValues = 8;
// The spec allows more, but readers have met no more than this from the reference writers.
constexpr std::size_t kMostPackedValues = 63 * kGroupValues;
// A shorter run saves less than the break costs a reader.
constexpr std::size_t kShortestRun = 16;

std::size_t groups_of(std::size_t count) { return (count + kGroupValues - 1) / kGroupValues; }

void append_varint(std::size_t number, std::string& out) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

void append_groups(std::span<const std::uint32_t> values, int width, std::string& out) {
  while (!values.empty()) {
    const std::size_t count = std::min(values.size(), kMostPackedValues);
    append_varint((groups_of(count) << 1) | 1, out);
    append_packed(values.first(count), width, out);
    values = values.subspan(count);
  }
}

}  // namespace

// Each step stores a whole word, and moves on by the bytes that are complete. So the loop has no branch.
void append_packed(std::span<const std::uint32_t> values, int width, std::string& out) {
  const std::size_t begin = out.size();
  const std::size_t end = begin + (groups_of(values.size()) * width);
  std::uint64_t bits = 0;
  out.resize(end + sizeof(bits));
  char* next = out.data() + begin;
  unsigned filled = 0;
  for (const std::uint64_t value : values) {
    bits |= value << filled;
    filled += width;
    std::memcpy(next, &bits, sizeof(bits));
    next += filled / 8;
    bits >>= filled / 8 * 8;
    filled %= 8;
  }
  out.resize(end);
}

// Only the last group may be short, so a run begins a multiple of eight values after the one before.
void append_hybrid(std::span<const std::uint32_t> values, int width, std::string& out) {
  for (std::size_t at = 0; at + kShortestRun <= values.size();) {
    const auto rest = values.subspan(at);
    std::uint32_t differences = 0;
    for (const std::uint32_t value : rest.first<kShortestRun>()) differences |= value ^ rest.front();
    if (differences != 0) {
      at += kGroupValues;
      continue;
    }
    const std::size_t count =
        std::ranges::find_if(rest, [&](auto value) { return value != rest.front(); }) - rest.begin();
    append_groups(values.first(at), width, out);
    append_run(rest.front(), count, width, out);
    values = rest.subspan(count);
    at = 0;
  }
  append_groups(values, width, out);
}

void append_run(std::uint32_t value, std::size_t count, int width, std::string& out) {
  append_varint(count << 1, out);
  for (int shift = 0; shift < width; shift += 8) out.push_back(static_cast<char>(value >> shift));
}

}  // namespace frazil::table
