#pragma once

// The one path by which rows reach a table. Its invariants:
//
// 1. A transaction is one snapshot a table, holding its net change, and all its tables change in one swap of the
//    catalog. Until that swap, nothing refers to any file that it wrote.
// 2. An attempt starts from nothing but the change set and the table as it is now. Snapshot id, sequence number,
//    row ids, delete files and manifests all belong to the attempt, and none is carried into the next.
// 3. Conflicts are decided from state: what the transaction touched is compared with those files as they are now,
//    so snapshots in between may have expired. The swap requires that this state is still the current one.
// 4. Other engines decide from history, so ours is true: every removed file has a DELETED entry, an `append` only
//    adds, and a `delete` adds no row.
// 5. A data file has at most one vector, which lists all its deleted positions. Deletes lie in their data file's
//    spec and partition, and those for one file alone go when it does.
// 6. A row's id and sequence number never change because a manifest was rewritten.
// 7. A commit has three failures, told apart by kind. After a lost race, the attempt's files are removed and it is
//    made again. After a conflict, all our files are removed. While the outcome is unknown, nothing is removed and
//    nothing but the very same commit is sent.
// 8. A compaction changes no row. Its files keep the data sequence number of the snapshot that it read, and each
//    attempt deletes from them just the rows that have since been deleted from the files that they replace.
// 9. No commit refers to a file that clean-up has removed or is about to: see removal_fence.h.
// 10. Appends that wait for one table may share a swap, each as its own snapshot. Then they share its outcome too,
//     unless nothing landed: no writer fails for another's reason. See rider.h.

#include <span>

#include "table/commit/commit_queue.h"
#include "table/commit/pinned_table.h"

namespace frazil::table {

// Commits the tables' changes, in their turn. Throws Conflict, CommitUnknown, or LostRace once retries run out.
void commit_tables(Lake& lake, std::span<PinnedTable* const> tables, CommitTurn& turn);

}  // namespace frazil::table
