#include "catalog/open_catalog.h"

#include <algorithm>
#include <format>

#include "base/error.h"
#include "catalog/glue/glue_catalog.h"
#include "catalog/rest/rest_catalog.h"
#include "storage/aws/arn.h"
#include "storage/aws/aws_environment.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

bool is_http(std::string_view uri) { return uri.starts_with("http://") || uri.starts_with("https://"); }

std::optional<storage::Arn> table_bucket(std::string_view uri) {
  const auto arn = storage::parse_arn(uri);
  return arn && arn->service == "s3tables" && arn->resource.starts_with("bucket/") ? arn : std::nullopt;
}

void require_setting(bool holds, std::string message, std::string hint = {}) {
  if (!holds) throw Error(ErrorKind::InvalidArgument, std::move(message), std::move(hint));
}

// A URL appears in messages, so it may hold no secret.
void check_url(std::string_view key, std::string_view url) {
  require_setting(is_http(url), std::format("{} must start with https:// or http://", key));
  const std::string_view rest = url.substr(url.find("//") + 2);
  require_setting(!rest.substr(0, rest.find('/')).contains('@') && rest.find_first_of("?# ") == std::string::npos,
                  std::format("{} may hold no user, password, query or space", key),
                  "Credentials and the warehouse have keys of their own in the config file's [catalogs] section.");
}

bool fits_in_header(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; });
}

void check_login(const CatalogSettings& settings) {
  const std::array ways{&settings.token, &settings.client_secret, &settings.signing_name};
  require_setting(std::ranges::count_if(ways, [](const std::string* way) { return !way->empty(); }) <= 1,
                  "only one of token, client-secret and signing-name may be given");
  require_setting(!settings.client_secret.empty() || (settings.client_id + settings.token_uri + settings.scope).empty(),
                  "client-id, token-uri and scope need a client-secret");
  if (!settings.token_uri.empty()) check_url("token-uri", settings.token_uri);
  require_setting(fits_in_header(settings.token), "token holds a line break or another control character");
  for (const auto& [name, value] : settings.headers) {
    require_setting(!name.empty() && !name.contains(':') && fits_in_header(name + value),
                    "a header holds a line break or another control character, or its name a colon");
  }
}

// S3 Tables speaks the REST protocol, with the bucket as the warehouse.
CatalogSettings for_table_bucket(CatalogSettings settings, const storage::Arn& bucket,
                                 const storage::AwsSettings& aws) {
  std::string endpoint = storage::configured_aws_endpoint(bucket.service, aws);
  if (endpoint.empty()) endpoint = "https://" + storage::aws_host(bucket.service, bucket.region);
  settings.warehouse = std::exchange(settings.uri, std::string(storage::without_slash(endpoint)) + "/iceberg");
  settings.signing_name = bucket.service;
  settings.region = bucket.region;
  return settings;
}

}  // namespace

bool is_remote_uri(std::string_view uri) { return uri == kGlueUri || is_http(uri) || table_bucket(uri); }

bool is_remote(const Catalog& catalog) { return dynamic_cast<const RemoteCatalog*>(&catalog) != nullptr; }

void check_settings(const CatalogSettings& settings) {
  require_setting(is_remote_uri(settings.uri), "uri must be a REST catalog's URL, a table bucket's ARN, or \"glue\"");
  require_setting(settings.uri == kGlueUri || settings.catalog_id.empty(), "catalog-id is for Glue alone");
  if (is_http(settings.uri)) {
    check_url("uri", settings.uri);
  } else {
    require_setting((settings.prefix + settings.token + settings.client_secret + settings.signing_name).empty(),
                    "prefix, token, client-secret and signing-name are for a catalog whose uri is a URL",
                    "Glue and S3 Tables take credentials from AWS's environment variables and profiles.");
  }
  check_login(settings);
}

std::unique_ptr<Catalog> open_catalog(const std::string& database, CatalogSettings settings, storage::AwsSettings aws,
                                      storage::RoutingStore& store, Clock& clock) {
  check_settings(settings);
  if (const auto bucket = table_bucket(settings.uri)) settings = for_table_bucket(std::move(settings), *bucket, aws);
  if (!settings.region.empty()) aws.region = settings.region;
  if (settings.uri == kGlueUri) return std::make_unique<GlueCatalog>(database, settings, std::move(aws), store, clock);
  return std::make_unique<RestCatalog>(database, std::move(settings), std::move(aws), store, clock);
}

}  // namespace frazil::catalog
