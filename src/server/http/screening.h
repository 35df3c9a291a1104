#pragma once

#include <optional>

#include "server/gate.h"
#include "server/http/route.h"

// Whether a request may be answered, judged by its headers alone.
namespace frazil::server {

// Any web page may send requests to loopback, and DNS rebinding lets it read the answers. Its Origin gives the first
// away, and the Host the second.
bool is_foreign(const Request::Fields& headers, const Gate& gate);

// 401 without a valid bearer token, and 403 if its user's role is too low.
std::optional<Reply> refuse_caller(const Request::Fields& headers, const Route& route, const Gate& gate);

// Who sent a request that was not refused. Throws InvalidPassword if its token has expired since.
sql::Identity caller_of(const Request::Fields& headers, const Gate& gate);

// What follows this scheme, such as "bearer", in the Authorization header.
std::optional<std::string> authorization(const Request::Fields& headers, std::string_view scheme);

}  // namespace frazil::server
