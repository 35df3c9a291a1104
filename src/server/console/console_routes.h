#pragma once

#include <vector>

#include "server/http/route.h"

namespace frazil::server {

// GET / and GET /console/{file}: the files of `page`. They hold no data, and so need no login.
std::vector<Route> console_routes();

}  // namespace frazil::server
