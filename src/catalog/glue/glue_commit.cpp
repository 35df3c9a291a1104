#include <nlohmann/json.hpp>

#include <format>

#include "catalog/commit_evidence.h"
#include "catalog/glue/glue_catalog.h"
#include "catalog/glue/glue_entries.h"

namespace frazil::catalog {
namespace {

// An update is lost only to another that won, so these many in a row take a crowd.
constexpr int kMaxGlueAttempts = 10;

}  // namespace

TableCommit GlueCatalog::send_stage(TableCommit creation) {
  place(creation, warehouse_, "Or give the catalog a warehouse in the config file's [catalogs] section.");
  return creation;
}

std::vector<Table> GlueCatalog::send_commit(std::span<const TableCommit> commits) {
  for (int attempt = 0; attempt < kMaxGlueAttempts; ++attempt) {
    if (std::optional<Table> table = try_commit(commits.front())) return {*std::move(table)};
  }
  throw Error(ErrorKind::LostRace,
              std::format("other writers keep changing table \"{}\"", commits.front().name.to_string()));
}

std::optional<Table> GlueCatalog::try_commit(const TableCommit& commit) {
  const bool creates = is_creation(commit);
  if (creates && has_table(commit.name)) {
    throw Error(ErrorKind::DuplicateTable, std::format("table \"{}\" already exists", commit.name.to_string()));
  }
  const Json entry = creates ? Json::object() : existing_entry(commit.name);
  Table base = creates ? Table{name_of(commit.name.schema, commit.name.table)} : table_of(commit.name, entry);
  for (const iceberg::Requirement& requirement : commit.requirements) iceberg::check(requirement, base.metadata.get());
  if (commit.updates.empty()) return base;

  Table next{base.name};
  next.metadata = std::make_shared<const iceberg::TableMetadata>(
      iceberg::apply_updates(base.metadata.get(), base.metadata_location, commit.updates, clock().now_ms()));
  next.metadata_location = metadata_files_.write(next.metadata, base.metadata_location);
  try {
    creates ? create_entry(base.name.schema, table_input(entry, next))
            : update_entry(base.name.schema, entry, table_input(entry, next));
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::CommitUnknown) throw;
    const bool met_another = error.kind() == ErrorKind::LostRace || error.kind() == ErrorKind::DuplicateTable;
    if (!has_pointed_at(next)) {
      metadata_files_.discard(next.metadata_location);
      if (met_another) return std::nullopt;
      throw;
    }
  }
  if (!creates) metadata_files_.retire(base, *next.metadata);
  return next;
}

// The other update may have been a copy of this one.
bool GlueCatalog::has_pointed_at(const Table& version) {
  try {
    const std::optional<Table> current = fetch_table(version.name);
    return current && (current->metadata_location == version.metadata_location ||
                       std::ranges::contains(current->metadata->metadata_log, version.metadata_location,
                                             &iceberg::MetadataLogEntry::metadata_file));
  } catch (const Error& error) {
    throw Error(ErrorKind::CommitUnknown, error.message());
  }
}

}  // namespace frazil::catalog
