#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "sql/session.h"

namespace frazil::server::pgwire {

// How other threads stop a connection's work. Safe on any thread.
//
// A session can cancel only a statement that is running, and a request may come just before one starts. So a request
// stands, and is repeated, until the work that it met is over; and it never reaches later work.
class Interrupter {
 public:
  // The time for which a session is busy with one message.
  class Work {
   public:
    Work(Interrupter& interrupter, sql::Session& session);
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work();

   private:
    Interrupter& interrupter_;
  };

  // Cancels the work in hand, if there is any.
  void cancel();
  // Cancels that and all later work, because the connection is to end.
  void terminate();
  // Passes a standing request on to the session again.
  void repeat();

  // From now, the client has this long to send its next message. 0 lifts the limit.
  void limit_waiting(int timeout_ms);
  bool has_waited_too_long() const { return Clock::now() > wait_deadline_.load(); }

  bool is_terminated() const { return terminated_; }
  // Throws Cancelled if a request stands.
  void check() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;  // guards `busy_` and changes to `cancelled_`
  sql::Session* busy_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> terminated_ = false;
  std::atomic<Clock::time_point> wait_deadline_ = Clock::time_point::max();
};

}  // namespace frazil::server::pgwire
