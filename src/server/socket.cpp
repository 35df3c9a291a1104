#include "server/socket.h"

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <fcntl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <format>
#include <thread>

#include "base/error.h"
#include "server/tls.h"

namespace frazil::server {
namespace {

using asio::ip::tcp;

constexpr std::chrono::hours kLongestPoll{1};

bool is_ready(int descriptor, short events, int timeout_ms) {
  pollfd watched{.fd = descriptor, .events = events};
  return ::poll(&watched, 1, timeout_ms) > 0;
}

// Returns false once the deadline has passed.
bool wait_until(int descriptor, short events, Deadline deadline) {
  using std::chrono::milliseconds;
  for (Deadline now = Deadline::clock::now(); now < deadline; now = Deadline::clock::now()) {
    const auto left = std::chrono::ceil<milliseconds>(std::min<Deadline::duration>(deadline - now, kLongestPoll));
    if (is_ready(descriptor, events, static_cast<int>(left.count()))) return true;
  }
  return false;
}

// Calls OpenSSL until it has all that it needs. Returns whether the call succeeded.
template <typename Call>
bool complete(SSL* session, Deadline deadline, const Call& call) {
  while (true) {
    ERR_clear_error();
    const int result = call();
    if (result == 1) return true;
    const int error = SSL_get_error(session, result);
    if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) return false;
    if (!wait_until(SSL_get_fd(session), error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT, deadline)) return false;
  }
}

// The same for recv or send. Returns how many bytes it moved.
template <typename Call>
std::size_t transfer(int descriptor, short events, Deadline deadline, const Call& call) {
  while (true) {
    if (const ssize_t count = call(); count >= 0) return static_cast<std::size_t>(count);
    if ((errno != EAGAIN && errno != EINTR) || !wait_until(descriptor, events, deadline)) return 0;
  }
}

// Empty if the connection has ended already.
std::string peer_of(int descriptor) {
  tcp::endpoint peer;
  auto size = static_cast<socklen_t>(peer.capacity());
  return ::getpeername(descriptor, peer.data(), &size) == 0 ? peer.address().to_string() : "";
}

}  // namespace

bool is_ip_address(const std::string& text) {
  std::error_code error;
  asio::ip::make_address(text, error);
  return !error;
}

bool is_loopback(const std::string& address) { return asio::ip::make_address(address).is_loopback(); }

Socket::Socket(int descriptor) : descriptor_(descriptor), peer_(peer_of(descriptor)), session_(nullptr, SSL_free) {
  // A call that blocked would know no deadline.
  ::fcntl(descriptor, F_SETFL, ::fcntl(descriptor, F_GETFL) | O_NONBLOCK);
}

Socket::~Socket() { ::close(descriptor_); }

bool Socket::encrypt(const Tls& tls, Deadline deadline) {
  session_.reset(SSL_new(tls.context()));
  SSL* session = session_.get();
  return session != nullptr && SSL_set_fd(session, descriptor_) == 1 &&
         complete(session, deadline, [&] { return SSL_accept(session); });
}

std::size_t Socket::read(std::span<char> out, Deadline deadline) {
  if (SSL* session = session_.get()) {
    std::size_t count = 0;
    const auto decrypt = [&] { return SSL_read_ex(session, out.data(), out.size(), &count); };
    return complete(session, deadline, decrypt) ? count : 0;
  }
  return transfer(descriptor_, POLLIN, deadline, [&] { return ::recv(descriptor_, out.data(), out.size(), 0); });
}

bool Socket::write(std::string_view bytes, Deadline deadline) {
  if (SSL* session = session_.get(); session != nullptr && !bytes.empty()) {
    std::size_t count = 0;
    return complete(session, deadline, [&] { return SSL_write_ex(session, bytes.data(), bytes.size(), &count); });
  }
  const auto send = [&] { return ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL); };
  while (!bytes.empty()) {
    const std::size_t count = transfer(descriptor_, POLLOUT, deadline, send);
    if (count == 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

bool Socket::wait_for_input(int timeout_ms) {
  return (is_encrypted() && SSL_pending(session_.get()) > 0) || is_ready(descriptor_, POLLIN, timeout_ms);
}

void Socket::close() {
  if (is_encrypted() && SSL_is_init_finished(session_.get()) == 1) SSL_shutdown(session_.get());
  shut_down();
}

bool Socket::peer_has_left() const { return is_ready(descriptor_, POLLRDHUP, 0); }

void Socket::shut_down_reading() const { ::shutdown(descriptor_, SHUT_RD); }

void Socket::shut_down() const { ::shutdown(descriptor_, SHUT_RDWR); }

struct Listener::State {
  asio::io_context context;
  tcp::acceptor acceptor{context};
};

Listener::Listener(const std::string& address, std::uint16_t port) : state_(std::make_unique<State>()) {
  try {
    state_->acceptor = tcp::acceptor(state_->context, tcp::endpoint(asio::ip::make_address(address), port));
    state_->acceptor.non_blocking(true);
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::Io, std::format("could not listen on {} port {}: {}", address, port, error.code().message()),
                "Choose another with --port; 0 picks a free one.");
  }
}

Listener::~Listener() = default;

std::uint16_t Listener::port() const { return state_->acceptor.local_endpoint().port(); }

std::unique_ptr<Socket> Listener::accept(int timeout_ms) {
  if (!is_ready(state_->acceptor.native_handle(), POLLIN, timeout_ms)) return nullptr;
  try {
    tcp::socket socket = state_->acceptor.accept();
    socket.set_option(tcp::no_delay(true));
    socket.set_option(tcp::socket::keep_alive(true));  // a client whose machine has gone says nothing
    return std::make_unique<Socket>(socket.release());
  } catch (const std::system_error&) {
    // With no descriptor to spare, the connection stays queued, and asking again at once would spin.
    std::this_thread::sleep_for(std::chrono::milliseconds(timeout_ms));
    return nullptr;
  }
}

}  // namespace frazil::server
