#include "iceberg/requirement.h"

#include "base/error.h"
#include "base/overloaded.h"
#include "base/text.h"

namespace frazil::iceberg {
namespace {

// In the words of Iceberg's own catalogs.
[[noreturn]] void fail_requirement(const std::string& why) {
  throw Error(ErrorKind::LostRace, "Requirement failed: " + why);
}

[[noreturn]] void changed(const std::string& what, const std::string& from, const std::string& to) {
  fail_requirement(what + " changed from " + from + " to " + to);
}

void check_number(const char* what, int expected, int actual) {
  if (expected != actual) changed(what, std::to_string(expected), std::to_string(actual));
}

std::string snapshot_text(std::optional<std::int64_t> id) {
  return id ? "snapshot " + std::to_string(*id) : "no snapshot";
}

void check_ref(const AssertRefSnapshotId& expected, const TableMetadata& table) {
  const auto ref = table.refs.find(expected.ref);
  const auto actual = ref == table.refs.end() ? std::nullopt : std::optional(ref->second.snapshot_id);
  if (actual != expected.snapshot_id) {
    changed("branch or tag " + quote_name(expected.ref), snapshot_text(expected.snapshot_id), snapshot_text(actual));
  }
}

}  // namespace

void check(const Requirement& requirement, const TableMetadata* current) {
  if (current == nullptr) {
    if (std::holds_alternative<AssertCreate>(requirement)) return;
    throw Error(ErrorKind::LostRace, "the table no longer exists");
  }
  const TableMetadata& table = *current;
  std::visit(
      Overloaded{
          [](const AssertCreate&) { throw Error(ErrorKind::LostRace, "the table already exists"); },
          [&](const AssertTableUuid& r) {
            if (!equals_ignoring_case(r.uuid, table.table_uuid))
              fail_requirement("UUID does not match: it was " + r.uuid + " and is " + table.table_uuid);
          },
          [&](const AssertRefSnapshotId& r) { check_ref(r, table); },
          [&](const AssertLastAssignedFieldId& r) {
            check_number("last assigned field id", r.last_assigned_field_id, table.last_column_id);
          },
          [&](const AssertCurrentSchemaId& r) {
            check_number("current schema", r.current_schema_id, table.current_schema_id);
          },
          [&](const AssertLastAssignedPartitionId& r) {
            check_number("last assigned partition id", r.last_assigned_partition_id, table.last_partition_id);
          },
          [&](const AssertDefaultSpecId& r) {
            check_number("default partition spec", r.default_spec_id, table.default_spec_id);
          },
          [&](const AssertDefaultSortOrderId& r) {
            check_number("default sort order", r.default_sort_order_id, table.default_sort_order_id);
          },
          [&](const AssertFormatVersion& r) { check_number("format version", r.format_version, table.format_version); },
      },
      requirement);
}

}  // namespace frazil::iceberg
