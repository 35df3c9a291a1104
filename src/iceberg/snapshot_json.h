#pragma once

#include "iceberg/json_reader.h"
#include "iceberg/json_writer.h"
#include "iceberg/metadata.h"

// Snapshots, and what refers to them.
namespace frazil::iceberg {

// Writers spell "no snapshot" as kNoSnapshotId, as null, or by leaving the member out.
std::optional<std::int64_t> optional_snapshot_id(JsonObject& object, std::string_view key);

Snapshot snapshot_from_json(const Json& json);
SnapshotRef snapshot_ref_from_json(const Json& json);
SnapshotLogEntry snapshot_log_entry_from_json(const Json& json);
StatisticsFile statistics_file_from_json(const Json& json);

void write_json(JsonWriter& out, const Snapshot& snapshot);
void write_json(JsonWriter& out, const SnapshotRef& ref);
void write_json(JsonWriter& out, const SnapshotLogEntry& entry);
void write_json(JsonWriter& out, const StatisticsFile& file);

}  // namespace frazil::iceberg
