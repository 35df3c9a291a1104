#include "server/pgwire/wire_server.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <format>
#include <optional>
#include <thread>
#include <utility>

#include "base/random.h"
#include "server/pgwire/backend.h"
#include "server/pgwire/login.h"
#include "server/pgwire/replies.h"

namespace frazil::server::pgwire {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr int kWatchIntervalMs = 100;
constexpr milliseconds kStartupTime{10'000};
// How long a client that has stopped reading may hold up its end.
constexpr milliseconds kFarewellTime{2000};
constexpr milliseconds kStopTime{10'000};
// A full server must still hear requests to cancel, and tell the others in their own protocol that it is full.
constexpr std::size_t kMaxUnseated = 500;

Error reason_to_end(const Interrupter& interrupter, const Error& error) {
  // That a commit may have landed matters more than why the connection ends.
  if (error.kind() == ErrorKind::CommitUnknown) return error;
  if (interrupter.is_terminated())
    return {ErrorKind::ShuttingDown, "terminating connection due to administrator command"};
  if (!interrupter.has_waited_too_long()) return error;
  return {ErrorKind::IdleTransaction, "terminating connection due to idle-in-transaction timeout",
          "The transaction was rolled back. SHOW idle_in_transaction_session_timeout gives the limit."};
}

}  // namespace

struct WireServer::Connection {
  std::unique_ptr<Socket> socket;
  CancelKey key;
  Deadline deadline;  // at which it is cut off, unless it has logged in and may stay
  Interrupter interrupter;
  std::optional<std::string> user;  // once it has logged in, and has one of the limited seats
  std::atomic<bool> finished = false;
  std::jthread thread;  // last, so that it is joined before the rest goes
};

WireServer::WireServer(const sql::Services& services, Gate& gate, std::uint16_t port, WireLimits limits)
    : services_(services), gate_(gate), limits_(limits), listener_(gate.address, port) {}

WireServer::~WireServer() {
  while (!connections_.empty()) stop();
}

// Only this thread changes the list, so it may read it without the lock.
bool WireServer::stop() {
  const auto start = steady_clock::now();
  while (!connections_.empty() && steady_clock::now() < start + kStopTime) {
    for (Connection& connection : connections_) {
      connection.interrupter.terminate();
      connection.socket->shut_down_reading();
      if (steady_clock::now() > start + kFarewellTime) connection.socket->shut_down();
    }
    std::this_thread::sleep_for(milliseconds(5));
    watch();
  }
  return connections_.empty();
}

void WireServer::run(const std::function<bool()>& should_stop) {
  for (auto next_watch = steady_clock::now(); !should_stop();) {
    if (auto socket = listener_.accept(kWatchIntervalMs)) admit(std::move(socket));
    if (steady_clock::now() < next_watch) continue;
    watch();
    next_watch = steady_clock::now() + milliseconds(kWatchIntervalMs);
  }
}

void WireServer::admit(std::unique_ptr<Socket> socket) {
  const std::scoped_lock lock(mutex_);
  connections_.remove_if([](const Connection& connection) { return connection.finished.load(); });
  if (connections_.size() >= static_cast<std::size_t>(limits_.max_connections) + kMaxUnseated) {
    Channel channel(*socket);
    return send_fatal(channel, too_many_connections());
  }
  Connection& connection = connections_.emplace_back(std::move(socket));
  connection.key = {next_id_++, static_cast<std::uint32_t>(random_bits())};
  connection.deadline = steady_clock::now() + kStartupTime;
  try {
    connection.thread = std::jthread([this, &connection] {
      Channel channel(*connection.socket);
      serve(connection, channel);
      connection.socket->close();
      connection.finished = true;
    });
  } catch (const std::system_error&) {
    Channel channel(*connection.socket);
    send_fatal(channel, Error(ErrorKind::TooManyConnections, "the system has no thread for another connection"));
    connections_.pop_back();
  }
}

void WireServer::watch() {
  const std::scoped_lock lock(mutex_);
  connections_.remove_if([](const Connection& connection) { return connection.finished.load(); });
  for (Connection& connection : connections_) {
    if (steady_clock::now() > connection.deadline) connection.socket->shut_down();
    if (connection.interrupter.has_waited_too_long()) connection.socket->shut_down_reading();
    if (connection.socket->peer_has_left()) connection.interrupter.cancel();
    connection.interrupter.repeat();
  }
}

// The session is gone, and so has rolled back, by the time that the client hears of the end.
void WireServer::serve(Connection& connection, Channel& channel) {
  try {
    const auto startup = read_startup(channel, gate_.tls);
    if (const auto* key = std::get_if<CancelKey>(&startup)) return cancel(*key);
    const auto& parameters = std::get<StartupParameters>(startup);
    const sql::Identity identity = log_in(channel, parameters, gate_);
    take_seat(connection, identity.user);
    const engine::Peers peers{static_cast<std::int32_t>(connection.key.id),
                              [&](std::int64_t id, engine::Stop what) { return stop_for(identity, id, what); }};
    const sql::Visitor visitor{identity, gate_.policy, limits_.time, is_redshift_driver(parameters), peers};
    Backend(services_, visitor, channel, connection.interrupter).serve(parameters, connection.key);
  } catch (...) {
    send_fatal(channel, reason_to_end(connection.interrupter, current_error()));
  }
}

void WireServer::take_seat(Connection& connection, const std::string& user) {
  const std::scoped_lock lock(mutex_);
  const auto is_present = [](const Connection& other) { return other.user && !other.finished; };
  if (std::ranges::count_if(connections_, is_present) >= limits_.max_connections) throw too_many_connections();
  connection.user = user;
  connection.deadline = Deadline::max();
}

void WireServer::cancel(CancelKey key) {
  const std::scoped_lock lock(mutex_);
  const auto target = std::ranges::find(connections_, key, &Connection::key);
  if (target != connections_.end()) target->interrupter.cancel();
}

bool WireServer::stop_for(const sql::Identity& asker, std::int64_t id, engine::Stop what) {
  const std::scoped_lock lock(mutex_);
  const auto target = std::ranges::find_if(connections_, [id](const Connection& connection) {
    return static_cast<std::int32_t>(connection.key.id) == id && connection.user && !connection.finished;
  });
  if (target == connections_.end()) return false;
  if (target->user != asker.user) asker.require(sql::Role::Admin);
  if (what == engine::Stop::Statement) {
    target->interrupter.cancel();
  } else {
    target->interrupter.terminate();
    target->socket->shut_down_reading();
    target->deadline = std::min(target->deadline, steady_clock::now() + kFarewellTime);
  }
  return true;
}

Error WireServer::too_many_connections() const {
  return {ErrorKind::TooManyConnections,
          std::format("sorry, too many clients already: the limit is {} connections", limits_.max_connections),
          "Close some, or start the server with a higher --max-connections."};
}

}  // namespace frazil::server::pgwire
