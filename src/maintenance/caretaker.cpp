#include "maintenance/caretaker.h"

#include <algorithm>
#include <array>
#include <utility>

#include "iceberg/calendar.h"
#include "maintenance/file_removal.h"
#include "maintenance/record_expiry.h"
#include "maintenance/snapshot_expiry.h"
#include "table/commit/metadata_commit.h"
#include "table/snapshot_files.h"

namespace frazil::maintenance {
namespace {

constexpr int kMaxBackOffDoublings = 5;
// A table that has not changed can still have a partition that has closed since.
constexpr std::int64_t kReplanMs = 10 * kMinuteMs;
// No piece is begun after this long, so that one table's backlog does not hold up the other tables.
constexpr std::int64_t kCompactionSliceMs = kMinuteMs;
// Transactions that always overlap would otherwise keep a v2 table from ever being compacted.
constexpr std::int64_t kGiveWayMs = kHourMs;
// A sweep reads every manifest of every snapshot, so it is made only this many times in the age that it waits for.
constexpr std::int64_t kSweepsPerAge = 4;

}  // namespace

WorkDone& WorkDone::operator+=(const WorkDone& more) {
  for (const auto count : {&WorkDone::rows_expired, &WorkDone::files_compacted, &WorkDone::bytes_compacted,
                           &WorkDone::bytes_written, &WorkDone::files_put_off, &WorkDone::snapshots_expired,
                           &WorkDone::files_removed, &WorkDone::bytes_removed, &WorkDone::failures}) {
    this->*count += more.*count;
  }
  return *this;
}

std::int64_t scheduled_cutoff_ms(std::int64_t record_age_ms, std::int64_t now_ms) {
  const std::int64_t cutoff_ms = now_ms - record_age_ms;
  return record_age_ms < kDayMs ? cutoff_ms : iceberg::floor_div(cutoff_ms, kHourMs) * kHourMs;
}

std::vector<Piece> due_compaction(table::Lake& lake, const catalog::Table& table) {
  return plan_compaction(table::SnapshotFiles(lake, table).plan({}),
                         compaction_goal(*table.metadata, Effort::Tiered, lake.clock().now_ms()));
}

bool has_due_removal(table::Lake& lake, const iceberg::TableMetadata& table) {
  const std::int64_t grace_ms = retention_of(table).grace_ms();
  return std::ranges::any_of(
      table::list_notes(lake.store(), table, table::CleanupNote::Kind::Expiry),
      [&](const auto& note) { return has_reached(grace_ms, note.written_ms, lake.clock().now_ms()); });
}

bool Caretaker::Chore::has_rested(std::int64_t duration_ms, std::int64_t now_ms) const {
  return !done_ms || failures > 0 || has_reached(duration_ms, *done_ms, now_ms);
}

WorkDone Caretaker::visit(const Round& round, const catalog::Table& table) {
  WorkDone done;
  for (const auto& [chore, work] : std::array{
           std::pair(&records_, &Caretaker::expire_old_records), std::pair(&compaction_, &Caretaker::compact_files),
           std::pair(&expiry_, &Caretaker::expire_history), std::pair(&removal_, &Caretaker::remove_garbage)}) {
    if (round.lake.clock().now_ms() < chore->retry_ms) continue;
    try {
      const catalog::Table current = done == WorkDone{} ? table : round.lake.load(table.name);
      table::check_same_table(table, current);
      (this->*work)(round, current, done);
      *chore = {.done_ms = chore->done_ms};
    } catch (const std::exception& error) {
      round.check_cancelled();
      ++done.failures;
      chore->error = error.what();
      const int doublings = std::min(chore->failures++, kMaxBackOffDoublings);
      chore->retry_ms = round.lake.clock().now_ms() + (kMinuteMs << doublings) - kMinuteMs;
    }
  }
  return done;
}

std::string Caretaker::error() const {
  for (const Chore* chore : {&records_, &compaction_, &expiry_, &removal_}) {
    if (!chore->error.empty()) return chore->error;
  }
  return {};
}

void Caretaker::expire_old_records(const Round& round, const catalog::Table& table, WorkDone& done) {
  const auto age_ms = retention_of(*table.metadata).record_age_ms;
  if (!age_ms) return;
  const std::int64_t cutoff_ms = scheduled_cutoff_ms(*age_ms, round.lake.clock().now_ms());
  if (cutoff_ms == records_cutoff_ms_) return;
  done.rows_expired = expire_records(round.lake, table, cutoff_ms, round.check_cancelled);
  records_cutoff_ms_ = cutoff_ms;
}

void Caretaker::compact_files(const Round& round, const catalog::Table& table, WorkDone& done) {
  const std::int64_t now_ms = round.lake.clock().now_ms();
  if (table.metadata_location == compacted_version_ && !compaction_.has_rested(kReplanMs, now_ms)) return;
  if (due_compaction(round.lake, table).empty()) {
    compacted_version_ = table.metadata_location;
    compaction_.done_ms = now_ms;
    put_off_since_ms_.reset();
    return;
  }
  const bool insists = put_off_since_ms_ && has_reached(kGiveWayMs, *put_off_since_ms_, now_ms);
  const CompactionReport report = round.compact(
      table.name, {.effort = Effort::Tiered,
                   .give_way = insists ? table::GiveWay::ToMadeChanges : table::GiveWay::ToPossibleChanges,
                   .deadline_ms = now_ms + kCompactionSliceMs});
  done.files_compacted = report.files_rewritten;
  done.bytes_compacted = report.bytes_rewritten;
  done.bytes_written = report.bytes_written;
  done.files_put_off = report.files_skipped;
  const bool is_put_off = report.files_skipped > 0 && report.files_rewritten == 0;
  put_off_since_ms_ = is_put_off ? std::optional(put_off_since_ms_.value_or(now_ms)) : std::nullopt;
}

void Caretaker::expire_history(const Round& round, const catalog::Table& table, WorkDone& done) {
  if (why_hands_off(round.lake, table)) return;
  done.snapshots_expired = std::ssize(expire_snapshots(round.lake, table, round.check_cancelled).snapshots);
}

void Caretaker::remove_garbage(const Round& round, const catalog::Table& table, WorkDone& done) {
  if (why_hands_off(round.lake, table)) return;
  const Retention retention = retention_of(*table.metadata);
  const std::int64_t now_ms = round.lake.clock().now_ms();
  if (!removal_.has_rested(std::min(retention.unreferenced_file_age_ms, kDayMs) / kSweepsPerAge, now_ms)) {
    if (!has_reached(retention.grace_ms() / kSweepsPerAge, notes_seen_ms_, now_ms)) return;
    notes_seen_ms_ = now_ms;
    if (!has_due_removal(round.lake, *table.metadata)) return;
  }
  const Garbage garbage = remove_files(round.lake, table, removal_policy(retention), round.check_cancelled);
  done.files_removed = garbage.files();
  done.bytes_removed = garbage.bytes();
  removal_.done_ms = notes_seen_ms_ = now_ms;
}

}  // namespace frazil::maintenance
