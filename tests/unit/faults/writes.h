#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "faults/process.h"

namespace frazil::faults {

// `input` is a file with two good records and a bad one.
using Action = std::function<void(Process&, const std::string& input)>;

enum class Steps : std::uint8_t {
  One,      // all tables change together, and after an error that does not say otherwise, none has
  Several,  // it may fail part-way, with each table old or new, and is finished by running it again
};

struct Write {
  std::string name;
  std::vector<Action> setup;
  Action run;
  // What follows once it has landed, and changes no row. If empty, it is itself safe to repeat.
  Action next;
  Steps steps = Steps::One;
  bool leaves_no_garbage = false;
  bool one_table_at_a_time = false;

  friend void PrintTo(const Write& write, std::ostream* out) { *out << write.name; }
};

std::vector<Write> every_kind_of_write();

}  // namespace frazil::faults
