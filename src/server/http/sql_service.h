#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "server/gate.h"
#include "server/http/route.h"
#include "sql/services.h"
#include "sql/visitor.h"

namespace frazil::server {

// SQL on the HTTP port, with the roles, reach and time limits of the PostgreSQL port. It outlives its routes.
class SqlService {
 public:
  SqlService(const sql::Services& services, const Gate& gate, int max_running, sql::TimeLimits limits);

  // POST /sql and DELETE /sql/{id}
  std::vector<Route> routes();

  // Cancels what runs, and refuses more. Returns false if some statement has not ended in time.
  bool stop();

 private:
  struct Running {
    std::string user;
    std::string id;  // of the client's choosing; empty if it gave none
    std::atomic<bool> is_cancelled = false;
  };
  class Seat;

  Reply run(const Request& request);
  Reply cancel(const Request& request);

  sql::Services services_;
  const Gate& gate_;
  int max_running_;
  sql::TimeLimits limits_;
  std::mutex mutex_;  // guards the rest
  std::condition_variable seat_freed_;
  std::list<Running> running_;
  bool is_stopping_ = false;
};

}  // namespace frazil::server
