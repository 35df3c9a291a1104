#include "catalog/glue/glue_client.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <format>
#include <set>

#include "catalog/call_retries.h"

namespace frazil::catalog {
namespace {

constexpr storage::AwsService kGlueService{.name = "glue", .target_prefix = "AWSGlue"};

ErrorKind kind_of_fault(const storage::AwsFault& fault) {
  using enum ErrorKind;
  if (fault.type == "EntityNotFoundException") return UndefinedTable;
  if (fault.type == "AlreadyExistsException") return DuplicateTable;
  if (fault.type == "ConcurrentModificationException" || fault.type == "VersionMismatchException") return LostRace;
  if (fault.type == "InvalidInputException" || fault.type == "ValidationException") return InvalidArgument;
  constexpr auto kGaveUp =
      std::to_array<std::string_view>({"OperationTimeoutException", "InternalServiceException", "RequestTimeout",
                                       "RequestTimeoutException", "FederationSourceRetryableException"});
  return std::ranges::contains(kGaveUp, fault.type) || fault.status >= 500 || fault.status == 408
             ? CommitUnknown
             : fault.error().kind();
}

}  // namespace

GlueClient::GlueClient(const std::string& database, std::string catalog_id, storage::AwsSettings aws, Clock& clock)
    : place_(std::format("the Glue catalog \"{}\"", database)),
      catalog_id_(std::move(catalog_id)),
      clock_(clock),
      aws_(kGlueService, std::move(aws), "", {}) {}

std::optional<GlueClient::Json> GlueClient::get(std::string_view action, const Json& request, const char* key) {
  std::optional<Json> reply = get_page(action, request);
  if (!reply) return std::nullopt;
  if (!(*reply)[key].is_object()) throw Error(ErrorKind::Io, std::format("{} gave a reply with no {}", place_, key));
  return std::move((*reply)[key]);
}

std::optional<std::vector<GlueClient::Json>> GlueClient::get_all(std::string_view action, Json request,
                                                                 const char* key) {
  std::vector<Json> items;
  std::set<Json> tokens;
  do {
    std::optional<Json> page = get_page(action, request);
    if (!page) return std::nullopt;
    for (Json& item : (*page)[key]) items.push_back(std::move(item));
    request["NextToken"] = (*page)["NextToken"];
    if (!request["NextToken"].is_string() || request["NextToken"].get_ref<const std::string&>().empty()) return items;
  } while (tokens.insert(request["NextToken"]).second);
  throw Error(ErrorKind::Io, place_ + " gave the same page of a list twice");
}

void GlueClient::change(std::string_view action, Json request) { send(action, std::move(request)); }

std::optional<GlueClient::Json> GlueClient::get_page(std::string_view action, const Json& request) {
  for (CallRetries retries(clock_);;) {
    try {
      Json reply = Json::parse(send(action, request), nullptr, false);
      if (!reply.is_object()) throw Error(ErrorKind::Io, place_ + " gave a reply that is no JSON object");
      return reply;
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::UndefinedTable) return std::nullopt;
      if (error.kind() != ErrorKind::CommitUnknown) throw;
      if (!retries.wait()) throw Error(ErrorKind::Io, error.message());
    }
  }
}

std::string GlueClient::send(std::string_view action, Json request) {
  if (!catalog_id_.empty()) request["CatalogId"] = catalog_id_;
  const std::string body = request.dump(-1, ' ', false, Json::error_handler_t::replace);
  for (CallRetries retries(clock_);;) {
    std::expected<std::string, storage::AwsFault> reply;
    try {
      reply = aws_.call(action, body);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::Io) throw error.in(place_);
      throw Error(ErrorKind::CommitUnknown, std::format("{} did not answer: {}", place_, error.message()));
    }
    if (reply) return *std::move(reply);
    if (reply.error().is_throttling() && retries.wait()) continue;
    throw Error(kind_of_fault(reply.error()),
                std::format("{} refused {}: {}", place_, action, reply.error().error().message()));
  }
}

}  // namespace frazil::catalog
