#include "stream/source/files/ledger.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/number_text.h"
#include "base/random.h"
#include "stream/source/files/trail.h"
#include "stream/source/position_text.h"

// A position is SINCE/PAGE/MARKS. A page is HASH/PAGE/MARKS, with the hash of what follows it.
namespace frazil::stream {
namespace {

constexpr std::size_t kMaxSettledMarks = 16;
constexpr std::size_t kMaxLatestMarks = 1024;
constexpr std::int64_t kGrowingMs = 600'000;
constexpr std::size_t kMaxPages = 64;

// Takes the text before the next slash.
std::string_view take_part(std::string_view& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw damaged_position(text);
  const std::string_view part = text.substr(0, slash);
  text.remove_prefix(slash + 1);
  return part;
}

}  // namespace

std::string Ledger::empty_position(std::int64_t since_ms) { return std::to_string(since_ms) + "//"; }

bool Ledger::is_empty_position(std::string_view position) { return position.ends_with("//"); }

Ledger::Ledger(const std::string& position, const SourceContext& context)
    : store_(context.store),
      clock_(context.clock),
      folder_(context.table_location + "/_delivered/"),
      position_(position) {
  std::string_view rest = position;
  const auto since_ms = parse_number<std::int64_t>(take_part(rest));
  if (!since_ms) throw damaged_position(position);
  since_ms_ = *since_ms;
  const std::string page(take_part(rest));
  for (const Mark& mark : parse_marks(rest)) {
    index(mark);
    latest_[mark.id] = 0;
  }
  load_pages(page);
}

std::vector<Mark> Ledger::candidates(std::string_view head) const {
  std::vector<Mark> found;
  for (std::size_t size = 1; size <= head.size(); size *= 2) {
    const std::uint64_t key = hash_bytes(head.substr(0, size));
    for (auto entry = by_head_.lower_bound({key, 0}); entry != by_head_.end() && entry->first == key; ++entry) {
      found.push_back(marks_.at(entry->second));
    }
  }
  std::ranges::sort(found, {}, &Mark::length);
  return found;
}

void Ledger::put(const Mark& mark) {
  const auto before = marks_.find(mark.id);
  const bool moves = before != marks_.end();
  if (moves) {
    if (before->second == mark) return;
    by_head_.erase({before->second.head, mark.id});
    stamps_.erase(before->second.stamp);
    marks_.erase(before);
  }
  index(mark);
  latest_[mark.id] = moves && mark.owner != 0 && mark.stamp == 0 ? clock_.now_ms() + kGrowingMs : 0;
  position_.clear();
}

std::string Ledger::position() {
  if (!position_.empty()) return position_;
  const std::int64_t now = clock_.now_ms();
  std::vector<std::uint64_t> settled;
  for (const auto& [id, growing_until_ms] : latest_) {
    if (growing_until_ms <= now || latest_.size() > kMaxLatestMarks) settled.push_back(id);
  }
  if (settled.size() > kMaxSettledMarks) {
    write_page(settled);
    for (const std::uint64_t id : settled) latest_.erase(id);
  }
  position_ = std::to_string(since_ms_) + "/" + text_of(std::ranges::to<std::vector>(std::views::keys(latest_)));
  return position_;
}

// A batch commits only on top of the position that it began at. So each page of a later position is either in this
// chain, or was written after this chain's newest page.
std::vector<storage::ObjectInfo> Ledger::superseded_pages() const {
  if (pages_.empty()) return {};
  std::vector<storage::ObjectInfo> others;
  std::int64_t newest_ms = 0;
  store_.list(folder_, [&](const storage::ObjectInfo& file) {
    const std::string name = file.location.substr(file.location.rfind('/') + 1);
    if (name == pages_.back().name) newest_ms = file.modified_ms;
    if (!std::ranges::contains(pages_, name, &Page::name)) others.push_back(file);
    return true;
  });
  std::erase_if(others, [&](const storage::ObjectInfo& file) { return file.modified_ms >= newest_ms; });
  return others;
}

void Ledger::load_pages(std::string name) {
  while (!name.empty()) {
    const std::string location = folder_ + name;
    const std::string text = store_.get(location);
    std::string_view rest = text;
    const auto hash = text.contains('/') ? parse_number<std::uint64_t>(take_part(rest)) : std::nullopt;
    if (hash != hash_bytes(rest) || pages_.size() == kMaxPages) {
      throw Error(ErrorKind::Corrupt, "the list of delivered files at \"" + location + "\" is damaged");
    }
    Page page{.name = std::exchange(name, take_part(rest))};
    for (const Mark& mark : parse_marks(rest)) {
      if (!marks_.contains(mark.id)) index(mark);
      page.ids.push_back(mark.id);
    }
    pages_.insert(pages_.begin(), std::move(page));
  }
}

void Ledger::index(const Mark& mark) {
  marks_[mark.id] = mark;
  by_head_.emplace(mark.head, mark.id);
  if (mark.stamp != 0) stamps_.insert(mark.stamp);
  if (mark.owner != 0) owners_.insert(mark.owner);
}

void Ledger::write_page(std::vector<std::uint64_t> ids) {
  while (!pages_.empty() && pages_.back().ids.size() <= 2 * ids.size()) {
    ids.append_range(pages_.back().ids);
    pages_.pop_back();
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  const std::string text = text_of(ids);
  const std::string name = random_uuid();
  store_.put(folder_ + name, std::to_string(hash_bytes(text)) + "/" + text);
  pages_.push_back({.name = name, .ids = std::move(ids)});
}

std::string Ledger::text_of(const std::vector<std::uint64_t>& ids) const {
  std::vector<Mark> marks;
  marks.reserve(ids.size());
  for (const std::uint64_t id : ids) marks.push_back(marks_.at(id));
  return (pages_.empty() ? "" : pages_.back().name) + "/" + marks_text(marks);
}

}  // namespace frazil::stream
