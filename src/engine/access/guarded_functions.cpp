#include <duckdb/catalog/catalog_entry/scalar_macro_catalog_entry.hpp>
#include <duckdb/catalog/catalog_entry/table_function_catalog_entry.hpp>
#include <duckdb/function/scalar_macro_function.hpp>
#include <duckdb/parser/expression/function_expression.hpp>

#include "engine/access/confinement.h"
#include "engine/access/peers.h"
#include "engine/access/visitor_state.h"
#include "engine/errors.h"

namespace frazil::engine {
namespace {

constexpr const char* kUserFunction = "frazil_user";

// These compute, read through the connection's file system, or describe what SQL can name. Of the others, some take
// pointers, some write logs to any path or change the whole instance, and one runs SQL on a connection of its own.
// clang-format off
constexpr auto kHarmlessFunctions = std::to_array<std::string_view>({
    "generate_series", "json_each", "json_tree", "query", "query_table", "range", "repeat", "repeat_row", "summary",
    "unnest", "seq_scan", "test_all_types",
    "glob", "parquet_bloom_probe", "parquet_file_metadata", "parquet_full_metadata", "parquet_kv_metadata",
    "parquet_metadata", "parquet_scan", "parquet_schema", "read_blob", "read_csv", "read_csv_auto", "read_json",
    "read_json_auto", "read_json_objects", "read_json_objects_auto", "read_ndjson", "read_ndjson_auto",
    "read_ndjson_objects", "read_parquet", "read_text", "sniff_csv",
    "duckdb_columns", "duckdb_constraints", "duckdb_databases", "duckdb_dependencies", "duckdb_functions",
    "duckdb_indexes", "duckdb_keywords", "duckdb_prepared_statements", "duckdb_schemas", "duckdb_sequences",
    "duckdb_tables", "duckdb_types", "duckdb_views", "icu_calendar_names", "pg_timezone_names", "pragma_collations",
    "pragma_show", "pragma_table_info", "pragma_version"});
// clang-format on

// The binder tries this hook first, and goes on to the function's own when it gives no plan.
duckdb::unique_ptr<LogicalOperator> refuse_if_confined(ClientContext& context, duckdb::TableFunctionBindInput& input,
                                                       idx_t /*index*/, duckdb::vector<std::string>& /*names*/) {
  if (!guard_of(context)) return nullptr;
  throw_into_duckdb(
      {ErrorKind::PermissionDenied,
       std::format("permission denied for function {}: it reaches beyond the lake", input.table_function.name),
       "Use `frazil sql` on the server."});
}

// Through a bound constant, since only binding is sure to have the connection at hand.
ExpressionPtr bind_user(duckdb::FunctionBindExpressionInput& input) {
  return make_uniq<duckdb::BoundConstantExpression>(duckdb::Value(VisitorState::of(input.context).user));
}

// DuckDB's own are macros, which cannot be dropped, and which it makes when a connection first asks for them.
void define_user_functions(duckdb::ExtensionLoader& loader) {
  duckdb::ScalarFunction user(kUserFunction, {}, LogicalType::VARCHAR, nullptr);
  user.SetBindExpressionCallback(bind_user);
  loader.RegisterFunction(std::move(user));
  const duckdb::Connection connection(loader.GetDatabaseInstance());
  connection.context->RunFunctionInTransaction([&] {
    for (const char* name : {"current_user", "current_role", "session_user"}) {
      auto& entry = duckdb::Catalog::GetEntry<duckdb::ScalarMacroCatalogEntry>(*connection.context, SYSTEM_CATALOG,
                                                                               DEFAULT_SCHEMA, name);
      entry.macros.front()->Cast<duckdb::ScalarMacroFunction>().expression = make_uniq<duckdb::FunctionExpression>(
          kUserFunction, duckdb::vector<duckdb::unique_ptr<duckdb::ParsedExpression>>());
    }
  });
}

}  // namespace

void guard_functions(duckdb::ExtensionLoader& loader) {
  duckdb::DatabaseInstance& database = loader.GetDatabaseInstance();
  const auto transaction = duckdb::CatalogTransaction::GetSystemTransaction(database);
  auto& schema = duckdb::Catalog::GetSystemCatalog(database).GetSchema(transaction, DEFAULT_SCHEMA);
  schema.Scan(duckdb::CatalogType::TABLE_FUNCTION_ENTRY, [](duckdb::CatalogEntry& entry) {
    if (entry.type != duckdb::CatalogType::TABLE_FUNCTION_ENTRY ||
        std::ranges::contains(kHarmlessFunctions, entry.name))
      return;
    for (duckdb::TableFunction& overload : entry.Cast<duckdb::TableFunctionCatalogEntry>().functions.functions) {
      overload.bind_operator = refuse_if_confined;
    }
  });
  define_user_functions(loader);
  register_peer_functions(loader);
}

}  // namespace frazil::engine
