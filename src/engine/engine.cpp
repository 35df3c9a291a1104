#include "engine/engine.h"

#include <duckdb/planner/planner_extension.hpp>

#include <filesystem>

#include "base/random.h"
#include "base/text.h"
#include "engine/access/confinement.h"
#include "engine/catalog/lake_catalog.h"
#include "engine/catalog_guard.h"
#include "engine/client_state.h"
#include "engine/copy/load.h"
#include "engine/dialect/dialect.h"
#include "engine/errors.h"
#include "engine/history/table_changes.h"
#include "engine/recursion_limits.h"
#include "engine/rewrite/rewrite_query.h"
#include "engine/s3_file_system.h"
#include "engine/scan/iceberg_scan.h"
#include "engine/scan/store_file_system.h"
#include "engine/sleep.h"
#include "engine/system/system_schemas.h"
#include "engine/text_casts.h"
#include "engine/utc_results.h"
#include "engine/variant_casts.h"
#include "engine/write/bound_writes.h"

namespace frazil::engine {
namespace {

// The commit of DuckDB that the headers are from. Its C++ interface is stable across no two builds.
constexpr std::string_view kHeadersSourceId = "7dbb2e6";

void after_binding(duckdb::PlannerExtensionInput& input, duckdb::BoundStatement& statement) {
  if (!statement.plan) return;
  called_by_duckdb([&] {
    if (ClientState::of(input.context).intent.returns_to_client) show_v2_instants_in_utc(input.binder, statement);
    limit_recursive_casts(*statement.plan);
    adapt_plan_to_redshift(input.context, *statement.plan);
    adapt_writes(input.binder, statement);
  });
}

void configure(duckdb::DBConfig& config, const EngineOptions& options) {
  if (options.threads) config.options.maximum_threads = *options.threads;
  if (options.memory_limit) config.options.maximum_memory = *options.memory_limit;
  const auto spill_folder = std::filesystem::temp_directory_path() / ("frazil-" + random_uuid());
  config.SetOptionByName("temp_directory", spill_folder.string());
  config.SetOptionByName("autoinstall_known_extensions", false);
  config.SetOptionByName("autoload_known_extensions", false);
  // One client's statement that trips an assertion must not end the others'.
  config.SetOptionByName("disable_database_invalidation", true);

  config.SetOptionByName("integer_division", true);
  config.SetOptionByName("default_null_order", "nulls_last_on_asc_first_on_desc");

  duckdb::PlannerExtension::Register(config, {.post_bind_function = after_binding});
}

void run_setup(duckdb::Connection& connection, const std::string& sql) {
  const auto result = connection.Query(sql);
  if (result->HasError()) result->ThrowError();
}

}  // namespace

Engine::Engine(table::Lake& lake, const EngineOptions& options) : lake_(lake) {
  if (!std::string_view(duckdb::DuckDB::SourceID()).starts_with(kHeadersSourceId)) {
    throw Error(ErrorKind::Internal, std::format("Frazil was built for DuckDB {}, but has loaded the library of {}",
                                                 kHeadersSourceId, duckdb::DuckDB::SourceID()));
  }
  calling_duckdb([&] {
    duckdb::DBConfig config;
    configure(config, options);
    register_lake_catalog(config);
    database_ = std::make_unique<duckdb::DuckDB>(nullptr, &config);

    duckdb::ExtensionLoader loader(*database_->instance, "frazil");
    guard_functions(loader);
    register_text_casts(loader);
    register_variant_casts(loader);
    limit_recursive_functions(loader);
    make_sleep_cancellable(loader);
    register_dialect(loader);
    register_iceberg_scan(loader);
    register_rewrite_functions(loader);
    register_table_changes(loader);
    register_system_schemas(loader);
    register_text_load(loader);
    register_parquet_load(loader);
    register_store_file_system(*database_->instance);
    register_s3_file_system(*database_->instance, lake.store());
    guard_catalog_files(*database_->instance);

    duckdb::Connection setup(*database_);
    run_setup(
        setup,
        "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET GLOBAL parquet_metadata_cache = true");
    for (const std::string& database : lake.catalog().databases()) {
      run_setup(setup, std::format("ATTACH '' AS {} (TYPE {})", quote_name(database), kLakeCatalogType));
    }
    run_setup(setup, std::format("USE {}; DETACH memory", kDatabaseName));
  });
}

Engine::~Engine() = default;

}  // namespace frazil::engine
