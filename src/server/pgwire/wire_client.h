#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "server/pgwire/channel.h"
#include "server/pgwire/interrupter.h"
#include "server/pgwire/prepared.h"
#include "sql/session.h"

namespace frazil::server::pgwire {

// What a session asks of its client's connection in the middle of a statement.
class WireClient final : public sql::Client {
 public:
  // A COPY waits `patience_ms` for each piece of its data, or for ever if that is 0.
  WireClient(Channel& channel, Interrupter& interrupter, PreparedStatements& statements, int patience_ms)
      : channel_(channel), interrupter_(interrupter), statements_(statements), patience_ms_(patience_ms) {}

  void notice(const std::string& message) override;
  void begin_copy_in(std::size_t columns) override;
  std::string read_copy_data() override;
  void begin_copy_out(std::size_t columns) override;
  void write_copy_data(std::string_view line) override;
  void deallocate(const std::optional<std::string>& name) override;

  // A portal's description may be put off until its statement has run. If that turns out to be a COPY, which has
  // no rows to describe, it is sent from here, ahead of the data.
  void defer_description() { description_due_ = true; }
  bool take_deferred_description() { return std::exchange(description_due_, false); }

  // After a statement that succeeded: ends its COPY, if it was one.
  void finish_copy();
  // After one that failed. The error itself tells the client that the COPY is over.
  void reset();

 private:
  enum class Copy : std::uint8_t { None, In, Out };

  Message next_in_copy();
  void begin_copy(Copy copy, std::size_t columns);

  Channel& channel_;
  Interrupter& interrupter_;
  PreparedStatements& statements_;
  int patience_ms_;
  Copy copy_ = Copy::None;
  bool description_due_ = false;
};

}  // namespace frazil::server::pgwire
