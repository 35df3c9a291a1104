#include "iceberg/metadata_json.h"

#include <algorithm>

#include "base/text.h"
#include "iceberg/compression.h"
#include "iceberg/partition_json.h"
#include "iceberg/schema_json.h"
#include "iceberg/snapshot_json.h"

namespace frazil::iceberg {
namespace {

[[noreturn]] void dangling(std::string_view key, std::int64_t id, const std::string& what) {
  throw Error(ErrorKind::Corrupt, quote_name(key) + " is " + std::to_string(id) + ", but no " + what + " has that id");
}

// A member that v1 may leave out.
template <typename Read>
auto since_v2(JsonObject& object, const TableMetadata& table, std::string_view key, Read read) {
  return table.format_version >= 2 ? object.required(key, read) : object.or_empty(key, read);
}

int format_version_from_json(JsonObject& object) {
  const int version = object.required("format-version", as_int);
  if (version < 1 || version > kMaxFormatVersion) {
    throw Error(version < 1 ? ErrorKind::Corrupt : ErrorKind::Unsupported,
                "format version " + std::to_string(version) + " is not supported");
  }
  return version;
}

// In v1, "schema" and "partition-spec" repeat the current entries of the lists, or stand in for them.
void read_schemas(JsonObject& object, TableMetadata& table) {
  object.find("schema");
  const auto current_id = object.optional("current-schema-id", as_int);
  table.schemas = since_v2(object, table, "schemas", list_of(schema_from_json));
  if (table.format_version == 1 && (table.schemas.empty() || !current_id)) {
    Schema current = object.required("schema", schema_from_json);
    table.current_schema_id = current.schema_id;
    std::erase_if(table.schemas, [&](const Schema& schema) { return schema.schema_id == current.schema_id; });
    table.schemas.push_back(std::move(current));
  } else {
    table.current_schema_id = object.required("current-schema-id", as_int);
  }
  if (!std::ranges::contains(table.schemas, table.current_schema_id, &Schema::schema_id)) {
    dangling("current-schema-id", table.current_schema_id, "schema");
  }
  // An id that is in use must never be given out again, whatever the file claims.
  table.last_column_id = object.required("last-column-id", as_int);
  for (const Schema& schema : table.schemas) {
    for (const Field* field : all_fields(schema.fields))
      table.last_column_id = std::max(table.last_column_id, field->id);
  }
}

void read_specs(JsonObject& object, TableMetadata& table) {
  object.find("partition-spec");
  table.partition_specs = since_v2(object, table, "partition-specs", list_of(partition_spec_from_json));
  table.default_spec_id = since_v2(object, table, "default-spec-id", as_int);
  if (table.format_version == 1 && table.partition_specs.empty()) {
    table.partition_specs.push_back(
        {.spec_id = table.default_spec_id, .fields = object.required("partition-spec", partition_fields_from_json)});
  }
  if (!std::ranges::contains(table.partition_specs, table.default_spec_id, &PartitionSpec::spec_id)) {
    dangling("default-spec-id", table.default_spec_id, "partition spec");
  }
  table.last_partition_id = std::max(table.last_partition_id, since_v2(object, table, "last-partition-id", as_int));
  for (const PartitionSpec& spec : table.partition_specs) {
    for (const PartitionField& field : spec.fields)
      table.last_partition_id = std::max(table.last_partition_id, field.field_id);
  }
}

void read_sort_orders(JsonObject& object, TableMetadata& table) {
  table.sort_orders = since_v2(object, table, "sort-orders", list_of(sort_order_from_json));
  table.default_sort_order_id = since_v2(object, table, "default-sort-order-id", as_int);
  if (std::ranges::contains(table.sort_orders, table.default_sort_order_id, &SortOrder::order_id)) return;
  if (table.default_sort_order_id != 0) dangling("default-sort-order-id", table.default_sort_order_id, "sort order");
  table.sort_orders.emplace_back();  // 0 always means unsorted
}

void read_refs(JsonObject& object, TableMetadata& table) {
  table.refs = object.or_empty("refs", [&](const Json& json) {
    decltype(table.refs) refs;
    for_each_member(json, [&](const std::string& name, const Json& member) {
      SnapshotRef ref = snapshot_ref_from_json(member);
      if (ref.snapshot_id == kNoSnapshotId) return;
      if (table.find_snapshot(ref.snapshot_id) == nullptr) dangling("snapshot-id", ref.snapshot_id, "snapshot");
      refs.emplace(name, std::move(ref));
    });
    return refs;
  });
  const auto current_id = optional_snapshot_id(object, "current-snapshot-id");
  if (!current_id) return;
  if (table.find_snapshot(*current_id) == nullptr) dangling("current-snapshot-id", *current_id, "snapshot");
  const auto main = table.refs.try_emplace(kMainBranch, SnapshotRef{.snapshot_id = *current_id}).first;
  if (main->second.snapshot_id != *current_id) {
    throw Error(ErrorKind::Corrupt, R"("current-snapshot-id" and the branch "main" name different snapshots)");
  }
}

MetadataLogEntry metadata_log_entry_from_json(const Json& json) {
  JsonObject object(json);
  return {.timestamp_ms = object.required("timestamp-ms", as_long),
          .metadata_file = object.required("metadata-file", as_string),
          .unknown = object.unknown()};
}

void write_current_snapshot_id(JsonWriter& out, const TableMetadata& table) {
  out.key("current-snapshot-id");
  if (const Snapshot* current = table.current_snapshot()) {
    write_json(out, current->snapshot_id);
  } else if (table.format_version < 3) {
    write_json(out, kNoSnapshotId);  // older readers need a number
  } else {
    out.literal("null");
  }
}

}  // namespace

TableMetadata metadata_from_json(const Json& json) {
  JsonObject object(json);
  TableMetadata table;
  table.format_version = format_version_from_json(object);
  table.table_uuid = since_v2(object, table, "table-uuid", as_string);
  table.location = object.required("location", as_string);
  table.last_sequence_number = since_v2(object, table, "last-sequence-number", as_long);
  table.last_updated_ms = object.required("last-updated-ms", as_long);
  read_schemas(object, table);
  read_specs(object, table);
  read_sort_orders(object, table);
  table.properties = object.or_empty("properties", as_properties);
  table.snapshots = object.or_empty("snapshots", list_of(snapshot_from_json));
  read_refs(object, table);
  table.snapshot_log = object.or_empty("snapshot-log", list_of(snapshot_log_entry_from_json));
  table.metadata_log = object.or_empty("metadata-log", list_of(metadata_log_entry_from_json));
  table.statistics = object.or_empty("statistics", list_of(statistics_file_from_json));
  table.partition_statistics = object.or_empty("partition-statistics", list_of(statistics_file_from_json));
  table.next_row_id =
      table.format_version >= 3 ? object.required("next-row-id", as_long) : object.or_empty("next-row-id", as_long);
  table.encryption_keys = object.or_empty("encryption-keys", list_of(encrypted_key_from_json));
  table.unknown = object.unknown();
  return table;
}

TableMetadata parse_metadata(std::string_view bytes) {
  TableMetadata table;
  const auto read = [&](const Json& json) { table = metadata_from_json(json); };
  if (is_gzip(bytes)) {
    read_json(decompress(Codec::Gzip, bytes), read);
  } else {
    read_json(bytes, read);
  }
  return table;
}

void write_json(JsonWriter& out, const MetadataLogEntry& entry) {
  out.begin_object();
  out.member("timestamp-ms", entry.timestamp_ms);
  out.member("metadata-file", entry.metadata_file);
  out.end_object(entry.unknown);
}

EncryptedKey encrypted_key_from_json(const Json& json) {
  JsonObject object(json);
  return {.key_id = object.required("key-id", as_string), .unknown = object.unknown()};
}

void write_json(JsonWriter& out, const EncryptedKey& key) {
  out.begin_object();
  out.member("key-id", key.key_id);
  out.end_object(key.unknown);
}

void write_json(JsonWriter& out, const TableMetadata& table) {
  out.begin_object();
  out.member("format-version", table.format_version);
  if (!table.table_uuid.empty()) out.member("table-uuid", table.table_uuid);
  out.member("location", table.location);
  if (table.format_version == 1) {
    out.member("schema", table.schema());
    out.member("partition-spec", table.spec().fields);
  } else {
    out.member("last-sequence-number", table.last_sequence_number);
  }
  out.member("last-updated-ms", table.last_updated_ms);
  out.member("last-column-id", table.last_column_id);
  out.member("current-schema-id", table.current_schema_id);
  out.member("schemas", table.schemas);
  out.member("default-spec-id", table.default_spec_id);
  out.member("partition-specs", table.partition_specs);
  out.member("last-partition-id", table.last_partition_id);
  out.member("default-sort-order-id", table.default_sort_order_id);
  out.member("sort-orders", table.sort_orders);
  out.member("properties", table.properties);
  write_current_snapshot_id(out, table);
  if (table.format_version >= 3) out.member("next-row-id", table.next_row_id);
  out.member("refs", table.refs);
  out.member("snapshots", table.snapshots);
  out.member("statistics", table.statistics);
  out.member("partition-statistics", table.partition_statistics);
  out.member("snapshot-log", table.snapshot_log);
  out.member("metadata-log", table.metadata_log);
  if (!table.encryption_keys.empty()) out.member("encryption-keys", table.encryption_keys);
  out.end_object(table.unknown);
}

std::string to_json_text(const TableMetadata& metadata) {
  constexpr std::size_t kUsualBytesPerSnapshot = 1024;
  JsonWriter out(kUsualBytesPerSnapshot * metadata.snapshots.size());
  write_json(out, metadata);
  return std::move(out).finish();
}

std::string to_json_text(const Schema& schema) { return json_text_of(schema); }

std::string to_json_text(const std::vector<PartitionField>& fields) { return json_text_of(fields); }

}  // namespace frazil::iceberg
