#pragma once

#include <optional>
#include <string_view>

#include "iceberg/metadata.h"

// Table properties as a user types them, and as they are stored.
namespace frazil::table {

inline constexpr const char* kMaintenanceProperty = "frazil.maintenance";

struct ParsedProperties {
  std::optional<int> format_version;
  iceberg::Properties stored;
};

// Checks every key that Frazil honours, and passes others through. `current` is what the table has already.
// Throws InvalidArgument, naming the key.
ParsedProperties parse_properties(const iceberg::Properties& typed, const iceberg::Schema& schema,
                                  const iceberg::Properties& current);

// What a new table has, unless it says otherwise.
iceberg::Properties default_properties();

// What to type to give a new table the properties of this one.
iceberg::Properties typed_properties(const iceberg::TableMetadata& table);

// The column that a key such as `write.metadata.metrics.column.a.b` is about, which ends the key.
std::optional<std::string_view> column_of_property(std::string_view key);

// Whether the table's files are Frazil's to remove.
bool gc_enabled(const iceberg::TableMetadata& table);

// Whether the table asks to be looked after. One that another engine made does not, until it is told to.
bool maintenance_enabled(const iceberg::TableMetadata& table);

}  // namespace frazil::table
