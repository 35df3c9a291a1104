#include "server/pgwire/lookahead.h"

namespace frazil::server::pgwire {
namespace {

constexpr std::size_t kMaxLookahead = 8;
// A client that has sent neither Sync nor Flush expects no answer yet, so waiting for its next message costs it little.
constexpr int kPatienceMs = 1000;
// After a Flush it may be waiting for us. Drivers that send one ahead of every Sync send the two together.
constexpr int kPatienceAfterFlushMs = 2;

}  // namespace

bool sync_follows(Channel& channel) {
  int patience = kPatienceMs;
  for (std::size_t skipped = 0; skipped < kMaxLookahead; ++skipped) {
    const Message* next = channel.peek(skipped, patience);
    if (next == nullptr) return false;
    if (next->type == Request::Flush) {
      patience = kPatienceAfterFlushMs;
    } else if (next->type != Request::Close) {
      return next->type == Request::Sync;
    }
  }
  return false;
}

bool describe_follows(Channel& channel, const std::string& statement) {
  const Message* next = channel.peek(0, 0);
  if (next != nullptr && next->type == Request::Flush) next = channel.peek(1, 0);
  return next != nullptr && next->type == Request::Describe && next->body == 'S' + statement + '\0';
}

bool execute_follows(Channel& channel, const std::string& portal) {
  const Message* next = channel.peek(0, 0);
  return next != nullptr && next->type == Request::Execute && next->body.starts_with(portal + '\0');
}

}  // namespace frazil::server::pgwire
