#pragma once

#include "engine/duck.h"

namespace frazil::engine {

// Makes `version`, `current_schema(s)` and `current_setting` answer for the session, and not for the executor.
void adapt_session_functions(duckdb::ExtensionLoader& loader);

}  // namespace frazil::engine
