#pragma once

#include "catalog/catalog.h"

// A REST catalog chooses a new table's UUID, ids and location, and they must be known before a file is written.
// The first two functions throw Unsupported if the catalog has not kept to what was `asked`.
namespace frazil::catalog {

// The commit that creates a table as the catalog has staged it.
TableCommit staged_creation(const TableCommit& asked, const Table& staged);

// The same where the catalog cannot stage, and has made the table at once. The commit also requires its UUID.
TableCommit early_creation(const TableCommit& asked, const Table& created);

// Whether the table is what the creation makes, and nothing has happened to it since.
bool is_just_made(const TableCommit& asked, const Table& found);

// Of an early creation, only what has been added to it since. Any other commit as it is.
TableCommit as_sent(const TableCommit& commit);

}  // namespace frazil::catalog
