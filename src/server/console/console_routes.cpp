#include "server/console/console_routes.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "server/console/page_files.h"

namespace frazil::server {
namespace {

// The page loads and calls nothing but this server, cannot be framed, and has no way to turn text into markup.
constexpr const char* kPagePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const char* media_type(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

Reply file_reply(const PageFile& file) {
  return {.body = file.text,
          .content_type = media_type(file.name),
          .headers = {{"Cache-Control", "no-cache"},
                      {"Content-Security-Policy", kPagePolicy},
                      {"Cross-Origin-Opener-Policy", "same-origin"},
                      {"Referrer-Policy", "same-origin"},
                      {"X-Content-Type-Options", "nosniff"}}};
}

}  // namespace

std::vector<Route> console_routes() {
  std::vector<Route> routes;
  for (const PageFile& file : kPageFiles) {
    std::string path = file.name == "index.html" ? "/" : "/console/" + std::string(file.name);
    routes.push_back({"GET", std::move(path), [&file](const Request&) { return file_reply(file); }, std::nullopt});
  }
  return routes;
}

}  // namespace frazil::server
