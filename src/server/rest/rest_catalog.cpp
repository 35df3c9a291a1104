#include "server/rest/rest_catalog.h"

#include "server/rest/endpoints.h"

namespace frazil::server::rest {
namespace {

struct Failure {
  HttpStatus status;
  std::string_view type;  // empty for the status's usual one
};

// A client makes its commit again after a 409, and deletes the files of one that is refused with any other 4xx.
Failure failure_of(ErrorKind kind, const Endpoint& endpoint) {
  using enum ErrorKind;
  // clang-format off
  switch (kind) {
    // Of a table's commit, Iceberg Java removes the files only after the usual type.
    case InvalidArgument:
      return {HttpStatus::BadRequest, endpoint.path.contains("views") ? "IllegalArgumentException" : ""};
    case Syntax: case InvalidDefinition: case InvalidEncoding: case InvalidValue:
    case UndefinedColumn: case DuplicateColumn: case TypeMismatch:
      return {HttpStatus::BadRequest};
    case PermissionDenied: case ReadOnly:
      return {HttpStatus::Forbidden};
    case UndefinedSchema:
      return {HttpStatus::NotFound, "NoSuchNamespaceException"};
    case UndefinedTable:
      return {HttpStatus::NotFound, endpoint.path.contains("views") ? "NoSuchViewException" : "NoSuchTableException"};
    case FileNotFound:
      return {HttpStatus::NotFound};
    case Unsupported:
      return {HttpStatus::NotAcceptable};
    case DuplicateSchema: case DuplicateTable:
      return {HttpStatus::Conflict, "AlreadyExistsException"};
    case SchemaNotEmpty:
      return {HttpStatus::Conflict, "NamespaceNotEmptyException"};
    case LostRace: case Conflict:
      return {HttpStatus::Conflict, "CommitFailedException"};
    case LimitExceeded:
      return {HttpStatus::ContentTooLarge};
    case CommitUnknown:
      return {HttpStatus::InternalError, "CommitStateUnknownException"};
    case Io: case DiskFull: case ShuttingDown: case TooManyConnections:
      return {HttpStatus::Unavailable};
    default:
      return {HttpStatus::InternalError};
  }
  // clang-format on
}

Reply answer(const Endpoint& endpoint, const Call& call) {
  try {
    return endpoint.handle(call);
  } catch (const Error& error) {
    // Clients show the message alone.
    const auto [status, type] = failure_of(error.kind(), endpoint);
    return error_reply(status, error.message() + (error.hint().empty() ? "" : ". " + error.hint()), {}, type);
  }
}

// A reader's client reports its scans, too.
sql::Role role_for(const Endpoint& endpoint) {
  if (endpoint.method == "GET" || endpoint.method == "HEAD" || endpoint.path.ends_with("/metrics"))
    return sql::Role::Reader;
  return endpoint.path.contains("/register") ? sql::Role::Admin : sql::Role::Writer;
}

std::string config_json(const std::vector<Endpoint>& endpoints) {
  std::vector<std::string> names;
  names.reserve(endpoints.size());
  for (const Endpoint& endpoint : endpoints) names.push_back(endpoint.method + " /v1/{prefix}" + endpoint.path);
  return object_reply([&](iceberg::JsonWriter& out) {
           out.member("defaults", iceberg::Properties{});
           out.member("overrides", iceberg::Properties{});
           out.member("endpoints", names);
         })
      .body;
}

}  // namespace

std::vector<Route> catalog_routes(const table::AccessPolicy& policy, const TableConfig& table_config) {
  std::vector<Endpoint> endpoints = namespace_endpoints();
  endpoints.append_range(table_endpoints());
  if (policy.lake().catalog().views() != nullptr) endpoints.append_range(view_endpoints());

  std::vector<Route> routes = {{"GET", "/v1/config",
                                [config = config_json(endpoints)](const Request&) { return Reply{.body = config}; },
                                sql::Role::Reader}};
  for (const Endpoint& endpoint : endpoints) {
    routes.push_back({endpoint.method, "/v1" + endpoint.path,
                      [&policy, table_config, endpoint](const Request& request) {
                        return answer(endpoint, {policy.lake(), policy, table_config, request});
                      },
                      role_for(endpoint)});
  }
  return routes;
}

}  // namespace frazil::server::rest
