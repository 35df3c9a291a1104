#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"

// What the fuzzers share. Each is a program of its own, which defines `run` and `seeds`.
namespace frazil::fuzz {

// One input, taken apart from the front: bytes that make choices, and then parts with a line of %% between them.
class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  // A number below `count`, which is at most 256.
  unsigned choice(std::size_t count);
  // These lie in memory of their own, so that reading past their end is noticed.
  std::string_view part();
  std::string_view rest();

 private:
  std::string_view take(std::size_t size);

  std::string_view rest_;
  std::deque<std::vector<char>> taken_;
};

// The input that gives these back.
std::string input_of(std::initializer_list<unsigned> choices, std::initializer_list<std::string_view> parts);

// An Error that leaves it is a refusal, unless it is Internal. Any other exception is a finding, and so is an Error in
// a function that is marked `noexcept` to say that it must succeed.
void run(Input& in);
// The inputs to start from.
std::vector<std::string> seeds();

// Ends the program with a finding unless it holds.
void expect(bool holds, std::source_location place = std::source_location::current());
void expect_refusal(const Error& error);

// Nothing if `read` refuses.
template <typename Read>
std::optional<std::invoke_result_t<const Read&>> unless_refused(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    expect_refusal(error);
    return std::nullopt;
  }
}

// By its path from the root of the checkout, where fuzzers run.
std::string read_file(const std::filesystem::path& path);

}  // namespace frazil::fuzz
