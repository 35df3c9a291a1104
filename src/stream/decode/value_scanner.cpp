#include "stream/decode/value_scanner.h"

#include "stream/schema/json_characters.h"

namespace frazil::stream {

ValueScanner::Progress ValueScanner::scan(std::string_view bytes) {
  for (std::size_t i = 0;; ++i) {
    if (in_string_) i = skip_string(bytes, i);
    if (i == bytes.size()) return {Outcome::Open, i};
    const char c = bytes[i];
    if (depth_ == 0 && (c == '\n' || c == ',' || c == ']')) return {Outcome::Closed, i};
    if (is_blank(c)) {
      if (c == '\n' || past_line_ >= 0) ++past_line_;
      line_indent_ = c == '\n' ? 0 : line_indent_ + 1;
      continue;
    }
    if (past_line_ >= 0 && !goes_on_with(c)) return {Outcome::CutShort, i};
    past_line_ = -1;
    previous_ = c;
    if (c == '"') {
      in_string_ = true;
    } else if (c == '{' || c == '[') {
      if (++depth_ < arrays_.size()) arrays_[depth_] = c == '[';
    } else if ((c == '}' || c == ']') && depth_ > 0) {
      if (--depth_ == 0) return {Outcome::Closed, i + 1};
    }
  }
}

// No string holds a line feed, so one that is still open there ends with its line.
std::size_t ValueScanner::skip_string(std::string_view bytes, std::size_t from) {
  bool escaped = escaped_;
  for (std::size_t i = from; i < bytes.size(); ++i) {
    const char c = bytes[i];
    if (c == '\n' || (c == '"' && !escaped)) {
      in_string_ = escaped_ = false;
      return c == '"' ? i + 1 : i;
    }
    escaped = c == '\\' && !escaped;
  }
  escaped_ = escaped;
  return bytes.size();
}

bool ValueScanner::goes_on_with(char first) {
  const bool value_may_follow = previous_ == ':' || depth_ >= arrays_.size() || arrays_[depth_];
  if (first == '{' && !value_may_follow) return false;
  if (line_indent_ > indent_ || first == '}' || first == ']' || first == ',' || first == ':') return true;
  if (first == '"' && (previous_ == '{' || previous_ == ',')) {
    ignores_layout_ = true;  // its members are not indented
    return true;
  }
  return ignores_layout_ && value_may_follow;
}

}  // namespace frazil::stream
