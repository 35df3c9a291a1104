#include "catalog/rest/rest_login.h"

#include <algorithm>
#include <format>

#include "base/error.h"
#include "catalog/call_retries.h"
#include "iceberg/json_reader.h"
#include "storage/aws/aws_environment.h"

namespace frazil::catalog {
namespace {

using storage::percent_encoded;

constexpr std::int64_t kUsualTokenSeconds = 3600;
constexpr std::int64_t kLongestTokenSeconds = 86'400;
// A token is renewed after four fifths of its life.
constexpr std::int64_t kUsedMsPerSecond = 800;
constexpr std::size_t kMaxQuoteSize = 400;

struct TokenReply {
  std::string token;
  std::int64_t seconds = kUsualTokenSeconds;
  std::string error;
};

TokenReply parse_token_reply(const std::string& body) {
  TokenReply reply;
  try {
    iceberg::read_json(body, [&](const iceberg::Json& json) {
      iceberg::JsonObject object(json);
      reply.token = object.or_empty("access_token", iceberg::as_string);
      reply.error = object.or_empty("error", iceberg::as_string);
      reply.seconds = object.optional("expires_in", iceberg::as_long).value_or(reply.seconds);
    });
  } catch (const Error&) {
    return reply;  // the parser's words would quote the body, which may hold a token
  }
  return reply;
}

}  // namespace

void RestLogin::authorize(storage::HttpRequest& request) {
  for (const auto& [name, value] : settings_.headers) request.headers.push_back(std::format("{}: {}", name, value));
  if (!settings_.signing_name.empty()) {
    const std::scoped_lock lock(mutex_);
    if (aws_.region.empty()) aws_.region = storage::aws_region(aws_);
    request.signature = {settings_.signing_name, aws_.region, storage::required_aws_credentials()};
    return;
  }
  const std::string token = settings_.client_secret.empty() ? settings_.token : bought_token();
  if (!token.empty()) request.headers.push_back("Authorization: Bearer " + token);
}

bool RestLogin::forget_token() {
  const std::scoped_lock lock(mutex_);
  renew_at_ms_ = 0;
  return !settings_.client_secret.empty();
}

std::string RestLogin::quotable(std::string text) {
  const std::scoped_lock lock(mutex_);
  return without_secrets(std::move(text));
}

std::string RestLogin::bought_token() {
  const std::scoped_lock lock(mutex_);
  if (clock_.now_ms() < renew_at_ms_) return token_;
  const storage::HttpReply answer = ask_for_token();
  TokenReply reply = parse_token_reply(answer.body);
  const bool is_usable = !reply.token.empty() && reply.token.find_first_of("\r\n") == std::string::npos;
  if (answer.status != 200 || !is_usable) {
    throw Error(answer.status >= 500 ? ErrorKind::Io : ErrorKind::PermissionDenied,
                std::format("the token service gave no token (status {}{}{})", answer.status,
                            reply.error.empty() ? "" : ", ", without_secrets(reply.error)),
                "Check the catalog's client-id, client-secret, scope and token-uri.");
  }
  renew_at_ms_ = clock_.now_ms() + std::clamp<std::int64_t>(reply.seconds, 0, kLongestTokenSeconds) * kUsedMsPerSecond;
  return token_ = std::move(reply.token);
}

storage::HttpReply RestLogin::ask_for_token() {
  std::string form = std::format("grant_type=client_credentials&scope={}&client_secret={}",
                                 percent_encoded(settings_.scope.empty() ? "catalog" : settings_.scope),
                                 percent_encoded(settings_.client_secret));
  if (!settings_.client_id.empty()) form += "&client_id=" + percent_encoded(settings_.client_id);
  storage::HttpRequest request{.url = settings_.token_uri, .body = std::move(form)};
  if (request.url.empty()) {
    request.url = settings_.uri + "/v1/oauth/tokens";
    for (const auto& [name, value] : settings_.headers) request.headers.push_back(std::format("{}: {}", name, value));
  }
  for (CallRetries retries(clock_);;) {
    try {
      storage::HttpReply reply = http_.send(request);
      if ((reply.status != 429 && reply.status < 500) || !retries.wait()) return reply;
      clock_.sleep_ms(reply.retry_after_ms);
    } catch (const Error& error) {
      if (!retries.wait()) throw error.in("the token service cannot be reached");
    }
  }
}

std::string RestLogin::without_secrets(std::string text) const {
  std::vector secrets{settings_.token, settings_.client_secret, percent_encoded(settings_.client_secret), token_};
  for (const auto& [name, value] : settings_.headers) secrets.push_back(value);
  for (const std::string& secret : secrets) {
    for (std::size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != std::string::npos; at += 3) {
      text.replace(at, secret.size(), "***");
    }
  }
  // The lines after the first can repeat a signed request, with its session token.
  return text.substr(0, std::min(text.find('\n'), kMaxQuoteSize));
}

}  // namespace frazil::catalog
