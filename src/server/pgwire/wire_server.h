#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <string>

#include "server/gate.h"
#include "server/pgwire/startup.h"
#include "server/socket.h"
#include "sql/services.h"
#include "sql/visitor.h"

namespace frazil::server::pgwire {

struct WireLimits {
  int max_connections = 0;
  sql::TimeLimits time;
};

// The PostgreSQL port. Each connection has a thread, and the thread that calls `run` accepts and watches them.
class WireServer {
 public:
  // Throws Io if the port cannot be had.
  WireServer(const sql::Services& services, Gate& gate, std::uint16_t port, WireLimits limits);
  // Stops, however long that takes.
  ~WireServer();

  std::uint16_t port() const { return listener_.port(); }

  // Serves until `should_stop`, which is asked several times a second.
  void run(const std::function<bool()>& should_stop);

  // Cancels running statements, rolls back open transactions, and tells their clients why. Returns false if some
  // statement has not ended in time: the executor heeds no request while it plans, or computes a single value.
  bool stop();

 private:
  struct Connection;

  void admit(std::unique_ptr<Socket> socket);
  void watch();
  void serve(Connection& connection, Channel& channel);
  void take_seat(Connection& connection, const std::string& user);
  void cancel(CancelKey key);
  bool stop_for(const sql::Identity& asker, std::int64_t id, engine::Stop what);
  Error too_many_connections() const;

  sql::Services services_;
  Gate& gate_;
  WireLimits limits_;
  Listener listener_;
  std::uint32_t next_id_ = 1;
  std::mutex mutex_;  // guards the list, and each connection's seat and deadline
  std::list<Connection> connections_;
};

}  // namespace frazil::server::pgwire
