#include "cli/spark/spark_command.h"

#include <format>

#include "base/random.h"
#include "base/utf8.h"
#include "catalog/open_catalog.h"
#include "cli/interrupt.h"
#include "cli/script.h"
#include "cli/spark/s3_properties.h"
#include "cli/spark/spark_install.h"
#include "cli/table_argument.h"
#include "server/http/http_server.h"
#include "server/rest/rest_catalog.h"
#include "storage/location.h"

namespace frazil::cli {
namespace {

constexpr std::string_view kSparkCatalog = "spark.sql.catalog.frazil";

// Text in one of Spark's quotes: a name in backticks, which are doubled, or a string, which has backslash escapes.
std::string spark_quoted(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) {
    if (c == quote || (c == '\\' && quote != '`')) quoted += quote == '`' ? quote : '\\';
    quoted += c;
  }
  return quoted + quote;
}

// What OPTIMIZE would rewrite, committed in pieces as it is there. Spark would pass over a piece that fails.
std::string compaction_of(const catalog::Table& table) {
  if (table.name.database != catalog::kMainDatabase) {
    throw Error(ErrorKind::Unsupported, "table " + table.name.to_string() + " is not in the main catalog",
                "Name its catalog with --catalog.");
  }
  const std::string name = spark_quoted(table.name.schema, '`') + '.' + spark_quoted(table.name.table, '`');
  return std::format(
      "CALL frazil.system.rewrite_data_files(table => {}, strategy => '{}', options => map('min-input-files', '2', "
      "'delete-file-threshold', '1', 'partial-progress.enabled', 'true', 'partial-progress.max-failed-commits', '0'))",
      spark_quoted("frazil." + name, '\''), table.metadata->default_sort_order_id == 0 ? "binpack" : "sort");
}

std::string spark_script(const SparkOptions& options, table::Lake& lake) {
  if (options.optimize) return compaction_of(lake.load(table_named(*options.optimize)));
  std::string script;
  for (const std::string& command : options.commands) script += command + "\n;\n";
  if (options.file && *options.file != "-") {
    script = read_script_file(*options.file);
  } else if (options.commands.empty()) {
    for (std::string piece; !(piece = read_standard_input()).empty();) script += piece;
  }
  check_utf8(script);
  constexpr std::string_view kMark = "\uFEFF";
  return script.starts_with(kMark) ? script.substr(kMark.size()) : script;
}

SparkSettings chosen_settings(const SparkOptions& options, const SparkInstall& spark) {
  SparkSettings settings;
  for (const std::string& setting : options.settings) {
    const std::size_t equals = setting.find('=');
    settings.insert_or_assign(setting.substr(0, equals), setting.substr(equals + 1));
  }
  if (!options.master.empty()) settings["spark.master"] = options.master;
  const auto add_to_list = [&](const char* key, const std::string& item) {
    if (!item.empty()) settings[key] += (settings[key].empty() ? "" : ",") + item;
  };
  for (const std::string& jar : options.jars) add_to_list("spark.jars", jar);
  if (options.jars.empty()) add_to_list("spark.jars.packages", spark.missing_packages());
  add_to_list("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
  return settings;
}

SparkSettings usual_settings(const std::string& catalog_url, const std::string& token) {
  const std::string catalog(kSparkCatalog);
  return {{catalog, "org.apache.iceberg.spark.SparkCatalog"},
          {catalog + ".type", "rest"},
          {catalog + ".uri", catalog_url},
          {catalog + ".rest.auth.type", "oauth2"},
          {catalog + ".oauth2-server-uri", catalog_url + "/v1/oauth/tokens"},
          {catalog + ".token", token},
          {catalog + ".token-refresh-enabled", "false"},
          {catalog + ".default-namespace", catalog::kDefaultSchema},
          {catalog + ".cache-enabled", "false"},
          {"spark.app.name", "frazil spark"},
          {"spark.log.level", "WARN"},
          {"spark.sql.catalogImplementation", "in-memory"},
          {"spark.sql.defaultCatalog", "frazil"},
          {"spark.sql.session.timeZone", "UTC"},
          {"spark.sql.variable.substitute", "false"}};
}

// A table's own settings would win over those that the user gave the catalog.
server::rest::TableConfig storage_for_spark(table::Warehouse& warehouse, const storage::AwsSettings& aws,
                                            const SparkSettings& chosen) {
  return [&](const std::string& location) -> iceberg::Properties {
    if (!storage::is_s3(location)) return {};
    const auto is_chosen = [&](std::string_view key) {
      return chosen.contains(std::format("{}.{}", kSparkCatalog, key));
    };
    const storage::S3Access granted = warehouse.granted(location);
    iceberg::Properties properties = s3_address_properties(aws, granted);
    std::erase_if(properties, [&](const auto& property) { return is_chosen(property.first); });
    if (!is_chosen("s3.access-key-id") && !is_chosen("client.credentials-provider"))
      properties.merge(s3_secret_properties(granted));
    return properties;
  };
}

}  // namespace

int run_spark(const CommonOptions& common, const SparkOptions& options, Console& console) {
  const SparkInstall spark;
  catch_interrupts();
  table::Warehouse warehouse = open_warehouse(common, console);
  table::Lake& lake = warehouse.lake();
  // A catalog that cannot be read is better reported by Frazil than by Spark.
  lake.catalog().list_schemas();
  const std::string script = spark_script(options, lake);
  const SparkSettings chosen = chosen_settings(options, spark);
  const bool lies_here =
      !storage::is_s3(lake.location()) && !catalog::is_remote(lake.catalog().in(catalog::kMainDatabase));
  if (!options.master.empty() && !options.master.starts_with("local") && lies_here) {
    console.say("NOTICE:  every worker must see " + storage::local_path(lake.location()) + " at that same path\n");
  }

  // Only this Spark has the token. Like any command, it may reach all that its user may.
  const std::string token = random_uuid() + random_uuid();
  const server::Gate gate(
      "127.0.0.1", {.users = {{"spark", {.role = sql::Role::Admin, .token_sha256 = server::token_secret(token)}}}},
      lake);
  const table::AccessPolicy anywhere(lake, {.locations = {"/"}, .any_s3 = true});
  const server::HttpServer http(
      gate, 0, server::rest::catalog_routes(anywhere, storage_for_spark(warehouse, common.connections.aws, chosen)));
  SparkSettings settings = chosen;
  settings.merge(usual_settings(http.url(), token));
  if (spark.run(settings, script)) return kSuccess;
  console.say("ERROR:  Spark failed, for the reason above. What it had committed by then stays committed\n");
  return kFailure;
}

}  // namespace frazil::cli
