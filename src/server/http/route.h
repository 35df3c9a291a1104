#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "sql/role.h"

// What the HTTP port's handlers see of it. The library behind it is slow to compile, so only the server itself includes
// it.
namespace frazil::server {

enum class HttpStatus : std::uint16_t {
  Ok = 200,
  NoContent = 204,
  BadRequest = 400,
  Unauthorized = 401,
  Forbidden = 403,
  NotFound = 404,
  MethodNotAllowed = 405,
  NotAcceptable = 406,
  RequestTimeout = 408,
  Conflict = 409,
  ContentTooLarge = 413,
  UnsupportedMediaType = 415,
  UnprocessableContent = 422,
  TooManyRequests = 429,
  InternalError = 500,
  Unavailable = 503,
};

struct Request {
  using Fields = std::map<std::string, std::string, std::less<>>;

  Fields segments;   // what stands for each {name} of the route's path, as it was sent
  Fields query;      // decoded
  Fields headers;    // by their names in lower case
  std::string body;  // whole, and inflated
  std::string peer;  // the client's address
  // Whether the client has closed its connection. Any thread may ask, until the handler returns.
  std::function<bool()> peer_has_left;

  // One of `segments`, decoded.
  std::string segment(const std::string& name) const;
};

// Empty if there is none.
std::string field_value(const Request::Fields& fields, std::string_view name);

struct Reply {
  HttpStatus status = HttpStatus::Ok;
  std::string body;
  std::string content_type = "application/json";
  std::map<std::string, std::string> headers;
};

struct Route {
  std::string method;  // GET, HEAD, POST or DELETE. GET also answers HEAD where no route does
  std::string path;    // a segment written {name} stands for any that is not empty
  // Called on many threads at once. An Error that it throws becomes the reply.
  std::function<Reply(Request)> handle;
  // The least that a caller must have. With none, anyone may call, with a small body of a stated length.
  std::optional<sql::Role> role = sql::Role::Admin;
};

// The segments that stand for the names in the route's path, if `path`, as it was sent, is one of its paths.
std::optional<Request::Fields> match_path(const Route& route, std::string_view path);

// With U+FFFD for what is not UTF-8. A message may repeat a part of the request, which can be any bytes.
std::string as_utf8(std::string_view bytes);

// {"error": {"code": 404, "type": "…", "message": "…", "hint": "…"}}, the shape of the REST catalog's errors. Its
// clients know a type by the name of Iceberg's Java exception, and the default is the usual one for the status.
Reply error_reply(HttpStatus status, std::string_view message, std::string_view hint = {}, std::string_view type = {});
// With the status that the error's kind calls for.
Reply error_reply(const Error& error);

}  // namespace frazil::server
