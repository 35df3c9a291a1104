#include "stream/source/files/follower.h"

#include <algorithm>
#include <utility>

namespace frazil::stream {
namespace {

constexpr std::int64_t kRoundIntervalMs = 50;
// Listing takes at most one part in this many of the time.
constexpr std::int64_t kListingShare = 10;
// A backlog gives full batches even to a caller who will not wait.
constexpr std::int64_t kWorkMs = 100;
constexpr std::size_t kMaxOpenFiles = 128;
constexpr std::size_t kMaxRecentContents = 32;

// How long a file must be left alone before it is taken to be no copy in progress, to have no write in progress,
// to have no writer left once it is out of sight, and to have lost its writer in the middle of a line.
constexpr std::int64_t kCopiedMs = 1000;
constexpr std::int64_t kWrittenMs = 5000;
constexpr std::int64_t kDepartedMs = 60'000;
constexpr std::int64_t kAbandonedMs = 3'600'000;

constexpr std::int64_t kMaxHoldMs = 60'000;
constexpr std::int64_t kTroubleRetryMs = 60'000;

}  // namespace

Follower::Follower(std::string pattern, const std::string& position, const SourceContext& context)
    : pattern_(std::move(pattern)), context_(context), ledger_(position, context) {}

SourceBatch Follower::read(std::int64_t timeout_ms) {
  Clock& clock = context_.clock;
  const std::int64_t start = clock.now_ms();
  LineBatch lines;
  while (!lines.full() && clock.now_ms() - start <= std::max(timeout_ms, kWorkMs)) {
    if (round_.empty()) {
      if (!lines.empty()) break;
      clock.sleep_ms(std::max<std::int64_t>(0, std::min(next_round_ms_, start + timeout_ms) - clock.now_ms()));
      if (next_round_ms_ > start + timeout_ms) break;
      begin_round();
    } else {
      step(lines);
    }
  }
  SourceBatch batch = std::move(lines).finish();
  batch.position = ledger_.position();
  batch.warning = warning_;
  batch.lag.bytes = round_bytes_;
  if (round_.empty()) {
    batch.lag.ms = 0;
  } else if (const auto& cursor = files_[round_.front().status.key()].cursor; cursor && phase_ != Phase::Begin) {
    batch.lag.bytes = round_bytes_ - round_.front().status.size + cursor->bytes_left();
  }
  return batch;
}

std::string Follower::skip_files_before(std::int64_t time_ms) {
  begin_round();
  std::erase_if(round_, [&](const ListedFile& listed) { return listed.status.modified_ms() >= time_ms; });
  skipping_ = true;
  while (!round_.empty()) {
    if (context_.stop.stop_requested()) throw Error(ErrorKind::Cancelled, "the call was cancelled");
    LineBatch skipped;
    step(skipped);
  }
  return ledger_.position();
}

void Follower::begin_round() {
  const std::int64_t now = context_.clock.now_ms();
  auto listed = list_kin(pattern_);
  add_departed(listed, now);
  warning_.clear();
  for (auto& [key, file] : listed) {
    if (is_due(file, now)) {
      round_bytes_ += file.status.size;
      round_.push_back(std::move(file));
    }
  }
  std::ranges::sort(round_, {}, [](const ListedFile& file) { return std::tie(file.status.modified_ns, file.path); });
  next_round_ms_ = now + std::max(kRoundIntervalMs, (context_.clock.now_ms() - now) * kListingShare);
}

// A file that was deleted, or moved to another folder, is read on through its descriptor.
void Follower::add_departed(std::map<FileStatus::Key, ListedFile>& listed, std::int64_t now) {
  std::erase_if(files_, [&](const auto& entry) {
    const auto& [key, followed] = entry;
    if (listed.contains(key)) return false;
    if (!followed.file) return true;
    const FileStatus status = followed.file->status();
    if (status.stamp() == followed.read_stamp && now - status.changed_ms() > kDepartedMs) return true;
    listed[key] = {.path = followed.file->path(), .status = status, .kinship = Kinship::Neighbour};
    return false;
  });
}

bool Follower::is_due(const ListedFile& listed, std::int64_t now) {
  const FileStatus& status = listed.status;
  if (const auto known = files_.find(status.key()); known != files_.end()) {
    if (!known->second.trouble.empty()) warning_ = known->second.trouble;
    return status.stamp() != known->second.read_stamp || now >= known->second.retry_ms;
  }
  return (listed.kinship != Kinship::Neighbour || ledger_.has_owner(status.inode)) &&
         !ledger_.has_stamp(status.stamp());
}

void Follower::step(LineBatch& batch) {
  const ListedFile& listed = round_.front();
  Followed& followed = files_[listed.status.key()];
  try {
    if (work_on(listed, followed, batch)) return;
    followed.trouble.clear();
  } catch (const Error& error) {
    // An archive that is still being written looks truncated.
    const std::int64_t now = context_.clock.now_ms();
    const bool is_early = error.kind() == ErrorKind::FileNotFound ||
                          (error.kind() == ErrorKind::Corrupt && now - listed.status.changed_ms() < kWrittenMs);
    if (!is_early) warning_ = followed.trouble = error.message();
    followed.retry_ms = now + (error.kind() == ErrorKind::Corrupt && !is_early ? kTroubleRetryMs : kWrittenMs);
    followed.cursor.reset();
  }
  if (followed.file && (followed.file->is_archive() || !followed.accepted)) {
    followed.cursor.reset();
    followed.file.reset();
  }
  round_bytes_ -= listed.status.size;
  round_.pop_front();
  phase_ = Phase::Begin;
}

// Whether there is more to do for this file in this round.
bool Follower::work_on(const ListedFile& listed, Followed& followed, LineBatch& batch) {
  if (phase_ == Phase::Begin) return begin_file(listed, followed);
  if (phase_ == Phase::Search) {
    if (!followed.cursor->search(buffer_, recent_)) return true;
    phase_ = Phase::Read;
    if (may_read(listed, followed)) return true;
    followed.cursor.reset();
    return false;
  }
  const FileCursor::Progress progress = followed.cursor->read(buffer_, batch);
  if (progress == FileCursor::Progress::More) return true;
  if (progress == FileCursor::Progress::AtEnd) end_file(listed, followed, batch);
  if (auto content = followed.cursor->recent_content()) {
    std::erase_if(recent_, [&](const RecentContent& older) { return older.mark.id == content->mark.id; });
    recent_.push_back(*std::move(content));
    if (recent_.size() > kMaxRecentContents) recent_.erase(recent_.begin());
  }
  if (progress == FileCursor::Progress::Rewritten) {
    followed.cursor.reset();
    followed.retry_ms = 0;
  }
  return false;
}

bool Follower::begin_file(const ListedFile& listed, Followed& followed) {
  followed.read_stamp = listed.status.stamp();
  followed.retry_ms = kNever;
  if (!followed.file) {
    // While it was closed, its inode may have gone to another file.
    followed.accepted = false;
    auto file = std::make_shared<OpenFile>(listed.path);
    if (file->status().key() != listed.status.key()) {
      followed.retry_ms = 0;
      return false;
    }
    followed.file = std::move(file);
  }
  followed.file->rename(listed.path);
  keep_open(listed.status.key());
  if (followed.cursor && followed.cursor->resume()) {
    phase_ = Phase::Read;
    return true;
  }
  followed.cursor = std::make_unique<FileCursor>(followed.file, ledger_, context_.clock);
  phase_ = Phase::Search;
  return true;
}

bool Follower::may_read(const ListedFile& listed, Followed& followed) {
  followed.accepted = followed.accepted || listed.kinship == Kinship::Named || followed.cursor->has_mark() ||
                      (listed.kinship == Kinship::Rotated && listed.status.modified_ms() >= ledger_.since_ms());
  if (!followed.accepted) return false;
  // A busy log that begins as an older one did is never left alone, so the wait has an end.
  const std::int64_t now = context_.clock.now_ms();
  const std::int64_t held_ms = std::min(std::exchange(followed.held_ms, kNever), now);
  const std::int64_t copied_ms = std::min(listed.status.changed_ms() + kCopiedMs, held_ms + kMaxHoldMs);
  if (skipping_ || !followed.cursor->may_be_partial_copy() || now >= copied_ms) return true;
  followed.held_ms = held_ms;
  followed.retry_ms = copied_ms;
  return false;
}

void Follower::end_file(const ListedFile& listed, Followed& followed, LineBatch& batch) {
  const std::int64_t changed_ms = followed.file->status().changed_ms();
  const std::int64_t written_ms = changed_ms + kWrittenMs;
  const std::int64_t abandoned_ms = listed.kinship == Kinship::Named ? changed_ms + kAbandonedMs : written_ms;
  const std::int64_t now = context_.clock.now_ms();
  LastRecord last = LastRecord::Waits;
  if (now >= written_ms) last = LastRecord::GoesIfWhole;
  if (now >= abandoned_ms || followed.file->is_archive()) last = LastRecord::Goes;
  if (followed.cursor->end(last, batch)) followed.retry_ms = last == LastRecord::Waits ? written_ms : abandoned_ms;
}

void Follower::keep_open(FileStatus::Key key) {
  std::erase(open_, key);
  open_.push_back(key);
  if (open_.size() <= kMaxOpenFiles) return;
  if (const auto oldest = files_.find(open_.front()); oldest != files_.end()) {
    oldest->second.cursor.reset();
    oldest->second.file.reset();
  }
  open_.pop_front();
}

}  // namespace frazil::stream
