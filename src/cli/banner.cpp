#include "cli/banner.h"

#include <format>

#include "cli/spark/s3_properties.h"
#include "engine/engine.h"
#include "storage/location.h"

namespace frazil::cli {
namespace {

std::string wire_settings(const server::Gate& gate, int port) {
  const bool has_users = gate.logins.are_required();
  return std::format(R"(psql:    {0}psql -h {1} -p {2} -U {3} {4}
Python:  psycopg.connect(host="{1}", port={2}, user="{3}", dbname="{4}", autocommit=True{5}{6})
)",
                     gate.tls ? "PGSSLMODE=verify-full " : "", gate.address, port, has_users ? "USER" : "admin",
                     engine::kDatabaseName, has_users ? R"(, password="PASSWORD")" : "",
                     gate.tls ? R"(, sslmode="verify-full")" : "");
}

std::string http_settings(const std::string& http, bool has_users, iceberg::Properties client, bool is_on_s3) {
  if (has_users) client.emplace("credential", "USER:PASSWORD");
  std::string python;
  std::string spark;
  for (const auto& [key, value] : client) {
    python += std::format(R"({}"{}": "{}")", python.empty() ? "" : ", ", key, value);
    spark += std::format("           --conf spark.sql.catalog.frazil.{}={} \\\n", key, value);
  }
  return std::format(R"(         pyiceberg.catalog.load_catalog("frazil", type="rest", uri="{0}"{1})
Spark:   spark-sql --packages org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0{4} \
           --conf spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions \
           --conf spark.sql.catalog.frazil=org.apache.iceberg.spark.SparkCatalog \
           --conf spark.sql.catalog.frazil.type=rest \
           --conf spark.sql.catalog.frazil.uri={0} \
{2}           --conf spark.sql.catalog.frazil.cache-enabled=false
Push:    curl {3}--data-binary @events.ndjson {0}/streams/public.events
         after CREATE STREAMING TABLE events JSON SCHEMA '{{"type": "object", ...}}'
Metrics: curl {3}{0}/metrics
Health:  curl {0}/health
Console: {0}/
)",
                     http, python.empty() ? "" : ", **{" + python + "}", spark,
                     has_users ? "--oauth2-bearer TOKEN " : "",
                     is_on_s3 ? ",org.apache.iceberg:iceberg-aws-bundle:1.12.0" : "");
}

}  // namespace

std::string banner(const std::string& warehouse, const storage::AwsSettings& aws, const server::Gate& gate, int port,
                   const std::string& http) {
  const bool is_on_s3 = storage::is_s3(warehouse);
  const iceberg::Properties s3 = is_on_s3 ? s3_address_properties(aws) : iceberg::Properties{};
  return std::format("Serving the warehouse {}\n\n{}{}\nReady. Ctrl-C stops the server.\n",
                     warehouse.starts_with("file:") ? storage::local_path(warehouse) : warehouse,
                     wire_settings(gate, port), http_settings(http, gate.logins.are_required(), s3, is_on_s3));
}

}  // namespace frazil::cli
