#include "server/http/paced_server.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <format>

#include "server/http/route.h"
#include "server/socket.h"

namespace frazil::server {
namespace {

constexpr std::chrono::seconds kMaxSilence{5};
// A client may fall this far behind the slowest pace.
constexpr std::chrono::seconds kMaxLag{10};
constexpr std::chrono::microseconds kTimePerByte{100};
constexpr int kStopCheckMs = 20;
constexpr std::size_t kPieceSize = 16 << 10;

// One connection's requests and replies. Only the time spent waiting for the client counts against it.
class PacedStream final : public httplib::Stream {
 public:
  explicit PacedStream(Socket& socket) : socket_(socket) {}

  bool has_input(int timeout_ms) const { return !unread_.empty() || socket_.wait_for_input(timeout_ms); }
  void begin_request() {
    allowance_ = kMaxLag;
    is_answered_ = false;
  }
  bool is_late() const { return is_late_; }
  bool is_answered() const { return is_answered_; }

  ssize_t read(char* out, std::size_t size) override {
    if (unread_.empty() && !is_late_) {
      unread_ = {buffer_.data(), timed([&](Deadline deadline) { return socket_.read(buffer_, deadline); })};
    }
    if (is_late_) return -1;
    const std::size_t count = unread_.copy(out, size);
    unread_.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }

  // The library would call a late request a bad one, so its reply is dropped.
  ssize_t write(const char* bytes, std::size_t size) override {
    is_answered_ = !is_late_;
    if (is_late_) return -1;
    const std::string_view piece(bytes, std::min(size, kPieceSize));
    const auto sent = timed([&](Deadline deadline) { return socket_.write(piece, deadline) ? piece.size() : 0; });
    return sent == piece.size() ? static_cast<ssize_t>(sent) : -1;
  }

  bool is_readable() const override { return !unread_.empty(); }
  bool wait_readable() const override { return !is_late_; }
  bool wait_writable() const override { return !is_late_; }
  void get_remote_ip_and_port(std::string& address, int& /*port*/) const override { address = socket_.peer(); }
  void get_local_ip_and_port(std::string& /*address*/, int& /*port*/) const override {}
  socket_t socket() const override { return socket_.descriptor(); }
  time_t duration() const override { return 0; }

 private:
  // `transfer` returns how many bytes it moved.
  template <typename Transfer>
  std::size_t timed(const Transfer& transfer) {
    const Deadline start = Deadline::clock::now();
    const Deadline deadline = start + std::min<Deadline::duration>(allowance_, kMaxSilence);
    const std::size_t count = transfer(deadline);
    const Deadline end = Deadline::clock::now();
    is_late_ = count == 0 && end >= deadline;
    allowance_ += kTimePerByte * static_cast<std::int64_t>(count) - (end - start);
    allowance_ = std::min<Deadline::duration>(allowance_, kMaxLag);
    return count;
  }

  Socket& socket_;
  std::array<char, kPieceSize> buffer_{};
  std::string_view unread_;  // of `buffer_`
  Deadline::duration allowance_ = kMaxLag;
  bool is_late_ = false;
  bool is_answered_ = false;
};

std::string too_slow_reply() {
  const Reply reply = error_reply(HttpStatus::RequestTimeout, "the request came too slowly",
                                  std::format("Send at least {} bytes a second, with no pause of {} seconds.",
                                              std::chrono::seconds(1) / kTimePerByte, kMaxSilence.count()));
  return std::format(
      "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: {}\r\nContent-Length: {}\r\n\r\n{}",
      reply.content_type, reply.body.size(), reply.body);
}

}  // namespace

bool PacedServer::process_and_close_socket(socket_t descriptor) {
  Socket socket(descriptor);
  if (tls_ && !socket.encrypt(*tls_, Deadline::clock::now() + kMaxSilence)) return false;
  PacedStream stream(socket);
  const auto request_comes = [&] {
    const Deadline end = Deadline::clock::now() + std::chrono::seconds(keep_alive_timeout_sec_);
    while (svr_sock_ != INVALID_SOCKET && Deadline::clock::now() < end) {
      if (stream.has_input(kStopCheckMs)) return true;
    }
    return false;
  };
  bool is_over = false;
  for (std::size_t left = keep_alive_max_count_; left > 0 && !is_over && request_comes(); --left) {
    stream.begin_request();
    const bool succeeded = process_request(stream, socket.peer(), 0, "", 0, left == 1, is_over, nullptr);
    is_over = is_over || !succeeded || stream.is_late();
  }
  if (stream.is_late() && !stream.is_answered()) socket.write(too_slow_reply(), Deadline::clock::now());
  socket.close();
  return true;
}

}  // namespace frazil::server
