#pragma once

#include "engine/access/peers.h"
#include "sql/role.h"
#include "table/access/policy.h"

namespace frazil::sql {

// The most that a session may set its timeouts to, and what they start as. 0 is no limit.
struct TimeLimits {
  int statement_ms = 0;
  int idle_transaction_ms = 0;
};

// A client that came over the network. A session without one has the access of the process's own user.
struct Visitor {
  Identity identity;
  const table::AccessPolicy& policy;
  TimeLimits limits;
  bool is_redshift_driver = false;
  engine::Peers peers;
};

}  // namespace frazil::sql
