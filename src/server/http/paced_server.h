#pragma once

#define CPPHTTPLIB_LISTEN_BACKLOG 1024  // the default of 5 makes a burst of clients wait a second or more
#include <httplib.h>

#include <optional>

#include "server/tls.h"

namespace frazil::server {

// The library's server, on connections that must keep up a pace. By itself it limits only each silence, so a client
// that sent a byte now and then could hold a thread for ever.
class PacedServer final : public httplib::Server {
 public:
  // `tls` outlives it.
  explicit PacedServer(const std::optional<Tls>& tls) : tls_(tls) {}

 private:
  bool process_and_close_socket(socket_t descriptor) override;

  const std::optional<Tls>& tls_;
};

}  // namespace frazil::server
