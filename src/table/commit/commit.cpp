#include "table/commit/commit.h"

#include <optional>
#include <utility>

#include "base/error.h"
#include "table/commit/attempt.h"
#include "table/commit/commit_settings.h"

namespace frazil::table {
namespace {

Error unknown_outcome(const std::string& trace) {
  return {ErrorKind::CommitUnknown, "the commit may or may not have happened: look for " + trace,
          "If it is there, the transaction committed. Check before you run it again."};
}

// Whatever a second sending fails with, the first may be the reason, so only success or history settles anything.
Outcome send_again(const Attempt& attempt) {
  try {
    attempt.send();
    return Outcome::Landed;
  } catch (const std::exception&) {
    try {
      return attempt.look_up();
    } catch (const std::exception&) {
      return Outcome::Unknown;
    }
  }
}

// Returns Landed or Lost. It cannot be cancelled, since "cancelled" tells a client that nothing was committed.
Outcome resolve(Attempt& attempt, const std::string& cause, Clock& clock, const RetryPolicy& policy) {
  BackOff back_off(clock, policy);
  do {
    if (const Outcome outcome = send_again(attempt); outcome != Outcome::Unknown) return outcome;
  } while (back_off.wait());
  attempt.settle(Outcome::Unknown);
  throw unknown_outcome(attempt.describe() + " (" + cause + ")");
}

// Returns Landed or Lost.
Outcome send(Attempt& attempt, Clock& clock, const iceberg::TableMetadata& settings) {
  try {
    attempt.send();
    return Outcome::Landed;
  } catch (const Error& error) {
    // If the table was renamed or dropped just now, the next attempt finds out which.
    if (error.kind() == ErrorKind::LostRace || error.kind() == ErrorKind::UndefinedTable) return Outcome::Lost;
    if (error.kind() == ErrorKind::InvalidArgument && attempt.has_riders()) return Outcome::Lost;
    if (error.kind() != ErrorKind::CommitUnknown) throw;
    return resolve(attempt, error.message(), clock, status_check_policy(settings));
  } catch (const std::exception& error) {
    // The catalog vouches only for its own errors. Memory can run out after the swap as well as before.
    return resolve(attempt, error.what(), clock, status_check_policy(settings));
  }
}

// Such a transaction depends on nothing that another of its kind does, so they can land in any order, or together.
bool only_appends(std::span<PinnedTable* const> tables) {
  const PinnedTable& table = *tables.front();
  return tables.size() == 1 && !table.changes->added().empty() && table.changes->deletions().empty() &&
         !table.serializable && !table.creation && !table.amend && table.tag.empty() && table.rewrite == nullptr;
}

// Returns false if the commit has landed meanwhile, with another writer's.
bool wait_for_turn(std::span<PinnedTable* const> tables, CommitTurn& turn) {
  if (!only_appends(tables)) {
    std::set<std::string> uuids;
    for (const PinnedTable* table : tables) uuids.insert(table->uuid());
    turn.take(uuids);
    return true;
  }
  Rider rider{*tables.front()};
  turn.take_or_ride(rider.table.uuid(), rider);
  if (rider.outcome == Outcome::Unknown)
    throw unknown_outcome(describe_snapshot(rider.snapshot_id, rider.table.name()));
  return rider.outcome == Outcome::Lost;
}

// A rider can bring about work that fails, such as a merge of manifests. It will meet that again in its own turn.
Attempt make_attempt(Lake& lake, std::span<PinnedTable* const> tables, std::span<Rider* const> riders) try {
  return {lake, tables, riders};
} catch (const Error&) {
  if (riders.empty()) throw;
  return {lake, tables, {}};
}

bool lands(Lake& lake, std::span<PinnedTable* const> tables, bool takes_riders) {
  std::optional<PickedUp> waiting;
  if (takes_riders) waiting.emplace(lake.commit_queue(), tables.front()->uuid());
  Attempt attempt = make_attempt(lake, tables, waiting ? waiting->riders() : std::span<Rider* const>());
  if (send(attempt, lake.clock(), tables.front()->base->metadata()) != Outcome::Landed) return false;
  attempt.settle(Outcome::Landed);
  return true;
}

}  // namespace

void commit_tables(Lake& lake, std::span<PinnedTable* const> tables, CommitTurn& turn) {
  if (!wait_for_turn(tables, turn)) return;
  const PinnedTable& first = *tables.front();
  BackOff back_off(lake.clock(), race_policy(first.base->metadata()), turn.cancel_check());
  // Only the first attempt does, since some catalogs refuse several snapshots in one commit.
  bool takes_riders = only_appends(tables);
  do {
    if (lands(lake, tables, std::exchange(takes_riders, false))) return;
  } while (back_off.wait());
  throw Error(ErrorKind::LostRace,
              "could not commit to table \"" + first.name().to_string() + "\": other writers kept committing first",
              "Nothing was committed. Run the transaction again, or raise the table's commit.retry.num-retries.");
}

}  // namespace frazil::table
