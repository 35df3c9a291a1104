#pragma once

#include <atomic>

#include "engine/access/peers.h"
#include "engine/duck.h"
#include "table/access/policy.h"

namespace frazil::engine {

// Who is at the other end of a connection, for code that DuckDB calls.
struct VisitorState final : duckdb::ClientContextState {
  static VisitorState& of(ClientContext& context) {
    return *context.registered_state->GetOrCreate<VisitorState>("frazil.visitor");
  }

  std::string user = "admin";
  Peers peers;
  std::atomic<std::shared_ptr<const table::PathGuard>> guard;
};

}  // namespace frazil::engine
