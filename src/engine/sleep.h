#pragma once

#include "engine/duck.h"

namespace frazil::engine {

// DuckDB's `sleep_ms`, and so `pg_sleep`, would outlast a cancellation or a timeout.
void make_sleep_cancellable(duckdb::ExtensionLoader& loader);

}  // namespace frazil::engine
