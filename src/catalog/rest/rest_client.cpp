#include "catalog/rest/rest_client.h"

#include <format>
#include <set>

#include "catalog/call_retries.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

using iceberg::as_string;
using iceberg::JsonObject;
using storage::HttpReply;
using storage::percent_encoded;

// A call that meets silence is not tried for ever.
constexpr std::int64_t kLongestReadMs = 60'000;
constexpr std::size_t kMaxReplyBytes = std::size_t{512} << 20U;

struct RestFault {
  std::string type;
  std::string message;
};

// AWS's gateways put the message at the top, and a proxy answers in no JSON at all.
RestFault parse_fault(const std::string& body) {
  RestFault fault;
  try {
    iceberg::read_json(body, [&](const iceberg::Json& json) {
      const iceberg::Json* inner = JsonObject(json).find("error");
      JsonObject error(inner != nullptr ? *inner : json);
      fault = {error.or_empty("type", as_string), error.or_empty("message", as_string)};
    });
  } catch (const Error&) {
    return fault;
  }
  return fault;
}

ErrorKind kind_of_refusal(long status, std::string_view type, ErrorKind on_conflict) {
  using enum ErrorKind;
  if (status == 401 || status == 403 || status == 419) return PermissionDenied;
  if (type.starts_with("NamespaceNotEmpty")) return SchemaNotEmpty;
  if (status == 404 && type.starts_with("NoSuchNamespace")) return UndefinedSchema;
  if (status == 404 && (type.starts_with("NoSuchTable") || type.starts_with("NoSuchIcebergTable")))
    return UndefinedTable;
  if (status == 404 || status == 405 || status == 406 || status == 501) return Unsupported;
  if (status == 409) return on_conflict;
  if (status == 400 || status == 422) return InvalidArgument;
  return status >= 500 || status == 408 ? CommitUnknown : Io;
}

bool is_success(const HttpReply& reply) { return reply.status >= 200 && reply.status < 300; }

CatalogSettings without_last_slash(CatalogSettings settings) {
  settings.uri = std::string(storage::without_slash(settings.uri));
  return settings;
}

}  // namespace

RestClient::RestClient(std::string database, CatalogSettings settings, storage::AwsSettings aws, Clock& clock)
    : settings_(without_last_slash(std::move(settings))),
      place_(std::format("the catalog \"{}\" at {}", std::move(database), settings_.uri)),
      clock_(clock),
      login_(settings_, std::move(aws), http_, clock) {}

const RestClient::Config& RestClient::config() {
  const std::scoped_lock lock(config_mutex_);
  if (config_) return *config_;
  Config config{.base_url = settings_.uri + "/v1"};
  const std::string query = settings_.warehouse.empty() ? "" : "?warehouse=" + percent_encoded(settings_.warehouse);
  const bool found = get_url(config.base_url + "/config" + query, [&](JsonObject& reply) {
    config.properties = reply.or_empty("overrides", iceberg::as_properties);
    if (!settings_.prefix.empty()) config.properties.emplace("prefix", settings_.prefix);
    config.properties.merge(reply.or_empty("defaults", iceberg::as_properties));
    config.endpoints = reply.or_empty("endpoints", iceberg::list_of(as_string));
  });
  if (!found) {
    throw Error(ErrorKind::Io, place_ + " has no /v1/config" + (query.empty() ? "" : " for this warehouse"),
                "The URL is that of a REST catalog, without /v1 at its end.");
  }
  // It comes encoded, and may have several segments.
  if (const std::string& prefix = config.properties["prefix"]; !prefix.empty()) config.base_url += "/" + prefix;
  return config_.emplace(std::move(config));
}

bool RestClient::get(const std::string& path, const Reader& read) { return get_url(config().base_url + path, read); }

bool RestClient::get_pages(const std::string& path, const Reader& read) {
  std::set<std::string> tokens;
  for (std::string token; tokens.insert(token).second;) {
    const std::string from = (path.contains('?') ? "&pageToken=" : "?pageToken=") + percent_encoded(token);
    const bool found = get(token.empty() ? path : path + from, [&](JsonObject& page) {
      read(page);
      token = page.or_empty("next-page-token", as_string);
    });
    if (!found || token.empty()) return found;
  }
  throw Error(ErrorKind::Io, place_ + " gave the same page of a list twice");
}

void RestClient::change(const std::string& method, const std::string& path, std::optional<std::string> body,
                        ErrorKind on_conflict, const Reader& read) {
  const HttpReply reply = send({.url = config().base_url + path, .body = std::move(body), .method = method});
  if (!is_success(reply)) throw refusal(reply, on_conflict);
  // A gateway's page of its own, such as for logging in, has status 200 too.
  if (read || !reply.body.empty()) read_reply(reply, read, ErrorKind::CommitUnknown);
}

bool RestClient::get_url(const std::string& url, const Reader& read) {
  const std::int64_t deadline_ms = clock_.now_ms() + kLongestReadMs;
  for (CallRetries retries(clock_);;) {
    try {
      const HttpReply reply = send({.url = url});
      if (reply.status == 404) return false;
      if (!is_success(reply)) throw refusal(reply, ErrorKind::Io);
      read_reply(reply, read, ErrorKind::Corrupt);
      return true;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::CommitUnknown) throw;
      if (clock_.now_ms() > deadline_ms || !retries.wait()) throw Error(ErrorKind::Io, error.message());
    }
  }
}

HttpReply RestClient::send(const storage::HttpRequest& request) {
  bool has_renewed = false;
  for (CallRetries retries(clock_);;) {
    storage::HttpRequest sent = request;
    // A catalog is silent while it writes a commit's metadata.
    sent.timeout_seconds = sent.silence_seconds = settings_.timeout_seconds;
    sent.max_reply_bytes = kMaxReplyBytes;
    if (sent.body) sent.headers.emplace_back("Content-Type: application/json");
    if (settings_.vended_credentials) sent.headers.emplace_back("X-Iceberg-Access-Delegation: vended-credentials");
    try {
      login_.authorize(sent);
    } catch (const Error& error) {
      throw error.in(place_);
    }
    HttpReply reply;
    try {
      reply = http_.send(sent);
    } catch (const Error& error) {
      throw Error(ErrorKind::CommitUnknown, std::format("{} did not answer: {}", place_, error.message()));
    }
    const bool has_expired = reply.status == 401 || reply.status == 419;
    if (has_expired && !std::exchange(has_renewed, true) && login_.forget_token()) continue;
    // Whoever tries again after a 503 has first to see what became of the request, and that is a request too.
    if (reply.retry_after_ms > 0) clock_.sleep_ms(reply.retry_after_ms);
    if (reply.status != 429 || !retries.wait()) return reply;
  }
}

void RestClient::read_reply(const HttpReply& reply, const Reader& read, ErrorKind on_fault) const {
  bool is_json = false;
  try {
    iceberg::read_json(reply.body, [&](const iceberg::Json& json) {
      is_json = true;
      JsonObject object(json);
      if (object.find("error") != nullptr) throw Error(on_fault, "it holds an error, under a status of success");
      if (read) read(object);
    });
  } catch (const Error& error) {
    // The parser's words would quote the body, which may hold credentials.
    throw Error(on_fault, std::format("{} gave a reply that cannot be read: {}", place_,
                                      is_json ? error.message() : "it is not JSON"));
  }
}

Error RestClient::refusal(const HttpReply& reply, ErrorKind on_conflict) {
  const RestFault fault = parse_fault(reply.body);
  const ErrorKind kind = kind_of_refusal(reply.status, fault.type, on_conflict);
  return {kind,
          std::format("{} {} (status {}{}{})", place_,
                      kind == ErrorKind::Unsupported ? "does not support this" : "refused the request", reply.status,
                      fault.message.empty() ? "" : ": ", login_.quotable(fault.message)),
          kind == ErrorKind::PermissionDenied ? "Check its credentials in the config file's [catalogs] section." : ""};
}

}  // namespace frazil::catalog
