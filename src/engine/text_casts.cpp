#include "engine/text_casts.h"

#include <duckdb/common/operator/cast_operators.hpp>
#include <duckdb/common/types/blob.hpp>

#include "base/text.h"
#include "engine/copy/spelling.h"

namespace frazil::engine {
namespace {

using duckdb::Blob;
using duckdb::string_t;

constexpr std::string_view kHexPrefix = "\\x";

int hex_digit(char c) { return Blob::HEX_MAP[static_cast<unsigned char>(c)]; }

bool is_hex_form(std::string_view text) {
  return text.starts_with(kHexPrefix) && text.size() % 2 == 0 &&
         std::ranges::all_of(text.substr(kHexPrefix.size()), [](char c) { return hex_digit(c) >= 0; });
}

// An escape for each byte, as in '\xAA\xBB', is DuckDB's form. It also words the error for bad hex.
std::optional<std::string> unescaped_bytes(string_t text, duckdb::CastParameters& parameters) {
  idx_t size = 0;
  if (!Blob::TryGetBlobSize(text, size, parameters)) return std::nullopt;
  return Blob::ToBlob(text, parameters);
}

std::string bytes_of_hex(std::string_view text) {
  std::string bytes;
  for (std::size_t i = kHexPrefix.size(); i < text.size(); i += 2) {
    bytes += static_cast<char>((hex_digit(text[i]) << 4) | hex_digit(text[i + 1]));
  }
  return bytes;
}

bool text_to_binary(Vector& source, Vector& result, idx_t count, duckdb::CastParameters& parameters) {
  bool all_converted = true;
  const auto convert = [&](string_t input, duckdb::ValidityMask& validity, idx_t row) {
    const std::string_view text(input.GetData(), input.GetSize());
    if (!text.starts_with(kHexPrefix)) return duckdb::StringVector::AddStringOrBlob(result, input);
    const auto bytes = is_hex_form(text) ? bytes_of_hex(text) : unescaped_bytes(input, parameters);
    if (bytes) return duckdb::StringVector::AddStringOrBlob(result, *bytes);
    validity.SetInvalid(row);
    all_converted = false;
    return string_t("");
  };
  duckdb::UnaryExecutor::ExecuteWithNulls<string_t, string_t>(source, result, count, convert);
  return all_converted;
}

bool binary_to_text(Vector& source, Vector& result, idx_t count, duckdb::CastParameters& /*parameters*/) {
  duckdb::UnaryExecutor::Execute<string_t, string_t>(source, result, count, [&](string_t input) {
    std::string text(kHexPrefix);
    append_hex(text, {input.GetData(), input.GetSize()});
    return duckdb::StringVector::AddString(result, text);
  });
  return true;
}

// JDBC's drivers send a date with their zone's offset after it, which PostgreSQL passes over.
bool is_zone_offset(std::string_view text) {
  return (text.starts_with(" +") || text.starts_with(" -")) && text.size() >= 4 &&
         text.find_first_not_of("0123456789:", 2) == std::string_view::npos;
}

// For a text that starts with a date such as 20260131, the same with 2026-01-31, which is the form that DuckDB reads.
std::optional<std::string> with_dashes(std::string_view date) {
  constexpr std::size_t kDigits = 8;
  if (std::min(date.find_first_not_of("0123456789"), date.size()) != kDigits) return std::nullopt;
  return std::format("{}-{}-{}", date.substr(0, 4), date.substr(4, 2), date.substr(6));
}

bool parse_date(std::string_view text, duckdb::date_t& date) {
  if (const std::optional<std::string> dashed = with_dashes(text)) return parse_date(*dashed, date);
  idx_t end = 0;
  bool is_special = false;
  if (duckdb::Date::TryConvertDate(text.data(), text.size(), end, date, is_special) != duckdb::DateCastResult::SUCCESS)
    return false;
  const std::size_t rest = text.find_first_not_of(" \t\r\nT", end);
  return rest == std::string_view::npos || is_zone_offset(text.substr(rest - 1)) ||
         (duckdb::StringUtil::CharacterIsDigit(text[rest]) && text.substr(rest).contains(':'));
}

// DuckDB's own would round 1.5, and read 0x10 and 1_000.
template <typename T>
bool parse_integer(std::string_view text, T& number) {
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  return spells_integer(trimmed(text)) && duckdb::TryCast::Operation(string_t(text.data(), text.size()), number);
}

template <typename T, bool (*Parse)(std::string_view, T&)>
bool parse_texts(Vector& source, Vector& result, idx_t count, duckdb::CastParameters& parameters) {
  bool all_converted = true;
  const auto convert = [&](string_t input, duckdb::ValidityMask& validity, idx_t row) {
    T value(0);
    if (Parse({input.GetData(), input.GetSize()}, value)) return value;
    const bool is_date = std::is_same_v<T, duckdb::date_t>;
    duckdb::HandleCastError::AssignError(
        is_date ? duckdb::Date::FormatError(input) : duckdb::CastExceptionText<string_t, T>(input), parameters);
    validity.SetInvalid(row);
    all_converted = false;
    return value;
  };
  duckdb::UnaryExecutor::ExecuteWithNulls<string_t, T>(source, result, count, convert);
  return all_converted;
}

}  // namespace

void register_text_casts(duckdb::ExtensionLoader& loader) {
  loader.RegisterCastFunction(LogicalType::VARCHAR, LogicalType::BLOB, text_to_binary);
  loader.RegisterCastFunction(LogicalType::BLOB, LogicalType::VARCHAR, binary_to_text);
  loader.RegisterCastFunction(LogicalType::VARCHAR, LogicalType::DATE, parse_texts<duckdb::date_t, parse_date>);
  loader.RegisterCastFunction(LogicalType::VARCHAR, LogicalType::SMALLINT, parse_texts<std::int16_t, parse_integer>);
  loader.RegisterCastFunction(LogicalType::VARCHAR, LogicalType::INTEGER, parse_texts<std::int32_t, parse_integer>);
  loader.RegisterCastFunction(LogicalType::VARCHAR, LogicalType::BIGINT, parse_texts<std::int64_t, parse_integer>);
}

}  // namespace frazil::engine
