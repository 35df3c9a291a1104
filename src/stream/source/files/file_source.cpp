#include "stream/source/files/file_source.h"

#include <algorithm>
#include <exception>
#include <limits>

#include "stream/source/files/follower.h"

namespace frazil::stream {
namespace {

constexpr std::int64_t kListWorkMs = 100;

class FollowSource final : public Source {
 public:
  FollowSource(std::string pattern, SourceContext context)
      : pattern_(std::move(pattern)), context_(std::move(context)) {}

  SourceLayout describe() override {
    if (is_special_file(pattern_)) {
      throw Error(ErrorKind::InvalidArgument,
                  "\"" + pattern_ + "\" is not a regular file; to follow the files in a folder, add /* to its path");
    }
    return {.shards = {{.id = std::string(kFilesShard)}}};
  }

  std::string resolve(const std::string& shard, Start start) override {
    return skip(shard, start, Ledger::empty_position(context_.clock.now_ms()));
  }

  // Lines carry no time, so a timestamp passes over the files last written before it.
  std::string skip(const std::string& /*shard*/, Start start, const std::string& position) override {
    if (start.at == Start::At::Earliest) return position;
    return Follower(pattern_, position, context_)
        .skip_files_before(start.at == Start::At::Latest ? std::numeric_limits<std::int64_t>::max()
                                                         : start.timestamp_ms);
  }

  std::unique_ptr<ShardReader> open(const std::string& /*shard*/, const std::string& position) override {
    return std::make_unique<Follower>(pattern_, position, context_);
  }

 private:
  std::string pattern_;
  SourceContext context_;
};

struct GivenFile {
  std::string path;
  std::int64_t size = 0;
};

class ListReader final : public ShardReader {
 public:
  ListReader(const std::vector<GivenFile>& files, const std::string& position, const SourceContext& context)
      : files_(files), clock_(context.clock), ledger_(position, context) {
    for (const GivenFile& file : files) later_bytes_ += file.size;
  }

  SourceBatch read(std::int64_t timeout_ms) override {
    if (failure_) std::rethrow_exception(failure_);
    const std::int64_t deadline = clock_.now_ms() + std::max(timeout_ms, kListWorkMs);
    LineBatch lines;
    try {
      while (!has_ended() && !lines.full() && clock_.now_ms() <= deadline) step(lines);
    } catch (const Error&) {
      failure_ = std::current_exception();
      if (lines.empty()) throw;
    }
    SourceBatch batch = std::move(lines).finish();
    batch.position = ledger_.position();
    batch.lag.bytes = later_bytes_ + (cursor_ ? cursor_->bytes_left() : 0);
    batch.warning = warning_;
    batch.ended = has_ended() && !failure_;
    return batch;
  }

 private:
  bool has_ended() const { return !cursor_ && next_ == files_.size(); }

  void step(LineBatch& lines) {
    if (!cursor_) {
      begin_file(files_[next_++]);
    } else if (searching_) {
      searching_ = !cursor_->search(buffer_);
    } else if (const auto progress = cursor_->read(buffer_, lines); progress == FileCursor::Progress::Rewritten) {
      throw Error(ErrorKind::Io, "\"" + files_[next_ - 1].path + "\" was rewritten while it was being read");
    } else if (progress == FileCursor::Progress::AtEnd) {
      cursor_->end(LastRecord::Goes, lines);
      if (cursor_->is_within_array()) warning_ = open_array_warning(files_[next_ - 1].path);
      cursor_->keep_mark();
      cursor_.reset();
    }
  }

  void begin_file(const GivenFile& given) {
    later_bytes_ -= given.size;
    auto file = std::make_shared<OpenFile>(given.path);
    if (ledger_.has_stamp(file->status().stamp())) return;
    cursor_ = std::make_unique<FileCursor>(std::move(file), ledger_, clock_);
    searching_ = true;
  }

  const std::vector<GivenFile>& files_;
  const Clock& clock_;
  Ledger ledger_;
  std::string buffer_ = std::string(kPieceBytes, '\0');
  std::size_t next_ = 0;
  std::int64_t later_bytes_ = 0;
  std::unique_ptr<FileCursor> cursor_;
  bool searching_ = false;
  std::string warning_;
  std::exception_ptr failure_;
};

class ListSource final : public Source {
 public:
  ListSource(std::vector<std::string> paths, SourceContext context) : context_(std::move(context)) {
    for (std::string& path : paths) {
      if (is_special_file(path)) {
        throw Error(ErrorKind::InvalidArgument, "\"" + path + "\" is not a regular file",
                    "Name the files in a folder, and send what comes through a pipe to standard input.");
      }
      const std::int64_t size = OpenFile(path).status().size;
      files_.push_back({.path = std::move(path), .size = size});
    }
  }

  SourceLayout describe() override { return {.shards = {{.id = std::string(kFilesShard), .closed = true}}}; }

  std::string resolve(const std::string& /*shard*/, Start /*start*/) override {
    return Ledger::empty_position(context_.clock.now_ms());
  }

  std::unique_ptr<ShardReader> open(const std::string& /*shard*/, const std::string& position) override {
    return std::make_unique<ListReader>(files_, position, context_);
  }

 private:
  SourceContext context_;
  std::vector<GivenFile> files_;
};

}  // namespace

std::unique_ptr<Source> follow_source(const FileAddress& address, const SourceContext& context) {
  return std::make_unique<FollowSource>(address.pattern, context);
}

std::unique_ptr<Source> list_source(std::vector<std::string> paths, const SourceContext& context) {
  return std::make_unique<ListSource>(std::move(paths), context);
}

}  // namespace frazil::stream
