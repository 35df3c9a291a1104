#include "table/parquet/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace frazil::table {
namespace {

constexpr std::size_t kSampleSize = 1024;
constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15U;

// The high bits are the well mixed ones.
std::uint64_t hash_of(std::uint64_t bits) { return (bits ^ (bits >> 32)) * kGoldenRatio; }
std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// A dictionary costs a hash look-up a value, and pays only if values repeat: here, about eight times each. Among d
// distinct values, a sample of s holds about s²/2d repeats.
bool repeats_often(const Leaf& leaf, LeafParts parts, std::size_t count) {
  const std::size_t stride = std::max<std::size_t>(count / kSampleSize, 1);
  std::vector<std::uint64_t> hashes;
  std::size_t next = 0;
  for (const LeafValues* part : parts) {
    const std::size_t size = part->value_count(leaf);
    while (next < size) {
      hashes.push_back(hash_of(part->value(leaf, next)));
      // Uneven steps, which no period in the data can match.
      next += 1 + ((hashes.size() * hashes.size() * kGoldenRatio >> 32) % ((2 * stride) - 1));
    }
    next -= size;
  }
  std::ranges::sort(hashes);
  const std::size_t sample = hashes.size();
  const std::size_t repeats = std::ranges::unique(hashes).size();
  return repeats > 0 && repeats >= std::min(sample / 2, 4 * sample * sample / count);
}

// Numbers keys in the order that they first come. Open addressing, and so sparse that a look-up seldom branches.
template <typename Key>
class Numbering {
 public:
  Numbering() { spread(kFirstSlots); }

  std::size_t size() const { return keys_.size(); }

  std::uint32_t number(Key key) {
    std::uint32_t& slot = find(key);
    if (slot != kFree) return slot;
    slot = static_cast<std::uint32_t>(keys_.size());
    keys_.push_back(key);
    if (keys_.size() * kSlotsPerKey > slots_.size()) spread(slots_.size() * 4);
    return static_cast<std::uint32_t>(keys_.size() - 1);
  }

 private:
  static constexpr std::uint32_t kFree = ~std::uint32_t{0};
  static constexpr std::size_t kFirstSlots = 1024;
  static constexpr std::size_t kSlotsPerKey = 4;

  [[gnu::always_inline]] std::uint32_t& find(Key key) {
    std::size_t at = hash_of(key) >> shift_;
    while (slots_[at] != kFree && keys_[slots_[at]] != key) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  void spread(std::size_t slots) {
    slots_.assign(slots, kFree);
    shift_ = std::countl_zero(slots) + 1;
    for (std::uint32_t number = 0; number < keys_.size(); ++number) find(keys_[number]) = number;
  }

  std::vector<Key> keys_;
  std::vector<std::uint32_t> slots_;
  std::size_t shift_ = 0;
};

template <typename Key>
[[gnu::always_inline]] inline Key key_at(const Leaf& leaf, const LeafValues& part, std::size_t index) {
  if constexpr (std::is_integral_v<Key>) {
    Key bits = 0;
    std::memcpy(&bits, part.bytes.data() + (index * sizeof(Key)), sizeof(Key));
    return bits;
  } else {
    return part.value(leaf, index);
  }
}

template <typename Key>
std::optional<Dictionary> number_values(const Leaf& leaf, LeafParts parts, std::size_t count, std::size_t max_bytes) {
  Dictionary dictionary{.indices = std::vector<std::uint32_t>(count)};
  LeafValues& distinct = dictionary.distinct;
  Numbering<Key> numbering;
  std::uint32_t* next = dictionary.indices.data();
  for (const LeafValues* part : parts) {
    for (std::size_t i = 0, size = part->value_count(leaf); i < size; ++i) {
      *next++ = numbering.number(key_at<Key>(leaf, *part, i));
      if (numbering.size() == distinct.level_count) continue;
      ++distinct.level_count;
      distinct.add_value(leaf, part->value(leaf, i));
      if (distinct.plain_size() > max_bytes) return std::nullopt;
    }
  }
  return dictionary;
}

}  // namespace

std::optional<Dictionary> make_dictionary(const Leaf& leaf, LeafParts parts, std::size_t max_bytes) {
  std::size_t count = 0;
  for (const LeafValues* part : parts) count += part->value_count(leaf);
  if (leaf.physical == PhysicalType::Boolean || !repeats_often(leaf, parts, count)) return std::nullopt;
  if (leaf.width == sizeof(std::uint32_t)) return number_values<std::uint32_t>(leaf, parts, count, max_bytes);
  if (leaf.width == sizeof(std::uint64_t)) return number_values<std::uint64_t>(leaf, parts, count, max_bytes);
  return number_values<std::string_view>(leaf, parts, count, max_bytes);
}

}  // namespace frazil::table
