#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/summary.h"
#include "iceberg/type.h"

namespace frazil::iceberg {

inline constexpr const char* kMainBranch = "main";
inline constexpr std::int64_t kNoSnapshotId = -1;

struct Snapshot {
  std::int64_t snapshot_id = 0;
  std::optional<std::int64_t> parent_snapshot_id;
  std::int64_t sequence_number = 0;
  std::int64_t timestamp_ms = 0;
  std::string manifest_list;           // empty where a v1 snapshot names its manifests itself
  std::vector<std::string> manifests;  // those manifests
  Summary summary;
  std::optional<int> schema_id;
  std::optional<std::int64_t> first_row_id;
  std::optional<std::int64_t> added_rows;
  UnknownMembers unknown;

  bool operator==(const Snapshot&) const = default;
};

struct SnapshotRef {
  enum class Kind : std::uint8_t { Branch, Tag };

  std::int64_t snapshot_id = 0;
  Kind kind = Kind::Branch;
  std::optional<int> min_snapshots_to_keep;
  std::optional<std::int64_t> max_snapshot_age_ms;
  std::optional<std::int64_t> max_ref_age_ms;
  UnknownMembers unknown;

  bool operator==(const SnapshotRef&) const = default;
};

}  // namespace frazil::iceberg
