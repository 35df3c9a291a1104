#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "server/socket.h"

namespace frazil::server::pgwire {

// What a client may send after start-up, by the byte that each message starts with.
enum class Request : char {
  Bind = 'B',
  Close = 'C',
  CopyData = 'd',
  CopyDone = 'c',
  CopyFail = 'f',
  Describe = 'D',
  Execute = 'E',
  Flush = 'H',
  FunctionCall = 'F',
  Parse = 'P',
  Query = 'Q',
  Sync = 'S',
  Terminate = 'X',
};

enum class Reply : char {
  Authentication = 'R',
  BackendKeyData = 'K',
  BindComplete = '2',
  CloseComplete = '3',
  CommandComplete = 'C',
  CopyData = 'd',
  CopyDone = 'c',
  CopyInResponse = 'G',
  CopyOutResponse = 'H',
  DataRow = 'D',
  EmptyQueryResponse = 'I',
  ErrorResponse = 'E',
  NegotiateProtocolVersion = 'v',
  NoData = 'n',
  NoticeResponse = 'N',
  ParameterDescription = 't',
  ParameterStatus = 'S',
  ParseComplete = '1',
  PortalSuspended = 's',
  ReadyForQuery = 'Z',
  RowDescription = 'T',
};

struct Message {
  Request type;
  std::string body;
};

// Whole messages to and from a client. When the connection ends, or what arrives is no message, a call throws and
// the channel is broken for good.
class Channel {
 public:
  explicit Channel(Socket& socket) : socket_(socket) {}

  bool is_broken() const { return broken_; }
  const Socket& socket() const { return socket_; }

  // From now on, a client that takes nothing for this long is given up. 0 is no limit.
  void limit_sending(int timeout_ms) { send_timeout_ms_ = timeout_ms; }

  // The packets that open a connection have no type.
  std::string receive_startup();
  // The body of the client's answer in a login.
  std::string receive_password();
  Message receive();
  // The message that `receive` will return after `skipped` others, or null if it has not begun to arrive in time.
  const Message* peek(std::size_t skipped, int timeout_ms);

  // Queues the message whose body `append` adds to a string. Once enough is queued this waits for the client to take
  // it, which is what holds a query back to the client's pace.
  template <typename Append>
  void send_with(Reply type, const Append& append) {
    begin_message(type);
    append(out_);
    end_message();
  }
  void send(Reply type, std::string_view body = {});
  // The answer to a request for encryption, which is a bare byte: no, or yes and then the handshake.
  void decline_encryption();
  void encrypt(const Tls& tls);
  void flush();

 private:
  Message read_message();
  std::string read_body(std::size_t max_size);
  std::string read_bytes(std::size_t count);
  void send_byte(char byte);
  void begin_message(Reply type);
  void end_message();
  [[noreturn]] void break_off(ErrorKind kind, const std::string& reason);

  Socket& socket_;
  bool broken_ = false;
  int send_timeout_ms_ = 0;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{32} << 10);
  std::string_view unread_;  // of `buffer_`
  std::deque<Message> peeked_;
  std::string out_;
  std::size_t whole_ = 0;  // how much of `out_` is whole messages: an error may leave one half made
};

}  // namespace frazil::server::pgwire
