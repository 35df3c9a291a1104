#include "maintenance/status.h"

#include <format>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "maintenance/expiry_plan.h"
#include "maintenance/file_removal.h"
#include "maintenance/record_expiry.h"

namespace frazil::maintenance {
namespace {

void add_phrase(std::string& text, std::string_view phrase) { text.append(text.empty() ? "" : ", ").append(phrase); }

void add_count(std::string& text, std::string_view verb, std::int64_t count, std::string_view noun) {
  if (count > 0) add_phrase(text, std::format("{} {}", verb, counted(count, noun)));
}

std::string due_work(table::Lake& lake, const catalog::Table& table) {
  const iceberg::TableMetadata& metadata = *table.metadata;
  if (!is_maintained(metadata)) return "'frazil.maintenance' is off";
  lake.catalog().check_writable();
  const std::int64_t now_ms = lake.clock().now_ms();
  std::string text;
  if (const auto age_ms = retention_of(metadata).record_age_ms) {
    add_count(text, "expire", count_expired_records(lake, table, scheduled_cutoff_ms(*age_ms, now_ms)), "row");
  }
  add_count(text, "compact", std::ranges::distance(std::views::join(due_compaction(lake, table))), "file");
  if (!why_hands_off(lake, table)) {
    const Expiry expiry = plan_expiry(metadata, now_ms);
    add_count(text, "expire", std::ssize(expiry.refs), "ref");
    add_count(text, "expire", std::ssize(expiry.snapshots), "snapshot");
    if (has_due_removal(lake, metadata)) add_phrase(text, "remove the files of expired snapshots");
  }
  return text.empty() ? "nothing is due" : text;
}

TableStatus status_of(table::Lake& lake, const catalog::TableName& name, const Duties& duties) {
  TableStatus status{.name = name};
  try {
    const catalog::Table table = lake.load(name);
    const std::string& uuid = table.metadata->table_uuid;
    status.is_on = is_maintained(*table.metadata);
    if (const LastRun* run = duties.last_run(uuid); run != nullptr && *status.is_on) status.last_run = *run;
    const Duties::Server* server = duties.server_of(uuid);
    if (server != nullptr && *status.is_on) status.next_run_ms = server->next_round_ms;
    status.next_reason = due_work(lake, table);
  } catch (const Error& error) {
    status.next_reason = error.message();
  }
  return status;
}

}  // namespace

std::vector<TableStatus> table_statuses(table::Lake& lake, const table::CancelCheck& check_cancelled) {
  const Duties duties(lake.board(), lake.clock().now_ms());
  std::vector<TableStatus> statuses;
  for (const auto& [name, version] : lake.board().table_versions()) {
    check_cancelled();
    statuses.push_back(status_of(lake, name, duties));
  }
  return statuses;
}

std::string describe(const WorkDone& done) {
  std::string text;
  add_count(text, "expired", done.rows_expired, "row");
  add_count(text, "compacted", done.files_compacted, "file");
  add_count(text, "gave way to other writers on", done.files_put_off, "file");
  add_count(text, "expired", done.snapshots_expired, "snapshot");
  add_count(text, "removed", done.files_removed, "file");
  if (done.failures > 0) add_phrase(text, "failed");
  return text.empty() ? "nothing to do" : text;
}

}  // namespace frazil::maintenance
