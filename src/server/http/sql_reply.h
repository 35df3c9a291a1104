#pragma once

#include <string_view>

#include "server/http/route.h"
#include "server/http/sql_script.h"

namespace frazil::server {

// {"results": […]}, with the usual "error" beside it if a statement of `text` failed.
Reply sql_reply(const ScriptResult& result, std::string_view text);

}  // namespace frazil::server
