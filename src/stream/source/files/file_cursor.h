#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "stream/source/files/ledger.h"
#include "stream/source/files/line_batch.h"
#include "stream/source/files/mark_search.h"

namespace frazil::stream {

// What becomes of a last record that nothing ends.
enum class LastRecord : std::uint8_t { Waits, GoesIfWhole, Goes };

// Reads one file from its longest mark on, and moves the mark with each record that it adds to a batch. Each call
// works through about one piece, with `buffer` as room for it.
class FileCursor {
 public:
  enum class Progress : std::uint8_t { More, AtEnd, Rewritten };

  FileCursor(std::shared_ptr<OpenFile> file, Ledger& ledger, const Clock& clock);

  // Looks for the file's mark, among the ledger's and those for a short copy of `recent`. Call it until it returns
  // true, and then `read`.
  bool search(std::span<char> buffer, std::span<const RecentContent> recent = {});
  bool has_mark() const { return mark_.has_value(); }
  // It has no mark of its own, and begins as longer content did, so what seems new may be on its way to that.
  // An archive that is on its way looks damaged instead.
  bool may_be_partial_copy() const {
    return ran_short_ && !file_->is_archive() && has_rest() && (!mark_ || mark_->owner == 0);
  }

  // Reads no further than the size that the file had at the start, or at the last `resume`.
  Progress read(std::span<char> buffer, LineBatch& batch);
  // Once `read` is at the end. Returns whether some of the file still waits.
  bool end(LastRecord last, LineBatch& batch);
  // Pins the mark where it is, so that this content stays known even after a longer file has gone on from it.
  void keep_mark();

  // After `end`, takes in what the file has gained. False if a new cursor must look at it afresh.
  bool resume();

  bool is_within_array() const { return is_within_array_; }
  std::int64_t bytes_left() const;
  std::optional<RecentContent> recent_content() const;

 private:
  void begin_search(std::span<char> buffer, std::span<const RecentContent> recent);
  void adopt(const Mark& found);
  bool has_rest() const;
  bool is_intact();
  void add(std::span<const SplitRecord> records, LineBatch& batch, bool torn = false);
  void add_last(LastRecord last, LineBatch& batch);

  std::shared_ptr<OpenFile> file_;
  Ledger& ledger_;
  const Clock& clock_;
  FileStatus status_;
  std::int64_t status_ms_;
  std::string head_;
  std::unique_ptr<MarkSearch> search_;
  std::optional<std::int64_t> size_;  // of the content searched, which for an archive shows only at its end
  bool ran_short_ = false;

  Trail trail_;
  std::int64_t fed_ = 0;
  std::optional<RecordSplitter> splitter_;  // none before the search is over, and after the last record
  std::optional<Mark> mark_;
  bool is_within_array_ = false;
  bool moved_ = false;  // since the start or the last `resume`
};

}  // namespace frazil::stream
