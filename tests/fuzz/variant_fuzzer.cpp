// A variant as a Parquet file stores it, unshredded. What is decoded must encode to what decodes the same.

#include <array>

#include "engine/variant/decode.h"
#include "engine/variant/encode.h"
#include "fuzzer.h"
#include "iceberg/variant_binary.h"

namespace frazil::fuzz {
namespace {

using namespace engine;
using iceberg::VariantType;

// The metadata and the value.
using Stored = std::array<std::string, 2>;

Vector decoded(const Stored& stored) {
  Vector group(encoded_variant_type(), 1);
  for (const auto& [member, bytes] : std::views::zip(duckdb::StructVector::GetEntries(group), stored)) {
    // The vector points at the bytes where they are, so that reading past them is noticed.
    duckdb::FlatVector::GetData<duckdb::string_t>(*member)[0] = duckdb::string_t(bytes);
  }
  Vector variant(LogicalType::VARIANT(), 1);
  decode_variants(group, 1, Nanoseconds::Drop, variant);
  return variant;
}

Stored encoded(Vector variant) noexcept {
  Vector group(encoded_variant_type(), 1);
  duckdb::CastParameters parameters;
  encode_variants(variant, group, 1, parameters);
  Stored stored;
  for (const auto& [member, bytes] : std::views::zip(duckdb::StructVector::GetEntries(group), stored)) {
    bytes = duckdb::FlatVector::GetData<duckdb::string_t>(*member)[0].GetString();
  }
  return stored;
}

void check_reads_back(const Stored& stored) noexcept {
  // Of two members with one key only one is kept, so the metadata may name more than the value needs.
  const Stored again = encoded(decoded(stored));
  expect(again == stored || again[0].size() < stored[0].size());
}

}  // namespace

void run(Input& in) { check_reads_back(encoded(decoded({std::string(in.part()), std::string(in.rest())}))); }

std::vector<std::string> seeds() {
  const std::array<std::string_view, 2> keys{"a", "bc"};
  const std::string metadata = iceberg::write_variant_keys(keys);
  std::vector<std::string> seeds;
  for (const auto& [type, size] : {std::pair(VariantType::Int16, 2), std::pair(VariantType::Decimal4, 5),
                                   std::pair(VariantType::Decimal16, 17), std::pair(VariantType::String, 70),
                                   std::pair(VariantType::TimestamptzNs, 8), std::pair(VariantType::Uuid, 16)}) {
    std::string value;
    iceberg::append_variant_primitive(value, type, std::string(size, '\1'));
    seeds.push_back(input_of({}, {metadata, value}));
    const std::size_t first_end = value.size();
    iceberg::append_variant_primitive(value, VariantType::Null);
    iceberg::enclose_variant_children(value, VariantType::Object,
                                      std::array<std::size_t, 3>{0, first_end, value.size()},
                                      std::array<std::uint32_t, 2>{0, 1});
    iceberg::enclose_variant_children(value, VariantType::Array, std::array<std::size_t, 2>{0, value.size()}, {});
    seeds.push_back(input_of({}, {metadata, value}));
  }
  return seeds;
}

}  // namespace frazil::fuzz
