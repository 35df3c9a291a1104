#pragma once

#include <cstdint>
#include <mutex>
#include <type_traits>

#include "base/error.h"

namespace frazil::faults {

inline constexpr const char* kCause = "a planned fault";

enum class Call : std::uint8_t {
  Plain,       // to the store or the catalog, leaving nothing behind
  FileChange,  // finishes or removes a file
  Commit,      // changes the catalog
  DiskGrowth,  // a system call that needs space
  DiskSync,
};

enum class Fault : std::uint8_t {
  Once,         // one call to the store or the catalog fails
  FromThenOn,   // and so does every later one, which to the files is a crash
  AfterEffect,  // one change is made, and then reported as failed
  Unanswered,   // a commit is made, and from then on every call fails
  FullDisk,     // no file or folder can grow any more, the catalog's included
  FailedSync,   // one fsync fails, and makes nothing durable
};

// Decides which calls fail. Safe on any thread.
class FaultPlan {
 public:
  enum class Verdict : std::uint8_t { Pass, Fail, FailAfterEffect };

  // The fault strikes the nth call that it can, counting from 1.
  void arm(Fault fault, int nth) {
    const std::scoped_lock lock(mutex_);
    fault_ = fault;
    left_ = nth;
    is_armed_ = true;
  }

  // Returns whether it struck.
  bool disarm() {
    const std::scoped_lock lock(mutex_);
    is_armed_ = false;
    return left_ == 0;
  }

  Verdict judge(Call call) {
    const std::scoped_lock lock(mutex_);
    if (!is_armed_) return Verdict::Pass;
    if (left_ == 0) return lingers(call) ? Verdict::Fail : Verdict::Pass;
    if (!can_strike(call) || --left_ > 0) return Verdict::Pass;
    return fault_ == Fault::AfterEffect || fault_ == Fault::Unanswered ? Verdict::FailAfterEffect : Verdict::Fail;
  }

  // Makes a call to the store or the catalog, or fails as their contracts allow.
  template <typename Work>
  std::invoke_result_t<Work> pass(Call call, const Work& work) {
    const Verdict verdict = judge(call);
    if (verdict == Verdict::Pass) return work();
    if (verdict == Verdict::Fail) throw Error(ErrorKind::Io, kCause);
    work();
    throw Error(call == Call::Commit ? ErrorKind::CommitUnknown : ErrorKind::Io, kCause);
  }

 private:
  static bool is_to_disk(Call call) { return call == Call::DiskGrowth || call == Call::DiskSync; }

  bool can_strike(Call call) const {
    if (fault_ == Fault::AfterEffect) return call == Call::FileChange || call == Call::Commit;
    if (fault_ == Fault::Unanswered) return call == Call::Commit;
    if (fault_ == Fault::FullDisk) return call == Call::DiskGrowth;
    if (fault_ == Fault::FailedSync) return call == Call::DiskSync;
    return !is_to_disk(call);
  }

  bool lingers(Call call) const {
    if (fault_ == Fault::FullDisk) return call == Call::DiskGrowth;
    return (fault_ == Fault::FromThenOn || fault_ == Fault::Unanswered) && !is_to_disk(call);
  }

  std::mutex mutex_;  // guards all below
  Fault fault_ = Fault::Once;
  int left_ = 0;
  bool is_armed_ = false;
};

}  // namespace frazil::faults
