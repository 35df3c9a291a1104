#include <sys/resource.h>

#include <cstdlib>

#include "cli/banner.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "maintenance/scheduler.h"
#include "server/console/console_routes.h"
#include "server/http/http_server.h"
#include "server/http/routes.h"
#include "server/http/sql_service.h"
#include "server/pgwire/wire_server.h"
#include "server/rest/rest_catalog.h"
#include "stream/delivery/service.h"

namespace frazil::cli {
namespace {

// Each connection and each file being read takes a descriptor, and the usual soft limit is 1024.
void raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

// The registry that the config file has credentials for needs no second mention.
server::SecuritySettings security_of(const CommonOptions& common) {
  server::SecuritySettings security = common.security;
  if (!common.connections.registry_url.empty()) security.access.sources.push_back(common.connections.registry_url);
  return security;
}

}  // namespace

int run_serve(const CommonOptions& common, const ServeOptions& options, Console& console) {
  catch_interrupts();
  raise_descriptor_limit();
  table::Warehouse warehouse = open_warehouse(common, console);
  server::Gate gate(options.host, security_of(common), warehouse.lake());
  // A catalog that cannot be read is better reported now than to the first client.
  warehouse.lake().catalog().list_schemas();
  engine::Engine engine(warehouse.lake(), common.engine);

  const sql::Services services{engine, common.connections};
  const sql::TimeLimits time_limits{options.statement_timeout_ms, options.idle_transaction_timeout_ms};
  server::pgwire::WireServer wire(services, gate, options.port, {options.max_connections, time_limits});
  server::SqlService http_sql(services, gate, options.max_connections, time_limits);
  stream::DeliveryService delivery(warehouse.lake(), common.connections);
  maintenance::MaintenanceService upkeep(warehouse.lake(), common.engine);
  std::vector routes = {server::health_route(), server::token_route(gate.logins),
                        server::metrics_route(delivery, upkeep), server::push_route(delivery)};
  routes.append_range(server::rest::catalog_routes(gate.policy));
  routes.append_range(http_sql.routes());
  routes.append_range(server::console_routes());
  const server::HttpServer http(gate, options.http_port, std::move(routes));
  if (!is_interrupted())
    console.print(banner(warehouse.lake().location(), common.connections.aws, gate, wire.port(), http.url()));
  wire.run(is_interrupted);
  delivery.stop();  // first, since the HTTP port waits for the pushes that it has taken
  upkeep.stop();
  if (!wire.stop() || !http_sql.stop()) {
    // Its thread cannot be joined. Tables survive the end of the process at any moment, so leaving it behind is safe.
    console.say("A statement could not be cancelled, and was abandoned.\n");
    std::quick_exit(kSuccess);
  }
  return kSuccess;
}

}  // namespace frazil::cli
