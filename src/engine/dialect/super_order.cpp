// How super values compare, sort and group. DuckDB goes by their stored form, in which 5 as an int is not 5 as a
// bigint, and 10 may come before 2. Here each has a key instead, whose bytes are in Redshift's order.

#include <duckdb/catalog/catalog_entry/scalar_function_catalog_entry.hpp>
#include <duckdb/function/scalar/variant_utils.hpp>

#include <bit>
#include <cmath>
#include <map>

#include "engine/dialect/bound_forms.h"
#include "engine/dialect/super_value.h"
#include "engine/variant/builder.h"

namespace frazil::engine::dialect {
namespace {

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

void append_big_endian(std::string& key, std::uint64_t bits) {
  key.append_range(std::bit_cast<std::array<char, sizeof(bits)>>(std::byteswap(bits)));
}

void append_number_key(std::string& key, const SuperNumber& number) {
  // Adding zero makes -0 into 0.
  const auto bits = std::bit_cast<std::uint64_t>(std::isnan(number.nearest) ? NAN : number.nearest + 0.0);
  append_big_endian(key, (bits & kSignBit) != 0 ? ~bits : bits | kSignBit);
  append_big_endian(key, static_cast<std::uint64_t>(number.rest) ^ kSignBit);
}

// No UTF-8 holds the byte 0xFF, so adding one to each leaves zero free to end the text.
void append_text_key(std::string& key, std::string_view text) {
  for (const char byte : text) key += static_cast<char>(byte + 1);
  key += '\0';
}

void append_key(std::string& key, const Super& value, int depth) {
  check_variant_depth(depth);
  const SuperKind kind = kind_of(value);
  key += static_cast<char>(std::to_underlying(kind) + 1);
  if (kind == SuperKind::Number) return append_number_key(key, number_in(value));
  if (kind == SuperKind::Boolean || kind == SuperKind::String) return append_text_key(key, text_in(value));
  if (kind == SuperKind::Null) return;

  const auto [count, first] = duckdb::VariantUtils::DecodeNestedData(value.values, value.row, value.index);
  // The members of an object go by name, and the elements of an array, which have none, stay in order.
  std::multimap<std::string, std::uint32_t> parts;
  for (std::uint32_t child = first; child < first + count; ++child) {
    const auto& values = value.values;
    parts.emplace(
        kind == SuperKind::Object ? values.GetKey(value.row, values.GetKeysIndex(value.row, child)).GetString() : "",
        values.GetValuesIndex(value.row, child));
  }
  for (const auto& [name, index] : parts) {
    key += '\1';
    append_text_key(key, name);
    append_key(key, {value.values, value.row, index}, depth + 1);
  }
  key += '\0';
}

// A value of any other type stands for itself.
ExpressionPtr resolve_comparable(Call& call) {
  if (!call.is(0, LogicalTypeId::VARIANT)) return call.take(0);
  return run_kernel(call, [](Super value) {
    Binary<std::string> key;
    append_key(key.bytes, value, 0);
    return key;
  });
}

std::optional<std::int32_t> compare_keys(Binary<std::string_view> left, Binary<std::string_view> right) {
  const bool are_of_one_kind = left.bytes.substr(0, 1) == right.bytes.substr(0, 1);
  return are_of_one_kind ? std::optional(left.bytes.compare(right.bytes)) : std::nullopt;
}

constexpr auto kSuperOrderRules = std::to_array<Rule>({
    {"comparable", 1, 1, resolve_comparable},
    {"compare_keys", 2, 2, kernel_rule<compare_keys>},
});

}  // namespace

std::span<const Rule> super_order_rules() { return kSuperOrderRules; }

void register_super_order(duckdb::ExtensionLoader& loader) {
  // DuckDB passes a variant through this function wherever it would apply a collation to a text.
  loader.GetFunction("variant_normalize")
      .functions.functions.front()
      .SetBindExpressionCallback([](duckdb::FunctionBindExpressionInput& input) {
        return bound_call(input.context, function_of("comparable"), std::move(input.children));
      });
  // Given the choice, a function such as abs would take a super value as an integer, and so round it.
  constexpr std::int64_t kNeverImplicit = -1;
  for (const LogicalTypeId whole : {LogicalTypeId::INTEGER, LogicalTypeId::BIGINT, LogicalTypeId::HUGEINT}) {
    loader.RegisterCastFunction(LogicalType::VARIANT(), whole, duckdb::DefaultCasts::GetDefaultCastFunction,
                                kNeverImplicit);
  }
}

void compare_super_values_by_kind(ClientContext& context, duckdb::BoundComparisonExpression& comparison) {
  const bool orders = comparison.type >= ExpressionType::COMPARE_LESSTHAN &&
                      comparison.type <= ExpressionType::COMPARE_GREATERTHANOREQUALTO;
  if (!orders || comparison.left->type != ExpressionType::BOUND_FUNCTION ||
      comparison.left->Cast<duckdb::BoundFunctionExpression>().function.name != function_of("comparable")) {
    return;
  }
  Expressions keys;
  keys.push_back(std::move(comparison.left));
  keys.push_back(std::exchange(comparison.right, bound_constant(0)));
  comparison.left = bound_call(context, function_of("compare_keys"), std::move(keys));
}

}  // namespace frazil::engine::dialect
