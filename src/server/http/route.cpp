#include "server/http/route.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/utf8.h"
#include "iceberg/json_writer.h"
#include "storage/http_client.h"

namespace frazil::server {
namespace {

HttpStatus status_of(ErrorKind kind) {
  using enum ErrorKind;
  // clang-format off
  switch (kind) {
    case Syntax: case InvalidArgument: case InvalidEncoding: case Protocol:
      return HttpStatus::BadRequest;
    case InvalidPassword:
      return HttpStatus::Unauthorized;
    case InvalidValue:
      return HttpStatus::UnprocessableContent;
    case UndefinedSchema: case UndefinedTable:
      return HttpStatus::NotFound;
    case WrongState: case ReadOnly:
      return HttpStatus::Conflict;
    case LimitExceeded:
      return HttpStatus::ContentTooLarge;
    case Unsupported:
      return HttpStatus::UnsupportedMediaType;
    case TooManyConnections:
      return HttpStatus::TooManyRequests;
    case ShuttingDown: case Cancelled: case LostRace: case Conflict: case CommitUnknown:
    case FileNotFound: case PermissionDenied: case Io: case DiskFull: case OutOfMemory:
      return HttpStatus::Unavailable;
    default:
      return HttpStatus::InternalError;
  }
  // clang-format on
}

std::string_view usual_type(HttpStatus status) {
  using enum HttpStatus;
  // clang-format off
  switch (status) {
    case Unauthorized: return "NotAuthorizedException";
    case Forbidden: return "ForbiddenException";
    case NotFound: return "NotFoundException";
    case NotAcceptable: return "UnsupportedOperationException";
    case UnprocessableContent: return "UnprocessableEntityException";
    case InternalError: return "ServiceFailureException";
    case TooManyRequests: case Unavailable: return "ServiceUnavailableException";
    default: return "BadRequestException";
  }
  // clang-format on
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  std::string text;
  for (std::size_t valid = valid_utf8_size(bytes); valid < bytes.size(); valid = valid_utf8_size(bytes)) {
    text.append(bytes.substr(0, valid)).append("\uFFFD");
    bytes.remove_prefix(valid + 1);
  }
  return text.append(bytes);
}

std::string field_value(const Request::Fields& fields, std::string_view name) {
  const auto found = fields.find(name);
  return found == fields.end() ? "" : found->second;
}

std::string Request::segment(const std::string& name) const { return storage::percent_decoded(segments.at(name)); }

std::optional<Request::Fields> match_path(const Route& route, std::string_view path) {
  if (std::ranges::count(path, '/') != std::ranges::count(route.path, '/')) return std::nullopt;
  Request::Fields segments;
  for (const auto [pattern, sent] : std::views::zip(std::views::split(route.path, '/'), std::views::split(path, '/'))) {
    const std::string_view name(pattern);
    if (name.starts_with('{') && !sent.empty()) {
      segments.emplace(name.substr(1, name.size() - 2), std::string_view(sent));
    } else if (name != std::string_view(sent)) {
      return std::nullopt;
    }
  }
  return segments;
}

Reply error_reply(HttpStatus status, std::string_view message, std::string_view hint, std::string_view type) {
  iceberg::JsonWriter out;
  out.begin_object();
  out.key("error");
  out.begin_object();
  out.member("code", std::to_underlying(status));
  out.member("type", type.empty() ? usual_type(status) : type);
  out.member("message", as_utf8(message));
  if (!hint.empty()) out.member("hint", as_utf8(hint));
  out.end_object();
  out.end_object();
  Reply reply{.status = status, .body = std::move(out).finish() + '\n'};
  if (status == HttpStatus::TooManyRequests || status == HttpStatus::Unavailable) reply.headers["Retry-After"] = "1";
  return reply;
}

Reply error_reply(const Error& error) { return error_reply(status_of(error.kind()), error.message(), error.hint()); }

}  // namespace frazil::server
