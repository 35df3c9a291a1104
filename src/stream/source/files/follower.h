#pragma once

#include <deque>
#include <limits>
#include <map>
#include <vector>

#include "stream/source/files/file_cursor.h"
#include "stream/source/files/file_listing.h"

namespace frazil::stream {

// Follows the files of a pattern in rounds. A round lists them, and reads each that changed to its end, the least
// recently written first. Names only say which files to look at: what is new in one is for its marks to say.
class Follower final : public ShardReader {
 public:
  Follower(std::string pattern, const std::string& position, const SourceContext& context);

  SourceBatch read(std::int64_t timeout_ms) override;
  // The position after all that is now in the files last written before this time.
  std::string skip_files_before(std::int64_t time_ms);

 private:
  static constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

  struct Followed {
    std::uint64_t read_stamp = 0;
    std::int64_t retry_ms = kNever;  // when to read it again though it has not changed
    std::int64_t held_ms = kNever;   // since when it has been held back as a copy in progress
    bool accepted = false;           // it belongs to the pattern, whatever it is renamed to
    std::string trouble;
    // Only the files read last stay open.
    std::shared_ptr<OpenFile> file;
    std::unique_ptr<FileCursor> cursor;
  };

  void begin_round();
  void add_departed(std::map<FileStatus::Key, ListedFile>& listed, std::int64_t now);
  bool is_due(const ListedFile& listed, std::int64_t now);
  void step(LineBatch& batch);
  bool work_on(const ListedFile& listed, Followed& followed, LineBatch& batch);
  bool begin_file(const ListedFile& listed, Followed& followed);
  bool may_read(const ListedFile& listed, Followed& followed);
  void end_file(const ListedFile& listed, Followed& followed, LineBatch& batch);
  void keep_open(FileStatus::Key key);

  std::string pattern_;
  SourceContext context_;
  Ledger ledger_;
  std::string buffer_ = std::string(kPieceBytes, '\0');
  std::map<FileStatus::Key, Followed> files_;
  std::deque<FileStatus::Key> open_;   // the one read last is last
  std::vector<RecentContent> recent_;  // likewise

  std::deque<ListedFile> round_;
  std::int64_t round_bytes_ = 0;
  std::int64_t next_round_ms_ = 0;
  std::string warning_;
  bool skipping_ = false;
  // Of the first file in the round.
  enum class Phase : std::uint8_t { Begin, Search, Read } phase_ = Phase::Begin;
};

}  // namespace frazil::stream
