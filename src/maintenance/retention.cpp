#include "maintenance/retention.h"

#include <algorithm>
#include <string>

#include "base/number_text.h"
#include "table/property_rules.h"
#include "table/typed_properties.h"

namespace frazil::maintenance {

std::int64_t Retention::grace_ms() const { return std::min(kHourMs, unreferenced_file_age_ms); }

Retention retention_of(const iceberg::TableMetadata& table) {
  const auto checked = [&](const std::string& key) {
    return table.property(key).transform([&](auto text) { return table::checked_property(key, std::string(text)); });
  };
  const auto number = [&](const std::string& key) { return checked(key).and_then(parse_number<std::int64_t>); };
  const auto duration = [&](const std::string& key) { return checked(key).and_then(table::parse_duration); };
  const Retention usual;
  return {.max_snapshot_age_ms = number("history.expire.max-snapshot-age-ms"),
          .min_snapshots = number("history.expire.min-snapshots-to-keep").value_or(usual.min_snapshots),
          .max_ref_age_ms = number("history.expire.max-ref-age-ms"),
          .max_snapshots = number("frazil.history.max-snapshots").value_or(usual.max_snapshots),
          .min_history_age_ms = duration("frazil.history.min-age").value_or(usual.min_history_age_ms),
          .unreferenced_file_age_ms = duration("frazil.unreferenced-file-age").value_or(usual.unreferenced_file_age_ms),
          .record_age_ms = duration("frazil.record-retention")};
}

bool is_maintained(const iceberg::TableMetadata& table) {
  return table.format_version >= 2 && table::maintenance_enabled(table);
}

bool has_reached(std::int64_t age_ms, std::int64_t since_ms, std::int64_t now_ms) {
  return age_ms == 0 || since_ms <= now_ms - age_ms;
}

}  // namespace frazil::maintenance
