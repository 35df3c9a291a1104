#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stream/source/files/mark.h"
#include "stream/source/files/open_file.h"
#include "stream/source/files/trail.h"

namespace frazil::stream {

// Finds the longest mark that holds for a file, by hashing its content a piece at a time.
class MarkSearch {
 public:
  // The trail has the file's first piece, and the candidates are in order of length.
  MarkSearch(const Trail& first, std::vector<Mark> candidates);

  // Whether the search is over.
  bool step(OpenFile& file, std::span<char> buffer);

  const std::optional<Mark>& found() const { return found_; }
  // Where the content ended, if that was before a candidate did.
  std::optional<std::int64_t> early_end() const {
    return has_candidates() ? std::optional(trail_.end()) : std::nullopt;
  }
  // It reaches at least as far as the mark.
  Trail take_trail() { return std::move(found_trail_); }

 private:
  bool has_candidates() const { return next_ < candidates_.size(); }
  void try_candidates(bool at_end);

  std::vector<Mark> candidates_;
  std::size_t next_ = 0;
  Trail trail_;
  Trail found_trail_;
  std::optional<Mark> found_;
};

// Content that was delivered a moment ago, with its last bytes. A copy taken while it grew ends where no mark does,
// and is known by these.
struct RecentContent {
  Mark mark;
  Trail trail;

  // The mark that would hold for a copy of this size, if the trail reaches that far back.
  std::optional<Mark> mark_for_copy(std::int64_t size) const;
};

}  // namespace frazil::stream
