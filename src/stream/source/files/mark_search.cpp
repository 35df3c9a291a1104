#include "stream/source/files/mark_search.h"

#include "stream/schema/json_characters.h"

namespace frazil::stream {
namespace {

// Whether what follows a torn mark belongs to its record: more of its line, or another line of an indented one.
bool record_goes_on(const Trail& trail, std::int64_t length) {
  const std::string_view rest = trail.between(length, trail.end());
  const std::size_t next = rest.find_first_not_of("\r\n");
  if (next == std::string_view::npos) return false;
  const std::string_view before = trail.between(trail.begin(), length);
  if (next == 0 && !before.ends_with('\n')) return true;
  if (!std::string_view(" \t\",]}").contains(rest[next])) return false;
  // An indented object is the next record, unless a value is due.
  const std::string_view torn = without_trailing_blanks(before);
  return !without_leading_blanks(rest).starts_with('{') || torn.ends_with('[') || torn.ends_with(':') ||
         torn.ends_with(',');
}

}  // namespace

MarkSearch::MarkSearch(const Trail& first, std::vector<Mark> candidates)
    : candidates_(std::move(candidates)), trail_(first), found_trail_(first) {}

bool MarkSearch::step(OpenFile& file, std::span<char> buffer) {
  try_candidates(false);
  if (!has_candidates()) return true;
  const auto piece = file.read(trail_.end(), buffer);
  if (!piece) return false;
  if (piece->empty()) try_candidates(true);
  trail_.add(*piece);
  return piece->empty();
}

// A candidate waits for the byte after it, which decides whether a torn mark holds.
void MarkSearch::try_candidates(bool at_end) {
  std::int64_t hashed = trail_.begin();
  RunningHash hash = trail_.hash_before(hashed);
  bool matched = false;
  for (; has_candidates() && candidates_[next_].length < trail_.end() + (at_end ? 1 : 0); ++next_) {
    const Mark& mark = candidates_[next_];
    hash.add(trail_.between(hashed, mark.length));
    hashed = mark.length;
    if (hash.value() != mark.hash || (mark.torn && record_goes_on(trail_, mark.length))) continue;
    // Of two marks on the same bytes, the one that can move saves making a third.
    if (!found_ || found_->length < mark.length || mark.owner != 0) found_ = mark;
    matched = true;
  }
  if (matched) found_trail_ = trail_;
}

std::optional<Mark> RecentContent::mark_for_copy(std::int64_t size) const {
  // Only between lines is it known where a record ends.
  if (size <= trail.begin() || size >= mark.length || mark.state != SplitState::Lines) return std::nullopt;
  const std::size_t line_end = trail.between(trail.begin(), size).rfind('\n');
  if (line_end == std::string_view::npos) return std::nullopt;
  const std::int64_t length = trail.begin() + static_cast<std::int64_t>(line_end) + 1;
  return Mark{.length = length, .hash = trail.hash_before(length).value(), .state = mark.state};
}

}  // namespace frazil::stream
