#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "stream/source/connect.h"
#include "stream/source/files/mark.h"

namespace frazil::stream {

// The marks of all files that a table was ever given.
//
// A position holds only the latest marks, and those of files that are growing. The rest lie in a chain of pages in
// the store, of which the position names the newest. A page never changes, and is durable before a position names it,
// so every position that was handed out stays good whether or not it was committed. Each page is more than twice the
// size of the next, which keeps the chain short.
class Ledger {
 public:
  // The position before any file.
  static std::string empty_position(std::int64_t since_ms);
  static bool is_empty_position(std::string_view position);

  Ledger(const std::string& position, const SourceContext& context);

  // When reading began.
  std::int64_t since_ms() const { return since_ms_; }
  // Those that may hold for a file that begins with `head`, shortest first.
  std::vector<Mark> candidates(std::string_view head) const;
  bool has_stamp(std::uint64_t stamp) const { return stamps_.contains(stamp); }
  bool has_owner(std::uint64_t inode) const { return owners_.contains(inode); }

  // Replaces the mark with the same id.
  void put(const Mark& mark);
  // May write a page.
  std::string position();

  // For a ledger made from the committed position: the pages that no position can name any more.
  std::vector<storage::ObjectInfo> superseded_pages() const;

 private:
  struct Page {
    std::string name;
    std::vector<std::uint64_t> ids;
  };

  void load_pages(std::string name);
  void index(const Mark& mark);
  void write_page(std::vector<std::uint64_t> ids);
  std::string text_of(const std::vector<std::uint64_t>& ids) const;

  storage::ObjectStore& store_;
  const Clock& clock_;
  std::string folder_;
  std::int64_t since_ms_ = 0;
  std::vector<Page> pages_;  // oldest first
  // The marks in the position, each with the time until which its file counts as growing.
  std::map<std::uint64_t, std::int64_t> latest_;

  std::unordered_map<std::uint64_t, Mark> marks_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> by_head_;
  std::unordered_set<std::uint64_t> stamps_;
  std::unordered_set<std::uint64_t> owners_;
  std::string position_;  // empty when it is out of date
};

}  // namespace frazil::stream
