#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "table/commit/cancel_check.h"
#include "table/commit/open_changes.h"
#include "table/commit/rider.h"

namespace frazil::table {

// Lets the writers of one process commit to a table one at a time, in the order of their arrival, so that they
// neither race nor starve each other. Correctness never depends on it. Tables are named by UUID.
class CommitQueue {
 public:
  // Waits for the head of the line. A writer that is cancelled leaves it. So does a `rider` whose outcome another
  // writer has settled, and then this returns false.
  bool enter(const std::string& table, const CancelCheck& check_cancelled, Rider* rider = nullptr);
  void leave(const std::string& table);

  // The writers that have yet to join a line.
  OpenChanges& open_changes() { return open_changes_; }

 private:
  friend class PickedUp;

  struct Place;
  using Line = std::list<Place>;
  struct Place {
    std::condition_variable wake;  // of its own, so that no other writer is woken
    Rider* rider = nullptr;
    bool is_picked_up = false;
    Line* carried_to = nullptr;  // where it is moved when its rider's outcome is settled
  };

  std::mutex mutex_;
  std::map<std::string, Line> lines_;  // only tables with a writer
  OpenChanges open_changes_;
};

// The riders that wait right behind the head of a line, for which this is made. While it lives, they stay there even
// if they are cancelled. Afterwards, those that are still Lost wait on.
class PickedUp {
 public:
  PickedUp(CommitQueue& queue, const std::string& table);
  ~PickedUp();
  PickedUp(const PickedUp&) = delete;
  PickedUp& operator=(const PickedUp&) = delete;

  std::span<Rider* const> riders() const { return riders_; }

 private:
  std::mutex& mutex_;
  CommitQueue::Line* line_ = nullptr;
  std::vector<Rider*> riders_;
};

// One writer's place at the head of some tables' queues.
class CommitTurn {
 public:
  explicit CommitTurn(CommitQueue& queue, CancelCheck check_cancelled = never_cancelled)
      : queue_(queue), check_cancelled_(std::move(check_cancelled)) {}
  ~CommitTurn() { release(); }
  CommitTurn(const CommitTurn&) = delete;
  CommitTurn& operator=(const CommitTurn&) = delete;

  // Waits until it holds exactly these tables. All writers take them in one order, so there is no deadlock.
  void take(const std::set<std::string>& tables);
  // The same for one table, unless another writer settles the rider's outcome first: then it holds none.
  void take_or_ride(const std::string& table, Rider& rider);

  // For the other waits of the same writer.
  const CancelCheck& cancel_check() const { return check_cancelled_; }

 private:
  void release();

  CommitQueue& queue_;
  CancelCheck check_cancelled_;
  std::set<std::string> held_;
};

}  // namespace frazil::table
