#include "table/typed_properties.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"
#include "iceberg/name_mapping.h"
#include "table/columns.h"
#include "table/managed.h"
#include "table/property_rules.h"

namespace frazil::table {
namespace {

constexpr const char* kFormatVersion = "format-version";
constexpr const char* kCompressionType = "compression_type";
constexpr const char* kCodec = "write.parquet.compression-codec";
constexpr const char* kLevel = "write.parquet.compression-level";

constexpr auto kColumnKeyPrefixes =
    std::to_array<std::string_view>({"write.metadata.metrics.column.", "write.parquet.bloom-filter-enabled.column.",
                                     "write.parquet.stats-enabled.column."});

struct LevelRange {
  std::string_view codec;
  int least;
  int most;
};

// The other codecs have no levels, and ignore the key.
constexpr auto kLevelRanges = std::to_array<LevelRange>({{.codec = "zstd", .least = -131'072, .most = 22},
                                                         {.codec = "gzip", .least = 1, .most = 9},
                                                         {.codec = "brotli", .least = 0, .most = 11}});

void check_compression_level(const iceberg::TableMetadata& table) {
  const auto text = table.property(kLevel);
  if (!text) return;
  const std::string start = "table property " + quote_literal(kLevel) + " must be a whole number";
  const auto level = parse_number<int>(*text);
  if (!level) throw Error(ErrorKind::InvalidArgument, start + ", not " + quote_literal(*text));
  const std::string codec = to_lower(table.property(kCodec).value_or("zstd"));
  const auto* range = std::ranges::find(kLevelRanges, codec, &LevelRange::codec);
  if (range != kLevelRanges.end() && (*level < range->least || *level > range->most)) {
    throw Error(ErrorKind::InvalidArgument, start + " from " + std::to_string(range->least) + " to " +
                                                std::to_string(range->most) + " for " + codec + ", not " +
                                                quote_literal(*text));
  }
}

// Checks what depends on several keys, or needs a parser of its own.
void check_together(const iceberg::Properties& changed, const iceberg::Properties& current) {
  iceberg::TableMetadata table{.properties = changed};
  table.properties.insert(current.begin(), current.end());
  if (changed.contains(kCodec) || changed.contains(kLevel)) check_compression_level(table);
  try {
    if (changed.contains(iceberg::kNameMappingProperty)) iceberg::name_mapping(table);
  } catch (const Error& error) {
    throw Error(ErrorKind::InvalidArgument, error.message());
  }
}

// Other engines refuse to commit to a table that sets a property of a column it lacks.
void check_column_exists(const std::string& key, const iceberg::Schema& schema) {
  const auto column = column_of_property(key);
  if (column && !std::ranges::contains(full_names(schema.fields), *column)) {
    throw Error(ErrorKind::InvalidArgument, "table property " + quote_literal(key) + " names no column of the table");
  }
}

}  // namespace

ParsedProperties parse_properties(const iceberg::Properties& typed, const iceberg::Schema& schema,
                                  const iceberg::Properties& current) {
  ParsedProperties parsed;
  for (const auto& [key, text] : typed) {
    const std::string value = checked_property(key, text);
    check_column_exists(key, schema);
    if (key == kFormatVersion) {
      parsed.format_version = parse_number<int>(value);
    } else if (parsed.stored.emplace(key == kCompressionType ? kCodec : key, value).first->second != value) {
      throw Error(ErrorKind::InvalidArgument, "table properties " + quote_literal(kCompressionType) + " and " +
                                                  quote_literal(kCodec) + " disagree");
    }
  }
  check_together(parsed.stored, current);
  return parsed;
}

// The codec is spelled out because other engines take its absence to mean gzip.
iceberg::Properties default_properties() { return {{kCodec, "zstd"}, {kMaintenanceProperty, "on"}}; }

iceberg::Properties typed_properties(const iceberg::TableMetadata& table) {
  iceberg::Properties typed = table.properties;
  typed.insert_or_assign(kFormatVersion, std::to_string(table.format_version));
  if (auto codec = typed.extract(kCodec)) typed.insert_or_assign(kCompressionType, to_lower(codec.mapped()));
  if (table.property(kMaintenanceProperty) == "on") typed.erase(kMaintenanceProperty);
  typed.erase(iceberg::kNameMappingProperty);  // a new table numbers its fields afresh
  std::erase_if(typed, [](const auto& property) { return is_stream_property(property.first); });
  return typed;
}

std::optional<std::string_view> column_of_property(std::string_view key) {
  for (const std::string_view prefix : kColumnKeyPrefixes) {
    if (key.starts_with(prefix)) return key.substr(prefix.size());
  }
  return std::nullopt;
}

bool gc_enabled(const iceberg::TableMetadata& table) {
  return equals_ignoring_case(table.property(iceberg::kGcEnabledProperty).value_or("true"), "true");
}

bool maintenance_enabled(const iceberg::TableMetadata& table) {
  return equals_ignoring_case(table.property(kMaintenanceProperty).value_or("off"), "on");
}

}  // namespace frazil::table
