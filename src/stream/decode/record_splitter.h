#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stream/decode/rejection.h"
#include "stream/decode/value_scanner.h"

namespace frazil::stream {

// What the input has looked like so far. The numbers are stored with a file's position, so they never change.
enum class SplitState : std::uint8_t {
  Start = 0,   // nothing was read
  Lines = 1,   // the last record took one line
  Values = 2,  // an object of several lines, or an array, may follow
  Array = 3,   // inside an array of records
};

// All that is needed to go on splitting from a place in the input.
struct SplitPosition {
  std::int64_t offset = 0;
  SplitState state = SplitState::Start;

  bool operator==(const SplitPosition&) const = default;
};

struct SplitRecord {
  std::string_view bytes;  // without its line ending
  bool too_large = false;  // `bytes` is only its first kMaxRecordBytes: do not decode it, reject it with too_large()
  SplitPosition end;       // just past it
};

// Cuts a stream of bytes into records: one a line, the elements of a JSON array, or indented objects in a row. Blank
// lines, CRLF and a byte-order mark are no records, and a malformed line costs only itself. The records are the same
// however the input is cut into pieces, and from whichever record's end it is resumed. It holds at most one record.
class RecordSplitter {
 public:
  // The first piece must begin at `from.offset`.
  explicit RecordSplitter(SplitPosition from = {}) : state_(from.state), offset_(from.offset) {}

  // The records that end in this piece. They point into the piece or the splitter, and last until the next call.
  // Throws InvalidEncoding if the input is UTF-16, UTF-32 or compressed.
  std::span<const SplitRecord> feed(std::string_view piece);

  // The input has ended, so what is left of it is a record too. Nothing may be fed afterwards.
  std::span<const SplitRecord> finish();

  // After `finish`, that shows input that was cut short.
  bool is_within_array() const { return state_ == SplitState::Array; }

 private:
  enum class Phase : std::uint8_t { Between, Line, Value };

  void begin_input(std::string_view piece, bool ended);
  void split(std::string_view piece);
  void skip_between();
  bool skip_filler(char c);
  void read_line();
  void read_value();
  void end_cut_short();
  std::string_view text_before(std::int64_t end);
  void emit(std::string_view bytes, std::int64_t end);
  void begin_record(std::int64_t begin);
  std::int64_t here() const { return offset_ + static_cast<std::int64_t>(cursor_); }

  SplitState state_;
  Phase phase_ = Phase::Between;
  std::int64_t offset_;  // of the piece
  std::string_view piece_;
  std::size_t cursor_ = 0;  // in the piece

  std::int64_t begin_ = offset_;  // of the current record
  std::size_t indent_ = 0;        // of the current record
  ValueScanner scanner_;
  std::string filler_;    // the bytes just passed, if they may yet prove to be no record's
  bool in_hole_ = false;  // of zero bytes

  std::string head_;                // the start of the input, until it shows what follows
  std::string held_;                // the part of the current record that came in earlier pieces
  std::deque<std::string> joined_;  // the records of this call that came in several pieces
  std::vector<SplitRecord> records_;
};

}  // namespace frazil::stream
