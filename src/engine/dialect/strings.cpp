// Functions of text.

#include <duckdb/common/types/blob.hpp>
#include <duckdb/parser/keyword_helper.hpp>
#include <openssl/evp.h>
#include <unicode/uchar.h>

#include <numeric>

#include "base/text.h"
#include "base/utf8.h"
#include "engine/dialect/kernel.h"

namespace frazil::engine::dialect {
namespace {

using ByteView = Binary<std::string_view>;

// How many characters or bytes SUBSTRING passes over, and how many it takes. The places before the first count too.
std::pair<std::size_t, std::size_t> substring_span(std::int64_t start, std::int64_t length) {
  if (length < 0) throw Error(ErrorKind::InvalidArgument, "negative substring length not allowed");
  const std::int64_t first = std::max<std::int64_t>(start, 1);
  return {first - 1, static_cast<std::size_t>(std::max<Int128>(Int128{start} + length - first, 0))};
}

ExpressionPtr resolve_substring(Call& call) {
  call.complete(2, {duckdb::Value::BIGINT(INT64_MAX)});
  if (call.is(0, LogicalTypeId::BLOB)) {
    return run_kernel(call, [](ByteView value, std::int64_t start, std::int64_t length) {
      const auto [passed, taken] = substring_span(start, length);
      return ByteView{value.bytes.substr(std::min(passed, value.bytes.size()), taken)};
    });
  }
  return run_kernel(call, [](std::string_view text, std::int64_t start, std::int64_t length) {
    const auto [passed, taken] = substring_span(start, length);
    return first_characters(text.substr(first_characters(text, passed).size()), taken);
  });
}

// A cast to varchar(n) keeps the whole characters in the first n bytes.
std::string_view first_bytes(std::string_view text, std::int64_t count) {
  return text.substr(0, character_start(text, static_cast<std::size_t>(count)));
}

ExpressionPtr resolve_concat(Call& call) {
  const auto part = [&](std::size_t index) {
    const bool is_joinable = call.is(index, LogicalTypeId::BLOB) || call.is(index, LogicalTypeId::LIST);
    return is_joinable ? call.take(index) : call.take(index, LogicalType::VARCHAR);
  };
  // In halves, so that a long list of arguments makes no deep tree.
  const auto join = [&](this const auto& self, std::size_t first, std::size_t end) -> ExpressionPtr {
    const std::size_t middle = std::midpoint(first, end);
    return middle == first ? part(first) : call.apply("||", self(first, middle), self(middle, end));
  };
  return join(0, call.size());
}

// Passes the arguments to one of DuckDB's functions, as texts.
ExpressionPtr forward_texts(Call& call, const char* function) {
  for (std::size_t index = 0; index < call.size(); ++index) call.convert(index, LogicalType::VARCHAR);
  return call.forward(function);
}

// For the functions that DuckDB has too, but only for a text.
ExpressionPtr resolve_on_text(Call& call) {
  if (!call.is(0, LogicalTypeId::BLOB)) call.convert(0, LogicalType::VARCHAR);
  return call.forward(std::string(call.name()));
}

// DuckDB would take every kind of space in Unicode.
template <bool Front, bool Back>
ExpressionPtr resolve_trim(Call& call) {
  if (call.size() == 2) return forward_texts(call, Front && Back ? "trim" : Front ? "ltrim" : "rtrim");
  return run_kernel(call, [](std::string_view text) {
    if (Front) text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return Back ? text.substr(0, text.find_last_not_of(' ') + 1) : text;
  });
}

// A negative number counts from the end.
std::string_view split_part(std::string_view text, std::string_view delimiter, std::int64_t number) {
  if (delimiter.empty()) return number == 1 || number == -1 ? text : "";
  if (number < 0) {
    number += 2;
    for (std::size_t at = 0; (at = text.find(delimiter, at)) != std::string_view::npos; at += delimiter.size())
      ++number;
  }
  for (; number > 1 && !text.empty(); --number) {
    const std::size_t at = text.find(delimiter);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + delimiter.size());
  }
  return number < 1 ? "" : text.substr(0, text.find(delimiter));
}

ExpressionPtr resolve_pad(Call& call) {
  call.complete(2, {" "});
  call.convert(1, LogicalType::INTEGER);
  call.convert(2, LogicalType::VARCHAR);
  return resolve_on_text(call);
}

ExpressionPtr resolve_strpos(Call& call) { return call.cast(forward_texts(call, "strpos"), LogicalType::INTEGER); }

ExpressionPtr resolve_charindex(Call& call) {
  std::swap(call[0], call[1]);
  return resolve_strpos(call);
}

std::int32_t octetindex(std::string_view part, std::string_view text) {
  return static_cast<std::int32_t>(text.find(part) + 1);
}

ExpressionPtr resolve_length(Call& call) {
  if (call.is(0, LogicalTypeId::LIST) || call.is(0, LogicalTypeId::ARRAY)) return call.forward("length");
  ExpressionPtr length = call.is(0, LogicalTypeId::BLOB) ? call.forward("octet_length") : forward_texts(call, "length");
  return call.cast(std::move(length), LogicalType::INTEGER);
}

ExpressionPtr resolve_octet_length(Call& call) {
  ExpressionPtr length = call.is(0, LogicalTypeId::BLOB) ? call.forward("octet_length") : forward_texts(call, "strlen");
  return call.cast(std::move(length), LogicalType::INTEGER);
}

std::string initcap(std::string_view text) {
  std::string out;
  for (bool in_word = false; !text.empty();) {
    const std::string_view character = first_characters(text, 1);
    const auto point = static_cast<UChar32>(code_point(character));
    out += to_utf8(static_cast<char32_t>(in_word ? u_tolower(point) : u_toupper(point)));
    in_word = u_isalnum(point) != 0 || (U_GET_GC_MASK(point) & U_GC_M_MASK) != 0;
    text.remove_prefix(character.size());
  }
  return out;
}

std::string sha2(std::string_view bytes, std::int64_t bits) {
  if (!std::ranges::contains(std::array{0, 224, 256, 384, 512}, bits)) {
    throw Error(ErrorKind::InvalidArgument, "the bits of sha2 must be 0, 224, 256, 384 or 512");
  }
  const EVP_MD* method = bits == 224   ? EVP_sha224()
                         : bits == 384 ? EVP_sha384()
                         : bits == 512 ? EVP_sha512()
                                       : EVP_sha256();
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), &size, method, nullptr) != 1) {
    throw Error(ErrorKind::Internal, "OpenSSL could not compute sha2");
  }
  std::string hex;
  for (const unsigned char byte : std::span(digest).first(size)) {
    hex += {duckdb::Blob::HEX_TABLE[byte >> 4], duckdb::Blob::HEX_TABLE[byte & 0xF]};
  }
  return to_lower(hex);
}

ExpressionPtr resolve_sha2(Call& call) {
  if (!call.is(0, LogicalTypeId::BLOB)) return run_kernel(call, sha2);
  return run_kernel(call, [](ByteView value, std::int64_t bits) { return sha2(value.bytes, bits); });
}

std::int64_t fnv_of(std::string_view bytes, std::int64_t seed) {
  auto hash = static_cast<std::uint64_t>(seed);
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return static_cast<std::int64_t>(hash);
}

ExpressionPtr resolve_fnv_hash(Call& call) {
  call.complete(1, {duckdb::Value::BIGINT(static_cast<std::int64_t>(0xcbf29ce484222325))});
  call.need_type(0);
  if (call.is(0, LogicalTypeId::VARCHAR) || call.is(0, LogicalTypeId::SQLNULL)) return run_kernel(call, fnv_of);
  if (!call.is(0, LogicalTypeId::SMALLINT) && !call.is(0, LogicalTypeId::INTEGER) &&
      !call.is(0, LogicalTypeId::BIGINT)) {
    call.refuse("It takes a text or an integer.");
  }
  // Any integer reads as a decimal of its size does.
  return run_kernel(call,
                    [size = duckdb::GetTypeIdSize(call.type(0).InternalType())](Unscaled number, std::int64_t seed) {
                      return fnv_of({std::bit_cast<std::array<char, sizeof(Int128)>>(number.value).data(), size}, seed);
                    });
}

std::int64_t number_in_base(std::string_view text, std::int64_t base) {
  if (base < 2 || base > 36) throw Error(ErrorKind::InvalidArgument, "the base of strtol must be from 2 to 36");
  const std::string digits(text);
  char* end = nullptr;
  errno = 0;
  const std::int64_t value = std::strtoll(digits.c_str(), &end, static_cast<int>(base));
  if (errno == ERANGE) throw Error(ErrorKind::OutOfRange, std::format("\"{}\" is out of range for a bigint", text));
  if (*end != '\0') throw Error(ErrorKind::InvalidValue, std::format("\"{}\" is not a number in base {}", text, base));
  return value;
}

std::string quote_ident(std::string_view name) {
  const bool is_plain =
      !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string_view::npos &&
      name.find_first_of("0123456789") != 0 &&
      duckdb::KeywordHelper::KeywordCategoryType(std::string(name)) != duckdb::KeywordCategory::KEYWORD_RESERVED;
  return is_plain ? std::string(name) : quote_name(name);
}

constexpr auto kStringRules = std::to_array<Rule>({
    {"substring", 2, 3, resolve_substring},
    {"first_bytes", 2, 2, kernel_rule<first_bytes>},
    {"concat", 1, kAnyNumber, resolve_concat},
    {"trim", 1, 2, resolve_trim<true, true>},
    {"ltrim", 1, 2, resolve_trim<true, false>},
    {"rtrim", 1, 2, resolve_trim<false, true>},
    {"split_part", 3, 3, kernel_rule<split_part>},
    {"upper", 1, 1, resolve_on_text},
    {"lower", 1, 1, resolve_on_text},
    {"reverse", 1, 1, resolve_on_text},
    {"translate", 3, 3, [](Call& call) { return forward_texts(call, "translate"); }},
    {"left", 2, 2, resolve_on_text},
    {"right", 2, 2, resolve_on_text},
    {"md5", 1, 1, resolve_on_text},
    {"replace", 3, 3, [](Call& call) { return forward_texts(call, "replace"); }},
    {"lpad", 2, 3, resolve_pad},
    {"rpad", 2, 3, resolve_pad},
    {"to_hex", 1, 1, [](Call& call) { return call.apply("lower", call.forward("to_hex")); }},
    {"charindex", 2, 2, resolve_charindex},
    {"strpos", 2, 2, resolve_strpos},
    {"octetindex", 2, 2, kernel_rule<octetindex>},
    {"length", 1, 1, resolve_length},
    {"octet_length", 1, 1, resolve_octet_length},
    {"initcap", 1, 1, kernel_rule<initcap>},
    {"replicate", 2, 2,
     [](Call& call) { return call.apply("repeat", call.take(0, LogicalType::VARCHAR), call.take(1)); }},
    {"quote_ident", 1, 1, kernel_rule<quote_ident>},
    {"quote_literal", 1, 1, kernel_rule<quote_literal>},
    {"sha2", 2, 2, resolve_sha2},
    {"func_sha1", 1, 1, [](Call& call) { return forward_texts(call, "sha1"); }},
    {"fnv_hash", 1, 2, resolve_fnv_hash},
    {"strtol", 2, 2, kernel_rule<number_in_base>},
});

}  // namespace

std::span<const Rule> string_rules() { return kStringRules; }

}  // namespace frazil::engine::dialect
