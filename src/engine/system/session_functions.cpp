#include "engine/system/session_functions.h"

#include <duckdb/catalog/catalog_entry/scalar_function_catalog_entry.hpp>

#include "base/text.h"
#include "engine/access/confinement.h"
#include "engine/client_state.h"
#include "engine/errors.h"
#include "engine/system/inventory.h"

namespace frazil::engine {
namespace {

using duckdb::ScalarFunction;
using duckdb::Value;
using BindData = duckdb::unique_ptr<duckdb::FunctionData>;

BindData answer_with(ScalarFunction& function, const Value& value) {
  function.SetReturnType(value.type());
  function.SetFunctionCallback(
      [value](DataChunk&, duckdb::ExpressionState&, Vector& result) { result.Reference(value); });
  return nullptr;
}

const Directory& directory_of(ClientContext& context) {
  return *called_by_duckdb([&] { return &Inventory::of(context).directory(); });
}

// Clients read the first two words to choose their catalog queries.
BindData bind_version(ClientContext& context, ScalarFunction& function, Expressions& /*arguments*/) {
  const std::string version = directory_of(context).settings().at("server_version");
  return answer_with(function, std::format("PostgreSQL {} on Frazil, compatible with Redshift", version));
}

// Each is looked up in the catalog only once it is reached.
auto schemas_on_path(ClientContext& context) {
  return directory_of(context).search_path() | std::views::filter([&context](const std::string& schema) {
           return duckdb::Catalog::GetSchema(context, "", schema, duckdb::OnEntryNotFound::RETURN_NULL) != nullptr;
         });
}

BindData bind_current_schema(ClientContext& context, ScalarFunction& function, Expressions& /*arguments*/) {
  auto schemas = schemas_on_path(context);
  return answer_with(function, schemas.empty() ? Value(LogicalType::VARCHAR) : Value(schemas.front()));
}

// The argument asks for the schema that is searched though the path does not name it.
BindData bind_current_schemas(ClientContext& context, ScalarFunction& function, Expressions& arguments) {
  if (!arguments.front()->IsFoldable()) throw duckdb::BinderException("current_schemas takes a constant");
  const Value implicit = duckdb::ExpressionExecutor::EvaluateScalar(context, *arguments.front());
  if (implicit.IsNull()) return answer_with(function, Value(function.GetReturnType()));
  duckdb::vector<Value> schemas;
  if (implicit.GetValue<bool>()) schemas.emplace_back("pg_catalog");
  for (const std::string& schema : schemas_on_path(context)) schemas.emplace_back(schema);
  return answer_with(function, Value::LIST(LogicalType::VARCHAR, std::move(schemas)));
}

struct ExecutorSettings final : duckdb::ScalarFunctionInfo {
  explicit ExecutorSettings(duckdb::bind_scalar_function_t bind) : bind(bind) {}

  duckdb::bind_scalar_function_t bind;
};

BindData bind_current_setting(ClientContext& context, ScalarFunction& function, Expressions& arguments) {
  // A made-up parameter names no setting.
  if (ClientState::of(context).intent.has_stand_ins) return answer_with(function, "");
  if (arguments.front()->IsFoldable()) {
    const std::string wanted = duckdb::ExpressionExecutor::EvaluateScalar(context, *arguments.front()).ToString();
    for (const auto& [name, value] : directory_of(context).settings()) {
      if (equals_ignoring_case(name, wanted)) return answer_with(function, value);
    }
  }
  // The executor's own settings show the server's folders.
  if (guard_of(context)) {
    throw_into_duckdb({ErrorKind::UndefinedObject,
                       "unrecognized configuration parameter " + arguments.front()->ToString(),
                       "SHOW ALL lists the settings."});
  }
  return function.function_info->Cast<ExecutorSettings>().bind(context, function, arguments);
}

}  // namespace

void adapt_session_functions(duckdb::ExtensionLoader& loader) {
  const auto function = [&](const char* name) -> ScalarFunction& {
    return loader.GetFunction(name).functions.functions.front();
  };
  function("version").SetBindCallback(bind_version);
  function("current_schema").SetBindCallback(bind_current_schema);
  function("current_schemas").SetBindCallback(bind_current_schemas);
  ScalarFunction& setting = function("current_setting");
  setting.function_info = duckdb::make_shared_ptr<ExecutorSettings>(setting.GetBindCallback());
  setting.SetBindCallback(bind_current_setting);
}

}  // namespace frazil::engine
