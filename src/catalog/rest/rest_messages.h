#pragma once

#include <span>
#include <string>

#include "catalog/catalog.h"

// The paths and bodies of the REST protocol's requests. A dot in a schema's name parts the levels of its namespace.
namespace frazil::catalog {

std::string encoded_namespace(const std::string& schema);
std::string namespace_path(const std::string& schema);
std::string table_path(const TableName& name);

std::string create_namespace_body(const std::string& schema);
std::string namespace_properties_body(const iceberg::Properties& updates, std::span<const std::string> removals);
std::string register_body(const TableName& name, const std::string& metadata_location, bool overwrite);
std::string rename_body(const TableName& from, const TableName& to);
std::string create_table_body(const TableCommit& creation, bool staged);
std::string commit_body(const TableCommit& commit);
std::string transaction_body(std::span<const TableCommit> commits);

}  // namespace frazil::catalog
