#pragma once

// A file that no snapshot refers to may be one that a slow writer is about to commit. Its age makes that unlikely, and
// this protocol makes it harmless, in any process and whatever the clocks say:
//
// 1. The remover names the files in a note. Then it takes the table's next sequence number, for no snapshot. Then it
//    loads the table again, removes those of the files that are still unreferenced, and last removes the note.
// 2. An attempt at a commit that began before that number was taken has the same number. So it either lands first,
//    and the remover sees its files, or loses the race.
// 3. A later attempt sees a number without a snapshot. It reads the notes and then looks for its files, so it finds
//    each doomed file either named or gone.

#include <set>
#include <string>

#include "table/commit/cancel_check.h"
#include "table/commit/rebase.h"

namespace frazil::table {

// Catalogs that are built on Iceberg's Java library let a snapshot without a parent take a number that is used.
bool can_fence(Lake& lake, const catalog::Table& table);

// The remover's first two steps, for files with these names. Returns the location of the note.
std::string fence_off(Lake& lake, const catalog::Table& table, std::set<std::string> names,
                      const CancelCheck& check_cancelled);

// The attempt's part. Throws Conflict.
void check_files_remain(const Rebase& tables);

}  // namespace frazil::table
