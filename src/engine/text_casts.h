#pragma once

#include "engine/duck.h"

namespace frazil::engine {

// Makes binary values convert to and from text as clients print them, `\x` and then hex, so that what a query or an
// export shows can be loaded again. Any other text stands for its own bytes. Also refuses a date that is followed by
// anything but a time, which DuckDB would ignore.
void register_text_casts(duckdb::ExtensionLoader& loader);

}  // namespace frazil::engine
