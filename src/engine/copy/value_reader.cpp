#include "engine/copy/value_reader.h"

#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "base/utf8.h"
#include "engine/copy/clock_spelling.h"
#include "engine/copy/json_cells.h"
#include "engine/copy/spelling.h"
#include "engine/copy/variant_cells.h"

namespace frazil::engine {
namespace {

using duckdb::FlatVector;
using duckdb::VectorOperations;

bool is_timestamp(const LogicalType& type) {
  return type.id() == LogicalTypeId::TIMESTAMP || type.id() == LogicalTypeId::TIMESTAMP_TZ ||
         type.id() == LogicalTypeId::TIMESTAMP_NS;
}

// A cast would make it infinite.
bool overflows_float(std::string_view text, const LogicalType& type) {
  constexpr std::size_t kDigitsThatFit = 38;
  if (text.size() <= kDigitsThatFit && !text.contains('e') && !text.contains('E')) return false;
  const std::string number(text);
  return std::isinf(type.id() == LogicalTypeId::FLOAT ? std::strtof(number.c_str(), nullptr)
                                                      : std::strtod(number.c_str(), nullptr));
}

std::string hint_for(std::string_view text, const LogicalType& type) {
  if (type.id() == LogicalTypeId::DATE) {
    return "Dates are read as YYYY-MM-DD. Name another spelling, as in DATEFORMAT 'DD/MM/YYYY' or 'MM/DD/YY'. "
           "'auto' does not guess the order of day and month.";
  }
  if (is_timestamp(type)) {
    return "Timestamps are read as YYYY-MM-DD HH:MI:SS. For another spelling add an option such as "
           "TIMEFORMAT 'DD/MM/YYYY HH24:MI'.";
  }
  if (type.id() == LogicalTypeId::BLOB) return "Binary values are written as pairs of hex digits.";
  if (type.IsNested()) return "A struct or map is written as a JSON object, and an array as a JSON array.";
  if (text.find_first_of("0123456789") == std::string_view::npos) {
    return "If this text means that there is no value, say so with the option NULL 'text'.";
  }
  if (type.IsIntegral() && text.contains("E+")) {
    return "A spreadsheet has cut this number short to scientific notation. Format its column as text, and save again.";
  }
  if (type.IsIntegral()) return "The column takes whole numbers within its range, with no thousands separator.";
  if (type.IsNumeric()) {
    return "Write numbers within the column's range with a decimal point, not a comma, and with no thousands separator "
           "or unit.";
  }
  return {};
}

std::optional<BadValue> read_documents(std::span<Cell> cells, Vector& variants, CellStore& store) {
  for (idx_t i = 0; i < cells.size(); ++i) {
    try {
      if (cells[i].has_value()) cells[i] = parse_json(cells[i].text, store);
    } catch (const Error& error) {
      return BadValue{i, error};
    }
  }
  read_variants(cells, variants);
  return std::nullopt;
}

// A cast to these drops a fraction or a time of day without a word.
bool may_drop_part(const LogicalType& from, const LogicalType& to) {
  return (to.IsIntegral() && from.IsNumeric() && !from.IsIntegral()) ||
         (to.id() == LogicalTypeId::DATE && is_timestamp(from));
}

}  // namespace

Error not_of_type(std::string_view text, const LogicalType& type) {
  constexpr std::size_t kMaxQuoted = 80;
  const std::string_view shown = text.substr(0, valid_utf8_size(text.substr(0, kMaxQuoted)));
  const bool is_datetime = type.id() == LogicalTypeId::DATE || type.id() == LogicalTypeId::TIME || is_timestamp(type);
  return {is_datetime ? ErrorKind::InvalidDatetime : ErrorKind::InvalidValue,
          std::format("\"{}{}\" is not a valid {}", shown, shown.size() < text.size() ? "..." : "",
                      to_lower(type.ToString())),
          hint_for(text, type)};
}

std::optional<BadValue> find_null(Vector& values, idx_t count) {
  values.Flatten(count);
  const duckdb::ValidityMask& validity = FlatVector::Validity(values);
  if (validity.CheckAllValid(count)) return std::nullopt;
  idx_t index = 0;
  while (validity.RowIsValid(index)) ++index;
  return BadValue{index, {ErrorKind::NotNullViolation, "null value violates its NOT NULL constraint"}};
}

ValueReader::ValueReader(ClientContext& context, const CopyOptions& options)
    : context_(context),
      dates_(options.date_format, /*of_dates=*/true),
      timestamps_(options.timestamp_format, /*of_dates=*/false),
      truncates_decimals_(options.has_role && !options.round_decimals),
      binary_is_hex_(options.has_role && options.format != CopyFormat::Parquet) {}

std::optional<std::string_view> ValueReader::screen(const Cell& cell, const LogicalType& type, CellStore& store) const {
  if (cell.is_nested()) {
    if (type.id() != LogicalTypeId::VARCHAR) return std::nullopt;
    std::string json;
    append_json_text(json, cell);
    return store.keep(json);
  }
  if (binary_is_hex_ && type.id() == LogicalTypeId::BLOB && !cell.text.starts_with("\\x")) {
    const bool is_hex = cell.text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
    if (!is_hex || cell.text.size() % 2 != 0) return std::nullopt;
    return store.keep("\\x" + std::string(cell.text));
  }
  if (type.InternalType() == duckdb::PhysicalType::VARCHAR) return cell.text;
  const std::string_view text = unpadded(cell.text);
  if (type.IsIntegral()) return spells_integer(text) ? std::optional(text) : std::nullopt;
  if (type.IsFloating()) return overflows_float(text, type) ? std::nullopt : std::optional(text);
  if (type.id() == LogicalTypeId::DECIMAL && truncates_decimals_) {
    return store.keep(truncated_number(text, duckdb::DecimalType::GetScale(type)));
  }
  if (type.id() == LogicalTypeId::TIME) {
    const std::optional<std::string> time = plain_time(text);
    return time ? std::optional(store.keep(*time)) : std::nullopt;
  }
  if (type.id() == LogicalTypeId::DATE) return dates_.to_iso(text, store);
  return is_timestamp(type) ? timestamps_.to_iso(text, store) : text;
}

std::optional<BadValue> ValueReader::read(std::span<const Cell> cells, Vector& result, CellStore& store) const {
  const LogicalType& type = result.GetType();
  const bool is_text = type == LogicalType::VARCHAR;
  Vector scratch(LogicalType::VARCHAR, is_text ? 1 : cells.size());
  Vector& texts = is_text ? result : scratch;
  auto* const strings = FlatVector::GetData<duckdb::string_t>(texts);
  std::optional<BadValue> refused;
  idx_t count = 0;
  for (; count < cells.size(); ++count) {
    const Cell& cell = cells[count];
    if (!cell.has_value()) {
      FlatVector::SetNull(texts, count, true);
    } else if (const auto text = screen(cell, type, store)) {
      const duckdb::string_t borrowed(text->data(), static_cast<std::uint32_t>(text->size()));
      // A cast to a type that is held as a string may hand the same bytes on, which must outlive the cells.
      const bool outlives = type.InternalType() == duckdb::PhysicalType::VARCHAR;
      strings[count] = outlives ? duckdb::StringVector::AddStringOrBlob(texts, borrowed) : borrowed;
    } else {
      std::string shown(cell.text);
      if (cell.is_nested()) append_json_text(shown, cell);
      refused = BadValue{count, not_of_type(shown, type)};
      break;
    }
  }
  if (is_text) return refused;
  return cast(texts, count, result).or_else([&] { return refused; });
}

std::optional<BadValue> ValueReader::read(Vector& typed, idx_t count, Vector& result) const {
  const LogicalType& type = result.GetType();
  const bool is_document = typed.GetType().IsJSONType() && type.id() == LogicalTypeId::VARIANT;
  if (is_document || (typed.GetType().id() == LogicalTypeId::VARCHAR && !type.IsNested())) {
    typed.Flatten(count);
    std::vector<Cell> cells(count);
    for (idx_t i = 0; i < count; ++i) {
      if (FlatVector::IsNull(typed, i)) continue;
      const duckdb::string_t& text = FlatVector::GetData<duckdb::string_t>(typed)[i];
      cells[i] = {.kind = Cell::Kind::Text, .text = {text.GetData(), text.GetSize()}};
    }
    CellStore store;
    return is_document ? read_documents(cells, result, store) : read(cells, result, store);
  }
  if (auto bad = cast(typed, count, result)) return bad;
  if (!may_drop_part(typed.GetType(), type)) return std::nullopt;
  Vector back(typed.GetType(), count);
  VectorOperations::Cast(context_, result, back, count);
  duckdb::SelectionVector changed(count);
  if (VectorOperations::DistinctFrom(typed, back, nullptr, count, &changed, nullptr) == 0) return std::nullopt;
  return BadValue{changed[0], not_of_type(typed.GetValue(changed[0]).ToString(), type)};
}

std::optional<BadValue> ValueReader::cast(Vector& source, idx_t count, Vector& result) const {
  const auto succeeds = [&](Vector& from, idx_t size, Vector& to) {
    try {
      std::string fault;
      return VectorOperations::TryCast(context_, from, to, size, &fault) && fault.empty();
    } catch (const duckdb::ConversionException&) {
      return false;  // some casts throw, whatever they are asked
    }
  };
  if (count == 0) return std::nullopt;
  if (succeeds(source, count, result)) {
    result.Flatten(count);
    return std::nullopt;
  }
  // A failed cast does not say where, so the values are tried again one by one.
  idx_t index = 0;
  for (; index + 1 < count; ++index) {
    Vector one(source.GetValue(index));
    Vector converted(result.GetType(), 1);
    if (!succeeds(one, 1, converted)) break;
  }
  return BadValue{index, not_of_type(source.GetValue(index).ToString(), result.GetType())};
}

}  // namespace frazil::engine
