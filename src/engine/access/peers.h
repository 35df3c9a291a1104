#pragma once

#include <cstdint>
#include <functional>

namespace duckdb {
class ExtensionLoader;
}

namespace frazil::engine {

class Connection;

enum class Stop : std::uint8_t { Statement, Session };

// A session's place among the others of its server.
struct Peers {
  std::int32_t own_id = 0;
  // Called on any thread. Returns whether there is such a session, and throws if it is not this one's to stop.
  std::function<bool(std::int64_t id, Stop what)> stop;
};

void set_peers(Connection& connection, Peers peers);

// `pg_backend_pid`, `pg_cancel_backend` and `pg_terminate_backend`.
void register_peer_functions(duckdb::ExtensionLoader& loader);

}  // namespace frazil::engine
