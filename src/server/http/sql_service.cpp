#include "server/http/sql_service.h"

#include <chrono>
#include <format>
#include <functional>
#include <stop_token>
#include <thread>
#include <utility>

#include "base/number_text.h"
#include "base/text.h"
#include "server/http/screening.h"
#include "server/http/sql_reply.h"
#include "server/http/sql_script.h"

namespace frazil::server {
namespace {

constexpr std::string_view kSqlType = "application/sql";
constexpr std::size_t kUsualRows = 1000;
constexpr std::size_t kMostRows = 100'000;
constexpr std::chrono::milliseconds kCancelInterval{50};
constexpr std::chrono::seconds kSqlStopTime{10};

// Besides the check of Origin: no form can send this type, and a browser sends it for another site's script only with
// a leave that this server never gives.
void check_sql_type(const Request& request) {
  const std::string type = field_value(request.headers, "content-type");
  if (equals_ignoring_case(type.substr(0, type.find_first_of("; ")), kSqlType)) return;
  throw Error(ErrorKind::Unsupported, std::format("the body must be SQL, sent with Content-Type: {}", kSqlType));
}

std::size_t row_limit(const Request& request) {
  const auto given = request.query.find("max_rows");
  if (given == request.query.end()) return kUsualRows;
  const auto rows = parse_number<std::size_t>(given->second);
  if (rows && *rows <= kMostRows) return *rows;
  throw Error(ErrorKind::InvalidArgument, std::format("max_rows must be a number from 0 to {}", kMostRows),
              "The PostgreSQL port gives results of any size.");
}

// Cancels the script whenever `should_stop`, for as long as the thread lives.
std::jthread watch_script(SqlScript& script, std::function<bool()> should_stop) {
  return std::jthread([&script, should_stop = std::move(should_stop)](const std::stop_token& ending) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any tick;
    while (!tick.wait_for(lock, ending, kCancelInterval, [&] { return ending.stop_requested(); })) {
      if (should_stop()) script.cancel();
    }
  });
}

}  // namespace

// A request's place among those that run.
class SqlService::Seat {
 public:
  Seat(SqlService& service, std::string user, std::string id) : service_(service) {
    const std::scoped_lock lock(service_.mutex_);
    if (service_.is_stopping_) throw Error(ErrorKind::ShuttingDown, "the server is stopping");
    if (std::cmp_greater_equal(service_.running_.size(), service_.max_running_)) {
      throw Error(ErrorKind::TooManyConnections,
                  std::format("too many SQL requests are running: the limit is {}", service_.max_running_),
                  "Try again, or start the server with a higher --max-connections.");
    }
    place_ = service_.running_.emplace(service_.running_.end(), std::move(user), std::move(id));
  }
  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;

  ~Seat() {
    const std::scoped_lock lock(service_.mutex_);
    service_.running_.erase(place_);
    service_.seat_freed_.notify_all();
  }

  bool is_cancelled() const { return place_->is_cancelled; }

 private:
  SqlService& service_;
  std::list<Running>::iterator place_;
};

SqlService::SqlService(const sql::Services& services, const Gate& gate, int max_running, sql::TimeLimits limits)
    : services_(services), gate_(gate), max_running_(max_running), limits_(limits) {}

// Any user may call: the session judges each statement by the role.
std::vector<Route> SqlService::routes() {
  return {{"POST", "/sql", [this](const Request& request) { return run(request); }, sql::Role::Reader},
          {"DELETE", "/sql/{id}", [this](const Request& request) { return cancel(request); }, sql::Role::Reader}};
}

bool SqlService::stop() {
  std::unique_lock lock(mutex_);
  is_stopping_ = true;
  for (Running& running : running_) running.is_cancelled = true;
  return seat_freed_.wait_for(lock, kSqlStopTime, [this] { return running_.empty(); });
}

Reply SqlService::run(const Request& request) {
  check_sql_type(request);
  const sql::Visitor visitor{caller_of(request.headers, gate_), gate_.policy, limits_};
  const Seat seat(*this, visitor.identity.user, field_value(request.query, "id"));
  SqlScript script(services_, visitor, row_limit(request));
  const std::jthread watcher = watch_script(script, [&] { return seat.is_cancelled() || request.peer_has_left(); });
  return sql_reply(script.run(request.body), request.body);
}

// The request that is cancelled still gets its reply, which alone can tell what was committed.
Reply SqlService::cancel(const Request& request) {
  const std::string user = caller_of(request.headers, gate_).user;
  const std::string id = request.segment("id");
  bool is_found = false;
  const std::scoped_lock lock(mutex_);
  for (Running& running : running_) {
    if (running.user != user || running.id != id) continue;
    running.is_cancelled = true;
    is_found = true;
  }
  if (is_found) return {.status = HttpStatus::NoContent};
  return error_reply(HttpStatus::NotFound, "no request of yours is running with the id " + quote_name(id));
}

}  // namespace frazil::server
