#include "server/rest/call.h"

#include <algorithm>
#include <utility>

#include "base/number_text.h"
#include "base/text.h"

namespace frazil::server::rest {
namespace {

// Parsed, a body takes many times its size.
constexpr std::size_t kMaxJsonBytes = std::size_t{16} << 20;
constexpr std::size_t kDefaultPageSize = 1000;

// The last name of a page, in hex: that sorts as the name does, and is safe in a URL.
std::string page_token(const std::string& name) { return to_hex(name); }

std::size_t page_size(const Call& call) {
  const auto text = call.query("pageSize");
  if (!text) return kDefaultPageSize;
  const std::size_t size = parse_number<std::size_t>(*text).value_or(0);
  if (size > 0) return size;
  throw Error(ErrorKind::InvalidArgument, "pageSize must be a whole number from 1 up, not " + quote_literal(*text));
}

// Leaves only the page in `names`, and returns the token of the next. With no token, all are one page.
std::optional<std::string> cut_page(const Call& call, std::vector<std::string>& names) {
  const std::size_t size = page_size(call);
  const auto token = call.query("pageToken");
  if (!token) return std::nullopt;
  if (token->size() % 2 != 0 || token->find_first_not_of("0123456789abcdef") != std::string::npos)
    throw Error(ErrorKind::InvalidArgument, "pageToken is not one that this catalog gave");
  if (!token->empty()) names.erase(names.begin(), std::ranges::upper_bound(names, *token, {}, page_token));
  if (names.size() <= size) return std::nullopt;
  names.resize(size);
  return page_token(names.back());
}

}  // namespace

std::optional<std::string> Call::query(std::string_view name) const {
  const auto found = request.query.find(name);
  return found == request.query.end() ? std::nullopt : std::optional(found->second);
}

void Call::read_body(const std::function<void(iceberg::JsonObject&)>& read) const {
  if (request.body.size() > kMaxJsonBytes)
    throw Error(ErrorKind::LimitExceeded, "a request to the catalog may have 16 MiB at most");
  try {
    iceberg::read_json(request.body, [&](const iceberg::Json& json) {
      iceberg::JsonObject body(json);
      read(body);
    });
  } catch (const Error& error) {
    throw Error(ErrorKind::InvalidArgument, error.message(), error.hint()).in("the request");
  }
}

Reply object_reply(const MemberWriter& write_members) {
  iceberg::JsonWriter out;
  out.begin_object();
  write_members(out);
  out.end_object();
  return {.body = std::move(out).finish() + '\n'};
}

Reply page_reply(const Call& call, std::string_view key, std::vector<std::string> names,
                 const std::function<void(iceberg::JsonWriter&, const std::string&)>& write_name) {
  std::ranges::sort(names);
  const auto next = cut_page(call, names);
  return object_reply([&](iceberg::JsonWriter& out) {
    out.key(key);
    out.begin_array();
    for (const std::string& name : names) write_name(out, name);
    out.end_array();
    out.key("next-page-token");
    out.literal(next ? iceberg::json_text_of(*next) : "null");
  });
}

}  // namespace frazil::server::rest
