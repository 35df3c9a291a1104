#include "server/pgwire/wire_client.h"

#include <format>
#include <utility>

#include "server/pgwire/replies.h"

namespace frazil::server::pgwire {
namespace {

// How long a COPY whose data has stalled goes without looking for a request to cancel.
constexpr int kCancelIntervalMs = 100;

// A driver sends these after any Execute, not knowing that it is a COPY, and sends them again after the data.
bool is_ignored_in_copy(Request type) { return type == Request::Sync || type == Request::Flush; }

}  // namespace

void WireClient::notice(const std::string& message) { send_notice(channel_, message); }

void WireClient::begin_copy_in(std::size_t columns) {
  // They go now, in case the statement fails before it reads any data.
  for (const Message* next = channel_.peek(0, 0); next != nullptr && is_ignored_in_copy(next->type);
       next = channel_.peek(0, 0)) {
    channel_.receive();
  }
  begin_copy(Copy::In, columns);
  channel_.flush();
}

std::string WireClient::read_copy_data() {
  while (copy_ == Copy::In) {
    Message message = next_in_copy();
    if (message.type == Request::CopyData) {
      if (!message.body.empty()) return std::move(message.body);
    } else if (message.type == Request::CopyDone) {
      copy_ = Copy::None;
    } else if (message.type == Request::CopyFail) {
      throw Error(ErrorKind::Cancelled, std::format("COPY from stdin failed: {}", read_text(message.body)));
    } else if (!is_ignored_in_copy(message.type)) {
      throw Error(ErrorKind::Protocol,
                  std::format("unexpected message type '{}' during COPY from stdin", std::to_underlying(message.type)));
    }
  }
  return {};
}

void WireClient::begin_copy_out(std::size_t columns) { begin_copy(Copy::Out, columns); }

void WireClient::write_copy_data(std::string_view line) {
  interrupter_.check();
  channel_.send(Reply::CopyData, line);
}

void WireClient::deallocate(const std::optional<std::string>& name) {
  if (name) {
    statements_.erase(find_statement(statements_, *name));
  } else {
    std::erase_if(statements_, [](const auto& statement) { return !statement.first.empty(); });
  }
}

void WireClient::finish_copy() {
  if (std::exchange(copy_, Copy::None) == Copy::Out) channel_.send(Reply::CopyDone);
}

void WireClient::reset() {
  copy_ = Copy::None;
  description_due_ = false;
}

Message WireClient::next_in_copy() {
  interrupter_.limit_waiting(patience_ms_);
  while (channel_.peek(0, kCancelIntervalMs) == nullptr) interrupter_.check();
  interrupter_.limit_waiting(0);
  interrupter_.check();
  return channel_.receive();
}

void WireClient::begin_copy(Copy copy, std::size_t columns) {
  if (take_deferred_description()) channel_.send(Reply::NoData);
  send_copy_start(channel_, copy == Copy::In ? Reply::CopyInResponse : Reply::CopyOutResponse, columns);
  copy_ = copy;
}

}  // namespace frazil::server::pgwire
