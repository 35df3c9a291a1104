#include "catalog/rest/vended_access.h"

#include <format>

#include "base/number_text.h"
#include "base/text.h"
#include "catalog/rest/rest_messages.h"
#include "storage/location.h"

namespace frazil::catalog {
namespace {

using iceberg::JsonObject;
using iceberg::Properties;

// The properties for one folder: those for the longest prefix of it, over the table's, over the catalog's.
Properties properties_for(const std::string& folder, JsonObject& reply, const Properties& of_catalog) {
  Properties properties;
  std::size_t longest = 0;
  if (const iceberg::Json* credentials = reply.find("storage-credentials")) {
    iceberg::for_each_item(*credentials, [&](const iceberg::Json& item) {
      JsonObject credential(item);
      const std::string prefix = credential.required("prefix", iceberg::as_string);
      if (prefix.size() < longest || !(folder + "/").starts_with(prefix)) return;
      longest = prefix.size();
      properties = credential.or_empty("config", iceberg::as_properties);
    });
  }
  properties.merge(reply.or_empty("config", iceberg::as_properties));
  properties.insert(of_catalog.begin(), of_catalog.end());
  return properties;
}

storage::S3Access access_in(Properties properties) {
  storage::S3Access access{
      .endpoint = properties["s3.endpoint"],
      .region = properties.contains("s3.region") ? properties["s3.region"] : properties["client.region"],
      .credentials = {.access_key_id = properties["s3.access-key-id"],
                      .secret_access_key = properties["s3.secret-access-key"],
                      .session_token = properties["s3.session-token"],
                      .expires_ms = parse_number<std::int64_t>(properties["s3.session-token-expires-at-ms"])}};
  if (const auto style = properties.find("s3.path-style-access"); style != properties.end()) {
    access.path_style = equals_ignoring_case(style->second, "true");
  }
  return access;
}

storage::AwsCredentials renewed_credentials(RestClient& client, const TableName& name, const std::string& folder) {
  storage::AwsCredentials credentials;
  client.get(table_path(name), [&](JsonObject& reply) {
    credentials = access_in(properties_for(folder, reply, client.config().properties)).credentials;
  });
  if (!credentials.access_key_id.empty()) return credentials;
  throw Error(ErrorKind::PermissionDenied,
              std::format("the catalog gives no more credentials for table \"{}\"", name.to_string()));
}

}  // namespace

void grant_vended_access(storage::RoutingStore& store, const std::shared_ptr<RestClient>& client, const Table& table,
                         JsonObject& reply) {
  if (!client->settings().vended_credentials) return;
  const iceberg::TableMetadata& metadata = *table.metadata;
  for (const auto& location :
       {std::optional<std::string_view>(metadata.location), metadata.property(iceberg::kDataPathProperty),
        metadata.property(iceberg::kMetadataPathProperty)}) {
    if (!location || !storage::is_s3(*location)) continue;
    const std::string folder(*location);
    storage::S3Access access = access_in(properties_for(folder, reply, client->config().properties));
    if (!access.credentials.access_key_id.empty()) {
      access.refresh = [client, name = table.name, folder] { return renewed_credentials(*client, name, folder); };
    }
    if (access.refresh || !access.endpoint.empty() || !access.region.empty()) store.grant(folder, std::move(access));
  }
}

}  // namespace frazil::catalog
