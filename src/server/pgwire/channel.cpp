#include "server/pgwire/channel.h"

#include <algorithm>
#include <chrono>
#include <format>

#include "server/pgwire/fields.h"

namespace frazil::server::pgwire {
namespace {

constexpr std::size_t kMaxSmallBody = 10'000;
constexpr std::size_t kMaxLargeBody = std::size_t{256} << 20;
constexpr std::size_t kFlushSize = std::size_t{64} << 10;
constexpr std::size_t kLengthSize = 4;

// Zero for a byte that starts no message.
std::size_t max_body_size(Request type) {
  using enum Request;
  switch (type) {
    case Bind:
    case CopyData:
    case FunctionCall:
    case Parse:
    case Query:
      return kMaxLargeBody;
    case Close:
    case CopyDone:
    case CopyFail:
    case Describe:
    case Execute:
    case Flush:
    case Sync:
    case Terminate:
      return kMaxSmallBody;
  }
  return 0;
}

}  // namespace

std::string Channel::receive_startup() { return read_body(kMaxSmallBody); }

std::string Channel::receive_password() {
  if (read_bytes(1) != "p") break_off(ErrorKind::Protocol, "expected a password message");
  return read_body(kMaxSmallBody);
}

Message Channel::receive() {
  if (peeked_.empty()) return read_message();
  Message message = std::move(peeked_.front());
  peeked_.pop_front();
  return message;
}

const Message* Channel::peek(std::size_t skipped, int timeout_ms) {
  while (peeked_.size() <= skipped) {
    if (unread_.empty() && !socket_.wait_for_input(timeout_ms)) return nullptr;
    peeked_.push_back(read_message());
  }
  return &peeked_[skipped];
}

void Channel::send(Reply type, std::string_view body) {
  send_with(type, [&](std::string& out) { out += body; });
}

void Channel::decline_encryption() { send_byte('N'); }

void Channel::encrypt(const Tls& tls) {
  // Anyone on the way could have added it, and it would pass for what came through the tunnel.
  if (!unread_.empty()) break_off(ErrorKind::Protocol, "received unencrypted data after the request for TLS");
  send_byte('S');
  if (!socket_.encrypt(tls)) break_off(ErrorKind::Io, "the TLS handshake failed");
}

void Channel::send_byte(char byte) {
  out_ += byte;
  whole_ = out_.size();
  flush();
}

void Channel::flush() {
  const Deadline deadline =
      send_timeout_ms_ == 0 ? Deadline::max() : Deadline::clock::now() + std::chrono::milliseconds(send_timeout_ms_);
  const bool sent = socket_.write(std::string_view(out_).substr(0, whole_), deadline);
  out_.clear();
  whole_ = 0;
  if (out_.capacity() > 4 * kFlushSize) out_.shrink_to_fit();
  if (sent) return;
  socket_.shut_down();  // nothing can follow half a message
  break_off(ErrorKind::Io, "the connection to the client was lost");
}

Message Channel::read_message() {
  const char type = read_bytes(1).front();
  const std::size_t max_size = max_body_size(static_cast<Request>(type));
  if (max_size == 0) {
    break_off(ErrorKind::Protocol, std::format("invalid message type 0x{:02x}", static_cast<unsigned char>(type)));
  }
  return {static_cast<Request>(type), read_body(max_size)};
}

std::string Channel::read_body(std::size_t max_size) {
  const std::size_t length = FieldReader(read_bytes(kLengthSize)).integer<std::uint32_t>();
  if (length < kLengthSize || length - kLengthSize > max_size) {
    break_off(ErrorKind::Protocol, std::format("invalid message length {}: the limit is {} bytes", length, max_size));
  }
  return read_bytes(length - kLengthSize);
}

// Memory is taken as the bytes arrive, not as the length promises.
std::string Channel::read_bytes(std::size_t count) {
  std::string bytes;
  while (bytes.size() < count) {
    if (unread_.empty()) unread_ = {buffer_.data(), socket_.read(buffer_)};
    if (unread_.empty()) break_off(ErrorKind::Io, "the client closed the connection");
    const std::size_t taken = std::min(count - bytes.size(), unread_.size());
    try {
      bytes += unread_.substr(0, taken);
    } catch (const std::bad_alloc&) {
      break_off(ErrorKind::OutOfMemory, std::format("out of memory for a message of {} bytes", count));
    }
    unread_.remove_prefix(taken);
  }
  return bytes;
}

void Channel::begin_message(Reply type) {
  out_.resize(whole_);
  out_ += static_cast<char>(type);
  out_.append(kLengthSize, '\0');
}

void Channel::end_message() {
  store_length(out_, whole_ + 1, out_.size() - whole_ - 1);
  whole_ = out_.size();
  if (whole_ >= kFlushSize) flush();
}

void Channel::break_off(ErrorKind kind, const std::string& reason) {
  broken_ = true;
  throw Error(kind, reason);
}

}  // namespace frazil::server::pgwire
