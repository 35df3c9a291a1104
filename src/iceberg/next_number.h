#pragma once

#include <concepts>
#include <limits>
#include <string>

#include "base/error.h"

namespace frazil::iceberg {

// The id or sequence number after `last`, which another writer may have set to anything. `what` is in the plural.
template <std::signed_integral Number>
Number next_number(Number last, const char* what) {
  if (last < std::numeric_limits<Number>::max()) return last + 1;
  throw Error(ErrorKind::LimitExceeded,
              std::string("the metadata has run out of ") + what + ": the last is " + std::to_string(last));
}

}  // namespace frazil::iceberg
