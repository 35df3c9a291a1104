#include "storage/s3/s3_client.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <ranges>
#include <utility>

#include "base/number_text.h"
#include "base/random.h"
#include "storage/aws/aws_environment.h"
#include "storage/location.h"

namespace frazil::storage {
namespace {

constexpr int kDefaultTries = 10;
constexpr std::int64_t kFirstPauseMs = 25;
constexpr std::int64_t kLongestPauseMs = 4000;
constexpr std::int64_t kGiveUpMs = 60'000;
constexpr long kTransferSeconds = 900;

int configured_tries() {
  const char* text = std::getenv("AWS_MAX_ATTEMPTS");
  return std::max(1, parse_number<int>(text != nullptr ? text : "").value_or(kDefaultTries));
}

// S3 begins its reply to a long POST early, so that one can fail under status 200.
std::optional<S3Fault> fault_in(const HttpRequest& request, const HttpReply& reply) {
  if (reply.status / 100 != 2) return parse_s3_fault(reply.body).value_or(S3Fault{});
  return request.method == "POST" ? parse_s3_fault(reply.body) : std::nullopt;
}

bool is_transient_status(long status) {
  return std::ranges::contains(std::array<long, 6>{408, 429, 500, 502, 503, 504}, status);
}

bool refuses_credentials(long status, const S3Fault& fault) {
  return status == 401 || status == 403 || fault.code == "ExpiredToken" || fault.code == "InvalidToken" ||
         fault.code == "TokenRefreshRequired";
}

// A name with a dot does not match AWS's certificate, and one with capitals or underscores is no host's.
std::string bucket_url(const std::string& bucket, const std::string& endpoint, const std::string& region,
                       std::optional<bool> path_style) {
  std::string url = endpoint.empty() ? aws_host("s3", region) : std::string(without_slash(endpoint));
  if (!url.contains("://")) url.insert(0, "https://");
  const bool fits_host = bucket.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  if (!fits_host || path_style.value_or(!endpoint.empty())) return url + "/" + bucket;
  return url.insert(url.find("://") + 3, bucket + ".");
}

std::string encoded_key(std::string_view key) {
  std::string path;
  for (const auto name : std::views::split(key, '/')) path += "/" + percent_encoded(std::string_view(name));
  return path;
}

}  // namespace

bool is_transient(const S3Fault& fault) {
  constexpr auto kCodes = std::to_array<std::string_view>(
      {"InternalError", "SlowDown", "ServiceUnavailable", "RequestTimeout", "OperationAborted",
       "ConditionalRequestConflict", "IncompleteBody", "RequestLimitExceeded"});
  // With its own keys for encryption, a bucket passes on the throttling of KMS under status 400.
  return std::ranges::contains(kCodes, fault.code) || fault.code.contains("Throttl");
}

Error s3_error(std::string_view action, const std::string& location, long status, const S3Fault& fault) {
  const bool denied = refuses_credentials(status, fault) || fault.code == "AccessDenied";
  const ErrorKind kind = denied ? ErrorKind::PermissionDenied : status == 404 ? ErrorKind::FileNotFound : ErrorKind::Io;
  const std::string reason = fault.code.empty() ? std::format("the store answered with status {}", status)
                                                : std::format("{} ({})", fault.message, fault.code);
  return {kind, std::format("could not {} \"{}\": {}", action, location, reason),
          fault.code == "NoSuchBucket" ? "Create the bucket, or check AWS_ENDPOINT_URL." : ""};
}

S3Client::S3Client(AwsSettings settings, Clock& clock, std::stop_token stop)
    : settings_(std::move(settings)),
      clock_(clock),
      stop_(stop),
      max_tries_(configured_tries()),
      http_(std::move(stop)) {}

HttpReply S3Client::send(S3Request& request) {
  const std::shared_ptr<S3Grant> grant = grants_.find(request.location);
  const std::int64_t deadline = clock_.now_ms() + kGiveUpMs;
  bool was_refused = false;
  bool was_redirected = false;
  for (int tries = 1;; ++tries) {
    const auto may_retry = [&] { return clock_.now_ms() < deadline && pause(tries); };
    address(request, *grant, was_refused);
    HttpReply reply;
    try {
      reply = http_.send(request.http);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::Io && may_retry()) continue;
      throw error.in(std::format("could not {} \"{}\"", request.action, request.location));
    }
    const std::optional<S3Fault> fault = fault_in(request.http, reply);
    if (!fault || std::ranges::contains(request.expected_refusals, reply.status)) return reply;
    if ((is_transient_status(reply.status) || is_transient(*fault)) && may_retry()) {
      clock_.sleep_ms(reply.retry_after_ms);
      continue;
    }
    if (learn_region(request, reply, *fault) && !std::exchange(was_redirected, true)) continue;
    const bool is_refused = refuses_credentials(reply.status, *fault);
    if (is_refused && grant->access().refresh && !std::exchange(was_refused, true)) continue;

    const Error error = s3_error(request.action, request.location, reply.status, *fault);
    if (!is_refused || request.http.signature) throw Error(error);
    throw Error(error.kind(), error.message() + ", and no AWS credentials were found", kAwsCredentialsHint);
  }
}

// Half of each pause is random, so that those who were refused together do not come back together.
bool S3Client::pause(int tries) {
  if (tries >= max_tries_ || stop_.stop_requested()) return false;
  const std::int64_t half = std::min(kFirstPauseMs << std::min(tries - 1, 16), kLongestPauseMs) / 2;
  clock_.sleep_ms(half + static_cast<std::int64_t>(random_bits() % static_cast<std::uint64_t>(half)));
  return true;
}

// With no credentials a request goes unsigned, which a public bucket accepts.
void S3Client::address(S3Request& request, S3Grant& grant, bool was_refused) {
  const auto [bucket, key] = parse_s3_location(request.location);
  const S3Access& access = grant.access();
  std::string region = access.region.empty() ? defaults().region : access.region;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = bucket_regions_.find(bucket); found != bucket_regions_.end()) region = found->second;
  }
  if (!request.to_bucket && (key.empty() || key.ends_with('/'))) {
    throw Error(ErrorKind::InvalidArgument, std::format("\"{}\" names a folder, not a file", request.location));
  }
  HttpRequest& http = request.http;
  http.url =
      bucket_url(bucket, access.endpoint.empty() ? defaults().endpoint : access.endpoint, region, access.path_style);
  if (!request.to_bucket) http.url += encoded_key(key);
  if (!request.query.empty()) http.url += "?" + request.query;
  http.timeout_seconds = kTransferSeconds;
  http.signature = AwsSignature{"s3", std::move(region), grant.credentials(clock_.now_ms(), was_refused)};
  if (http.signature->credentials.access_key_id.empty()) http.signature.reset();
}

bool S3Client::learn_region(const S3Request& request, const HttpReply& reply, const S3Fault& fault) {
  const std::string region = fault.region.empty() ? reply.header("x-amz-bucket-region") : fault.region;
  if (region.empty() || (reply.status / 100 != 3 && reply.status != 400)) return false;
  const std::scoped_lock lock(mutex_);
  bucket_regions_.insert_or_assign(parse_s3_location(request.location).bucket, region);
  return true;
}

const S3Client::Defaults& S3Client::defaults() {
  std::call_once(defaults_found_,
                 [this] { defaults_ = {configured_aws_endpoint("s3", settings_), aws_region(settings_)}; });
  return defaults_;
}

}  // namespace frazil::storage
