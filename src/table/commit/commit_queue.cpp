#include "table/commit/commit_queue.h"

#include <chrono>
#include <iterator>

namespace frazil::table {
namespace {

// Each rider adds to the time that the head of the line takes.
constexpr std::size_t kMaxRiders = 63;

}  // namespace

bool CommitQueue::enter(const std::string& table, const CancelCheck& check_cancelled, Rider* rider) {
  std::unique_lock lock(mutex_);
  Line& line = lines_[table];
  // Its own until it is in the line, and again once it has been carried: by then the line may be gone.
  Line own(1);
  const auto place = own.begin();
  place->rider = rider;
  place->carried_to = &own;
  line.splice(line.end(), own);
  const auto has_moved = [&] { return !own.empty() || place == line.begin(); };
  try {
    while (!place->wake.wait_for(lock, std::chrono::milliseconds(kCancelCheckIntervalMs), has_moved)) {
      if (!place->is_picked_up) check_cancelled();
    }
  } catch (...) {
    line.erase(place);
    throw;
  }
  return own.empty();
}

void CommitQueue::leave(const std::string& table) {
  const std::scoped_lock lock(mutex_);
  const auto found = lines_.find(table);
  Line& line = found->second;
  line.pop_front();
  if (line.empty()) {
    lines_.erase(found);
  } else {
    line.front().wake.notify_one();
  }
}

PickedUp::PickedUp(CommitQueue& queue, const std::string& table) : mutex_(queue.mutex_) {
  riders_.reserve(kMaxRiders);
  const std::scoped_lock lock(mutex_);
  line_ = &queue.lines_.at(table);
  for (auto place = std::next(line_->begin()); place != line_->end() && place->rider != nullptr; ++place) {
    if (riders_.size() == kMaxRiders) break;
    place->is_picked_up = true;
    riders_.push_back(place->rider);
  }
}

PickedUp::~PickedUp() {
  const std::scoped_lock lock(mutex_);
  auto next = std::next(line_->begin());
  for (const Rider* rider : riders_) {
    const auto place = next++;
    place->is_picked_up = false;
    if (rider->outcome == Outcome::Lost) continue;
    place->carried_to->splice(place->carried_to->end(), *line_, place);
    place->wake.notify_one();
  }
}

void CommitTurn::take(const std::set<std::string>& tables) {
  if (tables == held_) return;
  release();
  for (const std::string& table : tables) {
    queue_.enter(table, check_cancelled_);
    held_.insert(table);
  }
}

void CommitTurn::take_or_ride(const std::string& table, Rider& rider) {
  if (held_ == std::set{table}) return;
  release();
  if (queue_.enter(table, check_cancelled_, &rider)) held_.insert(table);
}

void CommitTurn::release() {
  for (const std::string& table : held_) queue_.leave(table);
  held_.clear();
}

}  // namespace frazil::table
