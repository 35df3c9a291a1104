#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "storage/aws/aws_credentials.h"

namespace frazil::storage {

// Asks for a request to be signed with AWS's Signature Version 4.
struct AwsSignature {
  std::string service;
  std::string region;
  AwsCredentials credentials;
};

struct HttpRequest {
  std::string url;                   // percent-encoded
  std::vector<std::string> headers;  // "Name: value"
  std::optional<std::string> body;
  std::string user;  // for basic authentication
  std::string password;
  std::string method;  // if empty, POST with a body and GET without
  std::optional<AwsSignature> signature;
  long timeout_seconds = 60;
  long silence_seconds = 8;     // with no byte sent or received
  bool reply_trickles = false;  // then silence counts only until the reply begins
  std::size_t max_reply_bytes = std::size_t{64} << 20U;
};

struct HttpReply {
  long status = 0;
  std::string body;
  std::map<std::string, std::string, std::less<>> headers;  // by their names in lower case
  // The pause that a 429 or a 503 asks for, up to ten seconds.
  std::int64_t retry_after_ms = 0;

  // Empty if there is none.
  std::string header(std::string_view name) const;
};

// Calls to a service, over connections that are kept. It follows no redirect, so credentials go to one host only.
// Safe on any thread.
class HttpClient {
 public:
  explicit HttpClient(std::stop_token stop) : stop_(std::move(stop)) {}

  // Any status is a reply. Throws Io if none comes in time or it is too large, and Cancelled within a
  // second of the stop token being set.
  HttpReply send(const HttpRequest& request);

 private:
  using Handle = std::unique_ptr<void, void (*)(void*)>;

  Handle take_handle();

  std::stop_token stop_;
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

// Encodes all but letters, digits and `-._~`.
std::string percent_encoded(std::string_view text);
// Undoes a URL's percent-encoding.
std::string percent_decoded(const std::string& text);

}  // namespace frazil::storage
