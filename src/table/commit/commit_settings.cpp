#include "table/commit/commit_settings.h"

#include "base/number_text.h"
#include "base/text.h"
#include "base/time_units.h"

namespace frazil::table {
namespace {

std::int64_t number(const iceberg::TableMetadata& table, std::string_view key, std::int64_t fallback) {
  const auto value = parse_number<std::uint32_t>(table.property(key).value_or(""));
  return value ? *value : fallback;
}

RetryPolicy retry_policy(const iceberg::TableMetadata& table, const std::string& prefix, const RetryPolicy& fallback) {
  return {number(table, prefix + "num-retries", fallback.retries),
          number(table, prefix + "min-wait-ms", fallback.min_wait_ms),
          number(table, prefix + "max-wait-ms", fallback.max_wait_ms),
          number(table, prefix + "total-timeout-ms", fallback.total_ms)};
}

}  // namespace

MergePolicy merge_policy(const iceberg::TableMetadata& table) {
  const MergePolicy fallback;
  return {!equals_ignoring_case(table.property("commit.manifest-merge.enabled").value_or(""), "false"),
          number(table, "commit.manifest.min-count-to-merge", fallback.min_count),
          number(table, "commit.manifest.target-size-bytes", fallback.target_bytes)};
}

// Each lost race is another writer's progress, so it is right to go on far longer than Iceberg Java's four tries.
RetryPolicy race_policy(const iceberg::TableMetadata& table) {
  return retry_policy(table, "commit.retry.",
                      {.retries = 1000, .min_wait_ms = 2, .max_wait_ms = 250, .total_ms = 30 * kMinuteMs});
}

RetryPolicy status_check_policy(const iceberg::TableMetadata& table) {
  return retry_policy(table, "commit.status-check.",
                      {.retries = 8, .min_wait_ms = 50, .max_wait_ms = 5000, .total_ms = 30 * kMinuteMs});
}

}  // namespace frazil::table
