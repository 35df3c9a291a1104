#include "iceberg/snapshot_json.h"

namespace frazil::iceberg {

std::optional<std::int64_t> optional_snapshot_id(JsonObject& object, std::string_view key) {
  const auto id = object.optional(key, as_long);
  return id == kNoSnapshotId ? std::nullopt : id;
}

Snapshot snapshot_from_json(const Json& json) {
  JsonObject object(json);
  const bool names_manifests = object.find("manifests") != nullptr && object.find("manifest-list") == nullptr;
  Snapshot snapshot{.snapshot_id = object.required("snapshot-id", as_long),
                    .parent_snapshot_id = optional_snapshot_id(object, "parent-snapshot-id"),
                    .sequence_number = object.or_empty("sequence-number", as_long),
                    .timestamp_ms = object.required("timestamp-ms", as_long),
                    .summary = object.or_empty("summary", as_properties),
                    .schema_id = object.optional("schema-id", as_int),
                    .first_row_id = object.optional("first-row-id", as_long),
                    .added_rows = object.optional("added-rows", as_long)};
  if (names_manifests) {
    snapshot.manifests = object.required("manifests", list_of(as_string));
  } else {
    snapshot.manifest_list = object.required("manifest-list", as_string);
    if (snapshot.manifest_list.empty()) throw Error(ErrorKind::Corrupt, "\"manifest-list\" is empty");
  }
  snapshot.unknown = object.unknown();
  return snapshot;
}

SnapshotRef snapshot_ref_from_json(const Json& json) {
  JsonObject object(json);
  return {.snapshot_id = object.required("snapshot-id", as_long),
          .kind = object.required("type", either("tag", "branch")) ? SnapshotRef::Kind::Tag : SnapshotRef::Kind::Branch,
          .min_snapshots_to_keep = object.optional("min-snapshots-to-keep", as_int),
          .max_snapshot_age_ms = object.optional("max-snapshot-age-ms", as_long),
          .max_ref_age_ms = object.optional("max-ref-age-ms", as_long),
          .unknown = object.unknown()};
}

SnapshotLogEntry snapshot_log_entry_from_json(const Json& json) {
  JsonObject object(json);
  return {.timestamp_ms = object.required("timestamp-ms", as_long),
          .snapshot_id = object.required("snapshot-id", as_long),
          .unknown = object.unknown()};
}

StatisticsFile statistics_file_from_json(const Json& json) {
  JsonObject object(json);
  return {.snapshot_id = object.required("snapshot-id", as_long),
          .path = object.required("statistics-path", as_string),
          .file_size_in_bytes = object.required("file-size-in-bytes", as_long),
          .unknown = object.unknown()};
}

void write_json(JsonWriter& out, const Snapshot& snapshot) {
  out.begin_object();
  // Only snapshots made under v1 have number 0, and they keep their form after an upgrade.
  if (snapshot.sequence_number != 0) out.member("sequence-number", snapshot.sequence_number);
  out.member("snapshot-id", snapshot.snapshot_id);
  out.member("parent-snapshot-id", snapshot.parent_snapshot_id);
  out.member("timestamp-ms", snapshot.timestamp_ms);
  if (!snapshot.summary.empty()) {
    out.key("summary");
    out.literal(snapshot.summary.json());
  }
  if (snapshot.manifest_list.empty()) {
    out.member("manifests", snapshot.manifests);
  } else {
    out.member("manifest-list", snapshot.manifest_list);
  }
  out.member("schema-id", snapshot.schema_id);
  out.member("first-row-id", snapshot.first_row_id);
  out.member("added-rows", snapshot.added_rows);
  out.end_object(snapshot.unknown);
}

void write_json(JsonWriter& out, const SnapshotRef& ref) {
  out.begin_object();
  out.member("snapshot-id", ref.snapshot_id);
  out.member("type", ref.kind == SnapshotRef::Kind::Tag ? "tag" : "branch");
  out.member("min-snapshots-to-keep", ref.min_snapshots_to_keep);
  out.member("max-snapshot-age-ms", ref.max_snapshot_age_ms);
  out.member("max-ref-age-ms", ref.max_ref_age_ms);
  out.end_object(ref.unknown);
}

void write_json(JsonWriter& out, const SnapshotLogEntry& entry) {
  out.begin_object();
  out.member("timestamp-ms", entry.timestamp_ms);
  out.member("snapshot-id", entry.snapshot_id);
  out.end_object(entry.unknown);
}

void write_json(JsonWriter& out, const StatisticsFile& file) {
  out.begin_object();
  out.member("snapshot-id", file.snapshot_id);
  out.member("statistics-path", file.path);
  out.member("file-size-in-bytes", file.file_size_in_bytes);
  out.end_object(file.unknown);
}

}  // namespace frazil::iceberg
