#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace frazil::cli {

// An option or a plain argument, as a shell needs to know it.
struct Completable {
  std::vector<std::string> names;  // such as "-f" and "--file"; none for a plain argument
  std::string description;
  std::string value;                 // what the help calls its value, such as "FILE"; empty for a flag
  std::vector<std::string> choices;  // of that value, if they are fixed
};

struct CompletableVerb {
  std::string name;
  std::string description;
  std::vector<Completable> arguments;
};

// The script that teaches "bash", "zsh" or "fish" the program's own options, and its verbs with theirs.
std::string completion_script(std::string_view shell, const std::vector<Completable>& options,
                              const std::vector<CompletableVerb>& verbs);

}  // namespace frazil::cli
