#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "table/commit/pinned_table.h"
#include "table/commit/rider.h"

namespace frazil::table {

// One try at a commit: the transaction's changes rebased on the tables as they are now, with the delete files,
// manifests and manifest lists that this takes. Unless they are kept, those files go with it.
class Attempt {
 public:
  // Throws Conflict. The `riders` append to the one table in `tables`. One that cannot follow it is left out.
  Attempt(Lake& lake, std::span<PinnedTable* const> tables, std::span<Rider* const> riders);

  // Sends the same commit each time, and throws what the catalog does.
  void send() const;
  // What the tables' history proves about this attempt.
  Outcome look_up() const;
  // What a person should look for to learn whether it landed.
  std::string describe() const;

  bool has_riders() const { return !riders_.empty(); }

  // Once it has landed, or may have: keeps every file that the commit refers to, the transactions' data files
  // included, and tells the riders.
  void settle(Outcome outcome);

 private:
  // What the attempt leaves in a table if it lands.
  struct Trace {
    catalog::TableName name;
    std::string uuid;
    std::optional<iceberg::Snapshot> snapshot;  // none if it only creates the table
  };

  void prepare(const PinnedTable& pinned, const SnapshotFiles& current);
  void take_along(std::span<Rider* const> riders, const SnapshotFiles& current);
  Outcome look_up(const Trace& trace) const;

  Lake& lake_;
  std::span<PinnedTable* const> tables_;
  std::vector<Rider*> riders_;
  NewFiles written_;
  std::vector<std::string> added_paths_;
  std::vector<catalog::TableCommit> commits_;
  std::vector<Trace> traces_;
};

// How `Attempt::describe` names a snapshot.
std::string describe_snapshot(std::int64_t snapshot_id, const catalog::TableName& table);

}  // namespace frazil::table
