#include "storage/http_client.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace frazil::storage {
namespace {

constexpr long kConnectSeconds = 5;
constexpr std::int64_t kLongestRetryAfterSeconds = 10;

using HeaderList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

HeaderList header_list(const HttpRequest& request) {
  // An empty Expect keeps libcurl from waiting for leave to send the body.
  HeaderList list(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  if (!list) throw std::bad_alloc();
  const auto add = [&](const std::string& header) {
    if (header.find_first_of("\r\n") != std::string::npos) {
      throw Error(ErrorKind::InvalidArgument,
                  "the header " + header.substr(0, header.find(':')) + " holds a line break");
    }
    if (curl_slist_append(list.get(), header.c_str()) == nullptr) throw std::bad_alloc();
  };
  for (const std::string& header : request.headers) add(header);
  if (request.signature && !request.signature->credentials.session_token.empty()) {
    add("x-amz-security-token: " + request.signature->credentials.session_token);
  }
  return list;
}

struct BodySink {
  std::string& body;
  std::size_t limit;
};

std::size_t collect_body(const char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
  const auto& [body, limit] = *static_cast<BodySink*>(target);
  if (body.size() + size > limit) return CURL_WRITEFUNC_ERROR;
  body.append(bytes, size);
  return size;
}

void collect_headers(CURL* curl, HttpReply& reply) {
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
    reply.headers.emplace(to_lower(header->name), header->value);
  }
}

std::int64_t retry_after_ms(CURL* curl, long status) {
  curl_off_t seconds = 0;
  if (status == 429 || status == 503) curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
  return std::clamp<std::int64_t>(seconds, 0, kLongestRetryAfterSeconds) * 1000;
}

struct TransferWatch {
  CURL* curl;
  const std::stop_token& stop;
  std::optional<std::chrono::steady_clock::time_point> reply_due;

  bool is_overdue() const {
    if (!reply_due || std::chrono::steady_clock::now() < *reply_due) return false;
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status == 0;
  }
};

int watch_transfer(void* target, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
                   curl_off_t /*sent*/) {
  const auto& watch = *static_cast<const TransferWatch*>(target);
  return watch.stop.stop_requested() || watch.is_overdue() ? 1 : 0;
}

int count_sending(void* count, char* /*remote*/, char* /*local*/, int /*remote_port*/, int /*local_port*/) {
  ++*static_cast<int*>(count);
  return CURL_PREREQFUNC_OK;
}

void set_limits(CURL* curl, const HttpRequest& request) {
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, request.reply_trickles ? 0L : 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, request.silence_seconds);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, request.timeout_seconds);
  if (const char* authorities = std::getenv("SSL_CERT_FILE")) curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
  if (const char* authorities = std::getenv("AWS_CA_BUNDLE"); authorities != nullptr && request.signature) {
    curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
  }
}

void set_request(CURL* curl, const HttpRequest& request) {
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  if (request.body) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body->data());
  }
  if (request.method == "HEAD") curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  if (!request.method.empty()) curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (const auto& signature = request.signature) {
    curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, ("aws:amz:" + signature->region + ":" + signature->service).c_str());
    curl_easy_setopt(curl, CURLOPT_USERNAME, signature->credentials.access_key_id.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, signature->credentials.secret_access_key.c_str());
  }
  if (!request.user.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, request.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, request.password.c_str());
  }
}

}  // namespace

std::string HttpReply::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

HttpReply HttpClient::send(const HttpRequest& request) {
  Handle handle = take_handle();
  CURL* curl = handle.get();
  const HeaderList headers = header_list(request);
  HttpReply reply;
  BodySink sink{reply.body, request.max_reply_bytes};
  std::array<char, CURL_ERROR_SIZE> reason{};
  set_limits(curl, request);
  set_request(curl, request);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &sink);
  TransferWatch watch{curl, stop_};
  if (request.reply_trickles)
    watch.reply_due = std::chrono::steady_clock::now() + std::chrono::seconds(request.silence_seconds);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, watch_transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &watch);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reason.data());
  int sendings = 0;
  curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, count_sending);
  curl_easy_setopt(curl, CURLOPT_PREREQDATA, &sendings);

  const CURLcode outcome = curl_easy_perform(curl);
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  collect_headers(curl, reply);
  reply.retry_after_ms = retry_after_ms(curl, reply.status);
  curl_easy_reset(curl);
  if (outcome == CURLE_ABORTED_BY_CALLBACK) {
    throw stop_.stop_requested() ? Error(ErrorKind::Cancelled, "the call was cancelled")
                                 : Error(ErrorKind::Io, "no reply came in time");
  }
  if (outcome == CURLE_WRITE_ERROR) throw Error(ErrorKind::Io, "the reply is too large");
  if (outcome != CURLE_OK) throw Error(ErrorKind::Io, reason[0] != '\0' ? reason.data() : curl_easy_strerror(outcome));
  // libcurl sends again by itself if a kept connection breaks. A refusal of the copy says nothing of the first.
  if (sendings > 1 && reply.status >= 400 && request.body && (request.method.empty() || request.method == "POST")) {
    throw Error(ErrorKind::Io, "the connection broke before the reply came");
  }

  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(handle));
  return reply;
}

HttpClient::Handle HttpClient::take_handle() {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) idle_.emplace_back(curl_easy_init(), curl_easy_cleanup);
  Handle handle = std::move(idle_.back());
  idle_.pop_back();
  if (!handle) throw std::bad_alloc();
  return handle;
}

std::string percent_encoded(std::string_view text) {
  if (text.empty()) return "";
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!encoded) throw std::bad_alloc();
  return encoded.get();
}

std::string percent_decoded(const std::string& text) {
  int size = 0;
  const std::unique_ptr<char, decltype(&curl_free)> plain(
      curl_easy_unescape(nullptr, text.c_str(), static_cast<int>(text.size()), &size), curl_free);
  if (!plain) throw std::bad_alloc();
  return {plain.get(), static_cast<std::size_t>(size)};
}

}  // namespace frazil::storage
