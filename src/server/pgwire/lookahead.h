#pragma once

#include <string>

#include "server/pgwire/channel.h"

// What a client is about to ask, as far as it has said. Nothing is taken from the channel.
namespace frazil::server::pgwire {

// Whether a Sync comes before any further work.
bool sync_follows(Channel& channel);

// Whether the next message but for a Flush, if it is there already, describes this prepared statement.
bool describe_follows(Channel& channel, const std::string& statement);

bool execute_follows(Channel& channel, const std::string& portal);

}  // namespace frazil::server::pgwire
