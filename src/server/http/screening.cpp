#include "server/http/screening.h"

#include <algorithm>

#include "base/text.h"
#include "server/socket.h"

namespace frazil::server {
namespace {

// The port is not compared, since a tunnel changes it.
std::string host_in(const std::string& authority) {
  const std::size_t colon = authority.find_last_not_of("0123456789");
  const std::string host =
      colon != std::string::npos && authority[colon] == ':' ? authority.substr(0, colon) : authority;
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

// Rebinding takes a name. So a server on the network may be called by any address, as a load balancer does.
bool is_own_host(const std::string& host, const Gate& gate) {
  if (is_ip_address(host)) return is_loopback(host) || !is_loopback(gate.address);
  return host == "localhost" || std::ranges::contains(gate.hosts, host) || (gate.tls && gate.tls->names(host));
}

Reply unauthorized(const Error& error) {
  Reply reply = error_reply(HttpStatus::Unauthorized, error.message(), error.hint());
  reply.headers["WWW-Authenticate"] = "Bearer";
  return reply;
}

}  // namespace

bool is_foreign(const Request::Fields& headers, const Gate& gate) {
  const std::string authority = to_lower(field_value(headers, "host"));
  if (!is_own_host(host_in(authority), gate)) return true;
  const std::string own_origin = (gate.tls ? "https://" : "http://") + authority;
  return headers.contains("origin") && to_lower(field_value(headers, "origin")) != own_origin;
}

std::optional<Reply> refuse_caller(const Request::Fields& headers, const Route& route, const Gate& gate) {
  if (!route.role || !gate.logins.are_required()) return std::nullopt;
  const std::optional<std::string> token = authorization(headers, "bearer");
  if (!token) {
    return unauthorized({ErrorKind::LoginRefused, "the request has no bearer token",
                         "Get one from /v1/oauth/tokens, and send it as Authorization: Bearer TOKEN."});
  }
  try {
    gate.logins.by_token(*token).require(*route.role);
    return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::PermissionDenied) return unauthorized(error);
    return error_reply(HttpStatus::Forbidden, error.message(), error.hint());
  }
}

sql::Identity caller_of(const Request::Fields& headers, const Gate& gate) {
  if (!gate.logins.are_required()) return {"admin", sql::Role::Admin};
  return gate.logins.by_token(authorization(headers, "bearer").value_or(""));
}

std::optional<std::string> authorization(const Request::Fields& headers, std::string_view scheme) {
  const std::string value = field_value(headers, "authorization");
  const std::size_t space = value.find(' ');
  const std::size_t start = value.find_first_not_of(' ', space);
  if (start == std::string::npos || !equals_ignoring_case(value.substr(0, space), scheme)) return std::nullopt;
  return value.substr(start);
}

}  // namespace frazil::server
