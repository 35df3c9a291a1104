#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "stream/source/connect.h"
#include "stream/source/files/line_batch.h"

namespace frazil::stream {
namespace {

// A pipe holds little, so a batch waits this long for its writer to fill it again.
constexpr std::int64_t kRefillMs = 2;
constexpr std::int64_t kPipeWorkMs = 100;

class PipeReader final : public ShardReader {
 public:
  PipeReader(int descriptor, std::string name, const Clock& clock)
      : descriptor_(descriptor), name_(std::move(name)), clock_(clock) {}

  SourceBatch read(std::int64_t timeout_ms) override {
    const std::int64_t start = clock_.now_ms();
    LineBatch lines;
    for (std::int64_t spent = 0; !ended_ && !lines.full() && spent <= std::max(timeout_ms, kPipeWorkMs);) {
      if (!has_input(lines.empty() ? std::max<std::int64_t>(0, timeout_ms - spent) : kRefillMs)) break;
      read_piece(lines);
      spent = clock_.now_ms() - start;
    }
    SourceBatch batch = std::move(lines).finish();
    batch.ended = ended_;
    if (ended_ && splitter_.is_within_array()) batch.warning = open_array_warning(name_);
    return batch;
  }

 private:
  bool has_input(std::int64_t wait_ms) const {
    pollfd watched{.fd = descriptor_, .events = POLLIN};
    return ::poll(&watched, 1, static_cast<int>(wait_ms)) > 0;
  }

  void read_piece(LineBatch& lines) {
    const ssize_t size = ::read(descriptor_, buffer_.data(), buffer_.size());
    if (size < 0) {
      if (errno == EINTR || errno == EAGAIN) return;
      throw Error(ErrorKind::Io, "could not read " + name_ + ": " + std::generic_category().message(errno));
    }
    const std::string_view piece(buffer_.data(), static_cast<std::size_t>(size));
    trail_.add(piece);
    ended_ = piece.empty();
    try {
      lines.add(name_, ended_ ? splitter_.finish() : splitter_.feed(piece), trail_, clock_.now_ms());
    } catch (const Error& error) {
      throw error.in(name_);
    }
  }

  int descriptor_;
  std::string name_;
  const Clock& clock_;
  std::string buffer_ = std::string(kPieceBytes, '\0');
  Trail trail_;
  RecordSplitter splitter_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ShardReader> read_pipe(int descriptor, std::string name, const Clock& clock) {
  return std::make_unique<PipeReader>(descriptor, std::move(name), clock);
}

}  // namespace frazil::stream
