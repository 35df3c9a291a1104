#include "storage/aws/json_client.h"

#include <aws/core/utils/json/JsonSerializer.h>

#include "storage/aws/aws_environment.h"

namespace frazil::storage {
namespace {

constexpr std::size_t kMaxFaultText = 400;

// A namespace may come before the name, and a URL after it.
std::string fault_name(const std::string& type) {
  const std::string name = type.substr(0, type.find(':'));
  return name.substr(name.find('#') + 1, kMaxFaultText);
}

// The protocol lets a service put the type in any of three places.
AwsFault fault_of(const HttpReply& reply) {
  AwsFault fault{.status = reply.status, .type = fault_name(reply.header("x-amzn-errortype"))};
  const Aws::Utils::Json::JsonValue json(reply.body);
  if (!json.WasParseSuccessful()) return fault;
  const auto view = json.View();
  for (const char* key : {"__type", "code"}) {
    if (fault.type.empty()) fault.type = fault_name(view.GetString(key));
  }
  // The lines after the first can repeat the signed request, with its session token.
  const std::string message = view.GetString("message") + view.GetString("Message");
  fault.message = message.substr(0, std::min(message.find('\n'), kMaxFaultText));
  return fault;
}

}  // namespace

bool AwsFault::is_throttling() const {
  return status == 429 || type.contains("Throttl") || type == "ProvisionedThroughputExceededException" ||
         type == "LimitExceededException" || type == "RequestLimitExceeded" || type == "TooManyRequestsException";
}

Error AwsFault::error() const {
  const bool denied = status == 401 || status == 403 || type.contains("AccessDenied") ||
                      type == "UnrecognizedClientException" || type == "InvalidSignatureException" ||
                      type == "ExpiredTokenException";
  return {denied ? ErrorKind::PermissionDenied : ErrorKind::Io,
          type.empty() ? "AWS answered with status " + std::to_string(status) : type + ": " + message};
}

AwsJsonClient::AwsJsonClient(AwsService service, AwsSettings settings, const std::string& region, std::stop_token stop)
    : service_(service), settings_(std::move(settings)), http_(std::move(stop)) {
  if (!region.empty()) settings_.region = region;
}

std::expected<std::string, AwsFault> AwsJsonClient::call(std::string_view action, std::string body) {
  const std::string service(service_.name);
  std::call_once(endpoint_found_, [&] {
    settings_.region = aws_region(settings_);
    endpoint_ = configured_aws_endpoint(service, settings_);
    if (endpoint_.empty()) endpoint_ = "https://" + aws_host(service, settings_.region);
  });
  const std::string target = std::string(service_.target_prefix).append(".").append(action);
  HttpReply reply = http_.send({.url = endpoint_,
                                .headers = {"Content-Type: application/x-amz-json-1.1", "X-Amz-Target: " + target},
                                .body = std::move(body),
                                .signature = AwsSignature{service, settings_.region, required_aws_credentials()}});
  if (reply.status != 200) return std::unexpected(fault_of(reply));
  return std::move(reply.body);
}

}  // namespace frazil::storage
