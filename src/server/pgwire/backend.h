#pragma once

#include <map>
#include <memory>
#include <string>

#include "server/pgwire/channel.h"
#include "server/pgwire/interrupter.h"
#include "server/pgwire/portal.h"
#include "server/pgwire/startup.h"
#include "server/pgwire/wire_client.h"
#include "sql/session.h"

namespace frazil::server::pgwire {

// Answers one client's messages with a session of its own.
//
// The statements up to a Sync, or of one Query, are one transaction. A statement that stands alone is left to commit
// by itself, for only then may it be DDL, or be run again after a conflict.
class Backend {
 public:
  Backend(const sql::Services& services, const sql::Visitor& visitor, Channel& channel, Interrupter& interrupter);

  // Returns when the client says goodbye, and throws if the connection cannot go on.
  void serve(const StartupParameters& parameters, CancelKey key);

 private:
  Message next_message();
  void handle(const Message& message);
  void dispatch(const Message& message);
  void fail(const Error& error);
  void become_ready();

  void on_query(std::string_view body);
  void on_parse(const ParseRequest& request);
  void on_bind(const BindRequest& request);
  void on_describe(const Target& target);
  void on_execute(const ExecuteRequest& request);
  void on_close(const Target& target);

  void run(Portal& running, const ExecuteRequest& request);
  void start(Portal& portal, bool alone);
  void complete(const std::string& tag);
  void end_implicit();

  bool names_cursor(const std::string& portal) const;
  std::shared_ptr<Prepared> fetch_from(const std::string& cursor, std::optional<std::int64_t> rows) const;

  const std::shared_ptr<Prepared>& statement(const std::string& name);
  Portal& portal(const std::string& name);

  Channel& channel_;
  Interrupter& interrupter_;
  Driver driver_ = Driver::Postgres;
  PreparedStatements statements_;
  WireClient client_;
  sql::Session session_;
  ReportedSettings reported_;
  std::map<std::string, Portal> portals_;
  std::shared_ptr<const Prepared> subject_;  // whose text an error's position points into
  bool implicit_ = false;                    // between the session's `begin_implicit` and `end_implicit`
  bool skipping_ = false;                    // after an error in the extended protocol, until Sync
};

}  // namespace frazil::server::pgwire
