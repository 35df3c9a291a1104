#include "stream/source/files/file_cursor.h"

#include <algorithm>
#include <array>

#include "base/random.h"
#include "iceberg/json_reader.h"

namespace frazil::stream {
namespace {

// A file up to this size is hashed whole whenever it changes. A larger one that grew is taken to be the same file if
// its first and last bytes are.
constexpr std::int64_t kRehashBytes = std::int64_t{1} << 20U;
constexpr std::int64_t kGuardBytes = 4096;
// A file can change again within one tick of its file system's clock, and keep its stamp.
constexpr std::int64_t kStampAgeMs = 2000;

bool is_whole_object(std::string_view record) {
  bool is_object = false;
  try {
    iceberg::read_json(record, [&](const iceberg::Json& json) { is_object = iceberg::is_json_object(json); });
  } catch (const Error&) {
    return false;
  }
  return is_object;
}

}  // namespace

FileCursor::FileCursor(std::shared_ptr<OpenFile> file, Ledger& ledger, const Clock& clock)
    : file_(std::move(file)), ledger_(ledger), clock_(clock), status_(file_->status()), status_ms_(clock.now_ms()) {}

bool FileCursor::search(std::span<char> buffer, std::span<const RecentContent> recent) {
  if (!search_) begin_search(buffer, recent);
  if (!search_->step(*file_, buffer)) return false;
  const std::unique_ptr<MarkSearch> ended = std::move(search_);
  if (!size_ && !recent.empty() && ended->early_end()) {
    size_ = ended->early_end();
    return false;  // to search again, for a copy of that size
  }

  trail_ = ended->take_trail();
  if (const std::optional<Mark>& found = ended->found()) adopt(*found);
  splitter_.emplace(SplitPosition{.offset = fed_, .state = mark_ ? mark_->state : SplitState::Start});
  return true;
}

void FileCursor::begin_search(std::span<char> buffer, std::span<const RecentContent> recent) {
  trail_ = {};
  trail_.add(file_->read(0, buffer).value_or(""));
  head_ = trail_.between(0, trail_.end()).substr(0, kHeadBytes);
  if (!file_->is_archive()) {
    size_ = std::max(status_.size, trail_.end());
  } else if (trail_.end() < std::ssize(buffer)) {
    size_ = trail_.end();
  }
  std::vector<Mark> candidates = ledger_.candidates(head_);
  if (const std::optional<std::int64_t> size = size_) {
    // No more is hashed than could match.
    ran_short_ = std::erase_if(candidates, [&](const Mark& mark) { return mark.length > *size; }) > 0;
    for (const RecentContent& content : recent) {
      if (const std::optional<Mark> mark = content.mark_for_copy(*size))
        candidates.insert(std::ranges::lower_bound(candidates, mark->length, {}, &Mark::length), *mark);
    }
  }
  search_ = std::make_unique<MarkSearch>(trail_, std::move(candidates));
}

// A mark that this file rests on must not move away with another.
void FileCursor::adopt(const Mark& found) {
  mark_ = found;
  fed_ = found.length;
  if (found.id == 0) {
    mark_->id = random_bits();
    mark_->head = head_key(head_, found.length);
    ledger_.put(*mark_);
  } else if (found.owner != status_.inode) {
    keep_mark();
  }
}

FileCursor::Progress FileCursor::read(std::span<char> buffer, LineBatch& batch) {
  if (!splitter_) return Progress::AtEnd;
  RecordSplitter& splitter = *splitter_;
  if (fed_ == trail_.end()) {
    if (!file_->is_archive() && fed_ >= status_.size) return Progress::AtEnd;
    const auto piece = file_->read(fed_, buffer);
    if (!piece) return Progress::More;
    // Checked after reading, since the file may have been truncated and filled again just before.
    if (!file_->is_archive() && !is_intact()) return Progress::Rewritten;
    if (piece->empty()) return Progress::AtEnd;
    if (head_.size() < kHeadBytes) head_ += piece->substr(0, kHeadBytes - head_.size());
    trail_.add(*piece);
  }
  try {
    add(splitter.feed(trail_.between(fed_, trail_.end())), batch);
  } catch (const Error& error) {
    throw error.in(file_->path());
  }
  fed_ = trail_.end();
  is_within_array_ = splitter.is_within_array();
  return Progress::More;
}

bool FileCursor::end(LastRecord last, LineBatch& batch) {
  if (last != LastRecord::Waits && has_rest()) add_last(last, batch);
  const bool waits = last != LastRecord::Goes && has_rest();
  // Only a mark that moved anyway gets a stamp: a file with nothing new is no reason to commit.
  if (mark_ && moved_ && !waits && status_ms_ - status_.changed_ms() > kStampAgeMs) {
    mark_->stamp = status_.stamp();
    ledger_.put(*mark_);
  }
  trail_.shrink();
  return waits;
}

void FileCursor::add_last(LastRecord last, LineBatch& batch) {
  if (!splitter_) return;
  const std::span<const SplitRecord> records = splitter_->finish();
  is_within_array_ = splitter_->is_within_array();
  if (records.empty() || is_whole_object(records.back().bytes)) {
    add(records, batch);
  } else if (last == LastRecord::Goes) {
    add(records.first(records.size() - 1), batch);
    keep_mark();
    add(records.last(1), batch, true);
  }
  splitter_.reset();
}

void FileCursor::keep_mark() {
  if (!mark_) return;
  mark_->owner = 0;
  ledger_.put(*mark_);
}

bool FileCursor::resume() {
  if (!splitter_ || file_->is_archive() || fed_ < kRehashBytes || !mark_) return false;
  Mark& mark = *mark_;
  const std::int64_t now = clock_.now_ms();
  const FileStatus status = file_->status();
  if ((status.size <= status_.size && status.modified_ns != status_.modified_ns) || !is_intact()) return false;

  // Meanwhile a copy may have pinned the mark, or have been read further.
  std::array<char, kHeadBytes> head{};
  if (file_->read(0, head) != head_) return false;
  for (const Mark& other : ledger_.candidates(head_)) {
    if (other.id == mark.id) mark = other;
    if (other.length > mark.length && other.length <= status.size) return false;
  }
  status_ = status;
  status_ms_ = now;
  moved_ = false;
  return true;
}

std::int64_t FileCursor::bytes_left() const { return std::max<std::int64_t>(0, status_.size - file_->disk_offset()); }

std::optional<RecentContent> FileCursor::recent_content() const {
  if (!mark_ || !moved_) return std::nullopt;
  return RecentContent{.mark = *mark_, .trail = trail_};
}

bool FileCursor::has_rest() const {
  const std::int64_t marked = mark_ ? mark_->length : 0;
  return marked < trail_.begin() || (!file_->is_archive() && trail_.end() < status_.size) ||
         trail_.between(marked, trail_.end()).find_first_not_of(" \t\r\n") != std::string_view::npos;
}

bool FileCursor::is_intact() {
  std::array<char, kGuardBytes> buffer{};
  const std::int64_t from = std::max(trail_.begin(), fed_ - kGuardBytes);
  return file_->read(from, std::span(buffer).first(static_cast<std::size_t>(fed_ - from))) ==
         trail_.between(from, fed_);
}

void FileCursor::add(std::span<const SplitRecord> records, LineBatch& batch, bool torn) {
  if (records.empty()) return;
  batch.add(file_->path(), records, trail_, clock_.now_ms());
  // A record is seen to have ended only at the next one, so blanks alone lie between its end and the trail.
  const std::int64_t length = std::max(records.back().end.offset, trail_.begin());
  const std::uint64_t id = mark_ && mark_->owner != 0 ? mark_->id : random_bits();
  mark_ = Mark{.id = id,
               .head = head_key(head_, length),
               .length = length,
               .hash = trail_.hash_before(length).value(),
               .state = records.back().end.state,
               .torn = torn,
               .owner = torn ? 0 : status_.inode};
  moved_ = true;
  ledger_.put(*mark_);
}

}  // namespace frazil::stream
