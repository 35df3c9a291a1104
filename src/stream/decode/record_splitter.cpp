#include "stream/decode/record_splitter.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "stream/schema/json_characters.h"

namespace frazil::stream {
namespace {

// Enough to tell a record that is too large from one that fits and ends in a carriage return.
constexpr std::size_t kMaxHeldBytes = kMaxRecordBytes + 2;
constexpr std::size_t kMaxHeadBytes = std::size_t{64} << 10;
// More zeros than a registry's frame begins with.
constexpr std::string_view kShortestHole("\0\0\0\0\0\0\0\0", 8);

// JSON begins with an ASCII character, which the wider encodings pad with zeros.
bool is_wide_encoding(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\0\0\xFE\xFF"sv)) return true;
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    // A line feed ends the wait for more of the input, so what follows one may not have come.
    return head.size() == 2 || head[2] == '\n' || head.substr(2, 2).contains('\0');
  }
  return std::ranges::any_of(std::initializer_list{"{\0"sv, "[\0"sv, "\0{"sv, "\0["sv, "\0\0\0{"sv, "\0\0\0["sv},
                             [&](std::string_view start) { return head.starts_with(start); });
}

// By gzip, zstd, zip, xz, bzip2 or lz4.
bool is_compressed(std::string_view head) {
  return std::ranges::any_of(
      std::initializer_list{"\x1F\x8B\x08", "\x28\xB5\x2F\xFD", "PK\x03\x04", "\3757zX", "BZh", "\x04\x22\x4D\x18"},
      [&](std::string_view start) { return head.starts_with(start); });
}

// Whether a bracket at the start opens an array of records, or only a bad first line such as "[INFO] started".
// Nothing if it is too early to tell.
std::optional<SplitState> first_state(std::string_view head, bool ended) {
  const auto if_ended = [&](SplitState state) { return ended ? std::optional(state) : std::nullopt; };
  const std::string_view text = without_leading_blanks(without_byte_order_mark(head));
  if (text.empty() || (head.size() < 4 && !head.contains('\n'))) return if_ended(SplitState::Values);
  if (text.front() != '[') return SplitState::Values;

  const std::size_t line_end = std::min(text.find('\n'), text.size());
  const std::string_view line = without_leading_blanks(without_trailing_blanks(text.substr(1, line_end - 1)));
  if (line.starts_with('{') || line.starts_with(']')) return SplitState::Values;
  if (line_end < text.size() && (line.empty() || line.ends_with(','))) return SplitState::Values;
  const std::string_view rest = without_leading_blanks(text.substr(line_end));
  if (!rest.empty()) return rest.starts_with(']') || rest.starts_with(',') ? SplitState::Values : SplitState::Lines;
  return if_ended(line.ends_with(']') || head.size() == kMaxHeadBytes ? SplitState::Values : SplitState::Lines);
}

std::string_view without_carriage_return(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// Among whole lines, only a brace on a line of its own opens a longer record: so a line that was cut short is
// reported at once, with no wait for the next.
bool may_open_long_record(std::string_view line, SplitState state) {
  if (line.ends_with('}') || line.size() > kMaxRecordBytes) return false;
  const std::string_view text = without_leading_blanks(without_trailing_blanks(line));
  return state == SplitState::Lines ? text == "{" : text.starts_with('{');
}

}  // namespace

std::span<const SplitRecord> RecordSplitter::feed(std::string_view piece) {
  records_.clear();
  joined_.clear();
  if (state_ == SplitState::Start) {
    begin_input(piece, false);
  } else {
    split(piece);
  }
  return records_;
}

std::span<const SplitRecord> RecordSplitter::finish() {
  feed({});
  if (state_ == SplitState::Start) begin_input({}, true);
  if (phase_ == Phase::Between && !filler_.empty()) phase_ = Phase::Line;
  if (phase_ == Phase::Value && scanner_.bytes_past_line() >= 0) {
    end_cut_short();
  } else if (phase_ != Phase::Between) {
    if (phase_ == Phase::Line) state_ = SplitState::Lines;
    emit(without_carriage_return(text_before(offset_)), offset_);
  }
  return records_;
}

void RecordSplitter::begin_input(std::string_view piece, bool ended) {
  if (!head_.empty()) piece = head_.append(piece);
  const std::optional state = first_state(piece.substr(0, kMaxHeadBytes), ended || piece.size() >= kMaxHeadBytes);
  if (!state) {
    if (head_.empty()) head_ = piece;
    return;
  }
  if (is_wide_encoding(piece)) {
    throw Error(ErrorKind::InvalidEncoding, "the input is UTF-16 or UTF-32, and JSON records must be UTF-8",
                "Convert it first, for example with: iconv -f UTF-16 -t UTF-8");
  }
  if (is_compressed(piece)) {
    throw Error(ErrorKind::InvalidEncoding, "the input is compressed",
                "Unpack it first. A file is inflated if its name ends in .gz or .zst.");
  }
  state_ = *state;
  const std::string_view text = without_byte_order_mark(piece);
  offset_ += std::ssize(piece) - std::ssize(text);
  begin_ = offset_;
  split(text);
}

void RecordSplitter::split(std::string_view piece) {
  piece_ = piece;
  while (cursor_ < piece_.size()) {
    if (phase_ == Phase::Between) skip_between();
    if (phase_ == Phase::Line) read_line();
    if (phase_ == Phase::Value) read_value();
  }
  if (begin_ < offset_) {
    text_before(here());
  } else {
    held_ = text_before(here());
  }
  offset_ = here();
  piece_ = {};
  cursor_ = 0;
}

void RecordSplitter::skip_between() {
  for (; cursor_ < piece_.size(); ++cursor_) {
    const char c = piece_[cursor_];
    if (state_ != SplitState::Array && (c == '\0' || c == kByteOrderMark.front() || !filler_.empty())) {
      if (skip_filler(c)) continue;
      phase_ = Phase::Line;
      return;
    }
    if (c != '\n' && is_blank(c)) {
      ++indent_;
      continue;
    }
    if (state_ == SplitState::Values && c == '[') {
      state_ = SplitState::Array;
    } else if (state_ == SplitState::Array && c == ']') {
      state_ = SplitState::Values;
    } else if (state_ == SplitState::Array && c != ',' && c != '\n') {
      scanner_ = ValueScanner(indent_, true);
      begin_record(here());
      phase_ = Phase::Value;
      return;
    } else if (state_ != SplitState::Array && c != '\n') {
      phase_ = Phase::Line;
      return;
    }
    begin_record(here() + 1);
  }
}

// Files that were joined each keep their byte-order mark, and a log that was truncated under its writer has a hole.
// False if the bytes prove to be neither.
bool RecordSplitter::skip_filler(char c) {
  filler_ += c;
  const bool is_hole = filler_ == kShortestHole || (in_hole_ && filler_.front() == '\0');
  if (!is_hole && filler_ != kByteOrderMark) {
    return kShortestHole.starts_with(filler_) || kByteOrderMark.starts_with(filler_);
  }
  begin_record(here() + 1);
  in_hole_ = is_hole;
  return true;
}

void RecordSplitter::read_line() {
  cursor_ = std::min(piece_.find('\n', cursor_), piece_.size());
  if (cursor_ == piece_.size()) return;
  const std::string_view line = without_carriage_return(text_before(here()));
  if (may_open_long_record(line, state_)) {
    scanner_ = ValueScanner(indent_, false);
    if (scanner_.scan(line).outcome == ValueScanner::Outcome::Open && !scanner_.in_string()) {
      phase_ = Phase::Value;
      return;
    }
  }
  ++cursor_;
  state_ = SplitState::Lines;
  emit(line, here());
  begin_record(here());
}

void RecordSplitter::read_value() {
  const auto [outcome, used] = scanner_.scan(piece_.substr(cursor_));
  cursor_ += used;
  if (outcome == ValueScanner::Outcome::CutShort) {
    end_cut_short();
  } else if (outcome == ValueScanner::Outcome::Closed) {
    if (state_ != SplitState::Array) state_ = SplitState::Values;
    const std::string_view text = text_before(here());
    emit(text.size() > kMaxRecordBytes ? text : without_trailing_blanks(text), here());
    begin_record(here());
  }
}

void RecordSplitter::end_cut_short() {
  const std::int64_t end = here() - scanner_.bytes_past_line();
  if (state_ != SplitState::Array) state_ = SplitState::Lines;
  emit(without_carriage_return(text_before(end - 1)), end);

  // The blanks that were passed on the way begin the next record.
  const std::int64_t line_begin = here() - static_cast<std::int64_t>(scanner_.line_indent());
  std::string blanks = held_.substr(std::min(held_.size(), static_cast<std::size_t>(line_begin - begin_)));
  blanks.resize(static_cast<std::size_t>(std::clamp<std::int64_t>(offset_ - line_begin, 0, kMaxHeldBytes)), ' ');
  begin_record(line_begin);
  held_ = std::move(blanks);
  indent_ = scanner_.line_indent();
}

// The current record up to an offset, or as much of it as is ever held.
std::string_view RecordSplitter::text_before(std::int64_t end) {
  const std::size_t size = std::min(static_cast<std::size_t>(end - begin_), kMaxHeldBytes);
  if (begin_ >= offset_) return piece_.substr(static_cast<std::size_t>(begin_ - offset_), size);
  if (held_.size() < size) {
    held_ += piece_.substr(static_cast<std::size_t>(begin_ + std::ssize(held_) - offset_), size - held_.size());
  }
  return std::string_view(held_).substr(0, size);
}

void RecordSplitter::emit(std::string_view bytes, std::int64_t end) {
  const bool too_large = bytes.size() > kMaxRecordBytes;
  bytes = bytes.substr(0, kMaxRecordBytes);
  if (begin_ < offset_) bytes = joined_.emplace_back(bytes);
  records_.push_back({bytes, too_large, {end, state_}});
}

void RecordSplitter::begin_record(std::int64_t begin) {
  phase_ = Phase::Between;
  begin_ = begin;
  indent_ = 0;
  filler_.clear();
  in_hole_ = false;
  held_.clear();
}

}  // namespace frazil::stream
