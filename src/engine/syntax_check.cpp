#include "engine/syntax_check.h"

#include <duckdb/parser/parser.hpp>

#include "engine/errors.h"

namespace frazil::engine {

void check_syntax(const std::string& text) {
  calling_duckdb([&] { duckdb::Parser().ParseQuery(text); });
}

}  // namespace frazil::engine
