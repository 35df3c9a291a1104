#include "engine/access/peers.h"

#include "engine/access/visitor_state.h"
#include "engine/connection.h"
#include "engine/errors.h"

namespace frazil::engine {
namespace {

ExpressionPtr bind_own_id(duckdb::FunctionBindExpressionInput& input) {
  return make_uniq<duckdb::BoundConstantExpression>(
      duckdb::Value::INTEGER(VisitorState::of(input.context).peers.own_id));
}

duckdb::ScalarFunction stop_function(const char* name, Stop what) {
  const auto run = [what](DataChunk& input, duckdb::ExpressionState& state, Vector& result) {
    const Peers& peers = VisitorState::of(state.GetContext()).peers;
    duckdb::UnaryExecutor::Execute<std::int64_t, bool>(input.data[0], result, input.size(), [&](std::int64_t id) {
      return peers.stop && called_by_duckdb([&] { return peers.stop(id, what); });
    });
  };
  duckdb::ScalarFunction function(name, {LogicalType::BIGINT}, LogicalType::BOOLEAN, run);
  function.SetVolatile();  // or else planning would call it
  function.SetFallible();
  return function;
}

}  // namespace

void set_peers(Connection& connection, Peers peers) { VisitorState::of(connection.context()).peers = std::move(peers); }

void register_peer_functions(duckdb::ExtensionLoader& loader) {
  duckdb::ScalarFunction own_id("pg_backend_pid", {}, LogicalType::INTEGER, nullptr);
  own_id.SetBindExpressionCallback(bind_own_id);
  loader.RegisterFunction(std::move(own_id));
  loader.RegisterFunction(stop_function("pg_cancel_backend", Stop::Statement));
  loader.RegisterFunction(stop_function("pg_terminate_backend", Stop::Session));
}

}  // namespace frazil::engine
