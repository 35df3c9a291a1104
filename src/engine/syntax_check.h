#pragma once

#include <string>

namespace frazil::engine {

// Throws what parsing this statement in the executor's dialect would. No name is looked up.
void check_syntax(const std::string& text);

}  // namespace frazil::engine
