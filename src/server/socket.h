#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct ssl_st;

namespace frazil::server {

class Tls;

bool is_ip_address(const std::string& text);
bool is_loopback(const std::string& address);

using Deadline = std::chrono::steady_clock::time_point;

// A TCP connection. One thread at a time reads and writes; any other may watch it or shut it down.
// After a call that missed its deadline, the connection is good only for last words.
class Socket {
 public:
  // Takes the descriptor over.
  explicit Socket(int descriptor);
  ~Socket();

  // Takes the server's part in a TLS handshake, after which all is encrypted. Returns false if that fails.
  bool encrypt(const Tls& tls, Deadline deadline = Deadline::max());
  bool is_encrypted() const { return session_ != nullptr; }
  // The client's address.
  const std::string& peer() const { return peer_; }
  int descriptor() const { return descriptor_; }

  // Waits for some bytes. Returns 0 at the deadline, and once the connection has ended, however it did.
  std::size_t read(std::span<char> out, Deadline deadline = Deadline::max());
  // Waits until the peer has taken all of `bytes`. Returns false if it never will, or has not by the deadline.
  bool write(std::string_view bytes, Deadline deadline = Deadline::max());
  // Whether `read` would return at once, now or within the time.
  bool wait_for_input(int timeout_ms);
  // Ends the connection in good order.
  void close();

  bool peer_has_left() const;
  // These wake a thread that waits to read, or to read or write.
  void shut_down_reading() const;
  void shut_down() const;

 private:
  int descriptor_;
  std::string peer_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

class Listener {
 public:
  // Port 0 picks a free one. Throws Io if the port cannot be had.
  Listener(const std::string& address, std::uint16_t port);
  ~Listener();

  std::uint16_t port() const;
  // The next connection, or null if none comes within the time.
  std::unique_ptr<Socket> accept(int timeout_ms);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace frazil::server
