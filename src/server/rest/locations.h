#pragma once

#include <string>

#include "catalog/catalog.h"
#include "server/rest/call.h"

// Every location and path in a request is admitted here, before anything is read or written at it.
namespace frazil::server::rest {

// These throw InvalidArgument for one that is relative, since it would mean different places to the client and the
// server, and PermissionDenied for one that the access policy does not allow.

// Of a new table, or of a view. The location may be empty for none.
void admit_folders(const Call& call, const std::string& location, const iceberg::Properties& properties);
// It may lie among the files of the table that it replaces.
void admit_metadata_file(const Call& call, const std::string& file, const catalog::TableName& replaced = {});
// `base` is null for a new table. Also throws as the commit would, if its updates do not apply.
void admit_commit(const Call& call, const catalog::TableCommit& commit, const catalog::Table* base);

}  // namespace frazil::server::rest
