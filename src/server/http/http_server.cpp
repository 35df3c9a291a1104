#include "server/http/http_server.h"

#include <algorithm>
#include <format>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "server/http/paced_server.h"
#include "server/http/screening.h"

namespace frazil::server {
namespace {

using Handling = httplib::Server::HandlerResponse;

// A connection holds a thread while it is open, and a push waits there for a commit that it shares with the others.
constexpr std::size_t kReadyThreads = 128;
constexpr std::size_t kMaxThreads = 1024;
constexpr std::size_t kMaxRequestsPerConnection = 10'000;
constexpr std::size_t kMaxOpenBodyBytes = 16 << 10;
// The library matches routes against the decoded path, so it is shown this one for all, and find_route() chooses.
constexpr const char* kOnlyPath = "/";

// The library's default, SO_REUSEPORT, would let a second server share the port unnoticed.
void reuse_address(socket_t socket) {
  const int on = 1;
  ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

// As it was sent: once decoded, a slash within a name would pass for the end of its segment.
std::string_view path_of(const httplib::Request& request) {
  return std::string_view(request.target).substr(0, request.target.find('?'));
}

// Null if there is none.
const Route* find_route(const httplib::Request& request, std::string_view method, const std::vector<Route>& routes) {
  for (const Route& route : routes) {
    if (route.method == method && match_path(route, path_of(request))) return &route;
  }
  return method == "HEAD" ? find_route(request, "GET", routes) : nullptr;
}

Reply no_route(const httplib::Request& request, const std::vector<Route>& routes) {
  const std::string path(path_of(request));
  std::string allowed;
  for (const Route& route : routes) {
    if (match_path(route, path)) allowed += (allowed.empty() ? "" : ", ") + route.method;
  }
  if (allowed.empty()) return error_reply(HttpStatus::NotFound, "there is nothing at " + path);
  Reply reply = error_reply(HttpStatus::MethodNotAllowed, path + " takes only " + allowed);
  reply.headers["Allow"] = allowed;
  return reply;
}

Request::Fields headers_of(const httplib::Request& request) {
  Request::Fields headers;
  for (const auto& [name, value] : request.headers) {
    const auto [header, is_first] = headers.try_emplace(to_lower(name), value);
    if (!is_first) header->second += ", " + value;
  }
  return headers;
}

// Those who have not logged in get no share of the memory for bodies.
bool is_small(const httplib::Request& request) {
  return request.get_header_value_u64("Content-Length") <= kMaxOpenBodyBytes &&
         !request.has_header("Transfer-Encoding");
}

// What the request's head is enough to refuse it for.
std::optional<Reply> refusal(const httplib::Request& request, const Gate& gate, const std::vector<Route>& routes) {
  const Request::Fields headers = headers_of(request);
  if (is_foreign(headers, gate)) {
    return error_reply(HttpStatus::Forbidden, "the request's Host or Origin is not this server",
                       "List further names of the server under access.hosts in its config file.");
  }
  const Route* route = find_route(request, request.method, routes);
  if (route == nullptr) return no_route(request, routes);
  if (auto reply = refuse_caller(headers, *route, gate)) return reply;
  if (!route->role && !is_small(request)) {
    return error_reply(HttpStatus::ContentTooLarge,
                       std::format("{} takes a Content-Length of at most {} bytes", route->path, kMaxOpenBodyBytes));
  }
  if (request.get_header_value_u64("Content-Length") > kMaxBodyBytes) return error_reply(body_too_large());
  if (request.is_multipart_form_data()) {
    return error_reply(HttpStatus::UnsupportedMediaType, "a multipart form is not supported",
                       "Send the content itself as the body, as curl's --data-binary does.");
  }
  return std::nullopt;
}

void send_reply(Reply reply, httplib::Response& response) {
  response.status = std::to_underlying(reply.status);
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (reply.status != HttpStatus::NoContent) response.set_content(std::move(reply.body), reply.content_type);
}

void send_result(const std::function<Reply()>& work, httplib::Response& response) {
  try {
    send_reply(work(), response);
  } catch (const Error& error) {
    send_reply(error_reply(error), response);
  } catch (const std::exception& exception) {
    send_reply(error_reply(HttpStatus::InternalError, exception.what()), response);
  }
}

Request head_of(const httplib::Request& request, const Route& route) {
  return {.segments = match_path(route, path_of(request)).value_or(Request::Fields{}),
          .query = {request.params.begin(), request.params.end()},
          .headers = headers_of(request),
          .peer = request.remote_addr,
          .peer_has_left = request.is_connection_closed};
}

Reply answer_with_body(const Route& route, const httplib::Request& request, const httplib::ContentReader& read,
                       BodyBudget& budget) {
  Request whole = head_of(request, route);
  // The library would inflate the body itself, and take gzip that is cut short for whole. The request is its variable.
  const_cast<httplib::Request&>(request).headers.erase("Content-Encoding");
  RequestBody body(budget);
  const bool complete = read([&body](const char* piece, std::size_t size) {
    body.append({piece, size});
    return true;
  });
  if (!complete) throw Error(ErrorKind::Protocol, "the body was cut short");
  whole.body = route.role ? body.take(to_lower(whole.headers["content-encoding"])) : body.take_as_sent();
  return route.handle(std::move(whole));
}

// Gives a body to the errors that the library finds by itself.
Handling explain(const httplib::Request& /*request*/, httplib::Response& response) {
  if (!response.body.empty()) return Handling::Unhandled;
  const auto status = static_cast<HttpStatus>(response.status);
  response.headers.clear();
  send_reply(status == HttpStatus::ContentTooLarge ? error_reply(body_too_large())
                                                   : error_reply(status, httplib::status_message(response.status)),
             response);
  return Handling::Handled;
}

}  // namespace

HttpServer::HttpServer(const Gate& gate, std::uint16_t port, std::vector<Route> routes)
    : gate_(gate), routes_(std::move(routes)), server_(std::make_unique<PacedServer>(gate.tls)) {
  const std::string& address = gate.address;
  server_->set_socket_options(reuse_address).set_tcp_nodelay(true);
  server_->set_payload_max_length(kMaxBodyBytes).set_keep_alive_max_count(kMaxRequestsPerConnection);
  server_->new_task_queue = [] { return std::make_unique<httplib::ThreadPool>(kReadyThreads, kMaxThreads).release(); };
  add_handlers();

  if (port == 0) {
    port_ = server_->bind_to_any_port(address);
  } else if (server_->bind_to_port(address, port)) {
    port_ = port;
  }
  if (port_ <= 0) {
    const std::string cause = std::generic_category().message(errno);
    throw Error(ErrorKind::Io, std::format("could not listen on {} port {}: {}", address, port, cause),
                "Choose another with --http-port; 0 picks a free one.");
  }
  thread_ = std::jthread([this] { server_->listen_after_bind(); });
  server_->wait_until_ready();
}

HttpServer::~HttpServer() { server_->stop(); }

void HttpServer::add_handlers() {
  const auto screen = [this](const httplib::Request& request, httplib::Response& response) {
    std::optional<Reply> reply = refusal(request, gate_, routes_);
    auto& shown = const_cast<httplib::Request&>(request);
    shown.path = kOnlyPath;
    // After a DELETE that states no length, the library would discard the connection's next request as its body.
    if (!shown.has_header("Content-Length") && !shown.has_header("Transfer-Encoding"))
      shown.set_header("Content-Length", "0");
    if (!reply) return Handling::Unhandled;
    send_reply(std::move(*reply), response);
    return Handling::Handled;
  };
  server_->set_pre_routing_handler(screen).set_error_handler(explain);
  // A client that asks first is spared sending a body that would be refused.
  server_->set_expect_100_continue_handler([screen](const httplib::Request& request, httplib::Response& response) {
    if (screen(request, response) == Handling::Unhandled) return static_cast<int>(httplib::Continue_100);
    response.set_header("Content-Length", std::to_string(response.body.size()));
    return response.status;
  });
  server_->Get(kOnlyPath, [this](const httplib::Request& request, httplib::Response& response) {
    const Route& route = *find_route(request, request.method, routes_);
    send_result([&] { return route.handle(head_of(request, route)); }, response);
  });
  const auto with_body = [this](const httplib::Request& request, httplib::Response& response,
                                const httplib::ContentReader& read) {
    const Route& route = *find_route(request, request.method, routes_);
    send_result([&] { return answer_with_body(route, request, read, budget_); }, response);
  };
  server_->Post(kOnlyPath, with_body).Delete(kOnlyPath, with_body);
}

std::string HttpServer::url() const {
  const std::string& address = gate_.address;
  return std::format("{}://{}:{}", gate_.tls ? "https" : "http", address.contains(':') ? '[' + address + ']' : address,
                     port_);
}

}  // namespace frazil::server
