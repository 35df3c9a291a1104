#pragma once

#include <set>
#include <span>
#include <string>

#include "catalog/catalog.h"
#include "storage/object_store.h"

namespace frazil::table {

struct ReferencedFiles {
  std::set<std::string> locations;  // as the table spells them
  // The manifest lists and manifests among them that do not exist. If there is one, `locations` lacks what it named.
  std::set<std::string> missing;
};

// Every file that a version of a table needs or names: its metadata file and those in its log, its statistics files,
// and the manifest lists, manifests and live data and delete files of all its snapshots. Each manifest is read once.
ReferencedFiles referenced_files(storage::ObjectStore& store, const catalog::Table& table);

// Adds the files of more snapshots, which the table has or had. What `files` already holds is not read again.
void add_snapshot_files(storage::ObjectStore& store, const iceberg::TableMetadata& table,
                        std::span<const iceberg::Snapshot> snapshots, ReferencedFiles& files);

}  // namespace frazil::table
