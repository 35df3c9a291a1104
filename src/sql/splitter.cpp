#include "sql/splitter.h"

#include <algorithm>

namespace frazil::sql {

void Splitter::append(std::string_view text) {
  buffer_.erase(0, start_);
  scanned_ -= start_;
  start_ = 0;
  buffer_ += text;
}

std::optional<ScriptStatement> Splitter::next(Backslash backslash) {
  while (scanned_ < buffer_.size()) {
    const Extent token = scan(buffer_, scanned_, backslash);
    const bool semicolon = buffer_[scanned_] == ';';
    if (!semicolon && !closed_ && may_grow(buffer_, token)) return std::nullopt;
    if (scanned_ == start_ && (semicolon || (token.kind == TokenKind::Space && token.closed))) {
      take(token.end);
      continue;
    }
    scanned_ = token.end;
    if (semicolon || scanned_ == buffer_.size()) {
      const std::size_t line = line_;
      return ScriptStatement{.text = std::string(take(scanned_)), .line = line};
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> Splitter::take_line(std::size_t most) {
  const std::string_view text = rest().substr(0, most);
  const std::size_t line_break = text.find('\n');
  if (line_break != std::string_view::npos) return take(start_ + line_break + 1);
  if (text.size() == most || (closed_ && !text.empty())) return take(start_ + text.size());
  return std::nullopt;
}

void Splitter::put_back(std::string_view line) {
  buffer_.insert(start_, line);
  line_ -= std::ranges::count(line, '\n');
}

bool Splitter::is_midway() const { return rest().find_first_not_of(" \t\r\n") != std::string_view::npos; }

std::string_view Splitter::take(std::size_t end) {
  const std::string_view taken = rest().substr(0, end - start_);
  line_ += std::ranges::count(taken, '\n');
  start_ = scanned_ = end;
  return taken;
}

}  // namespace frazil::sql
