#include "fuzzer.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace frazil::fuzz {
namespace {

constexpr std::string_view kSeparator = "\n%%\n";

}  // namespace

unsigned Input::choice(std::size_t count) {
  if (rest_.empty()) return 0;
  const auto byte = static_cast<unsigned char>(rest_.front());
  rest_.remove_prefix(1);
  return byte % count;
}

std::string_view Input::part() {
  const std::string_view part = take(std::min(rest_.find(kSeparator), rest_.size()));
  if (!rest_.empty()) rest_.remove_prefix(kSeparator.size());
  return part;
}

std::string_view Input::rest() { return take(rest_.size()); }

std::string_view Input::take(std::size_t size) {
  if (size == 0) return "";
  const std::vector<char>& bytes = taken_.emplace_back(rest_.begin(), rest_.begin() + size);
  rest_.remove_prefix(size);
  return {bytes.data(), size};
}

std::string input_of(std::initializer_list<unsigned> choices, std::initializer_list<std::string_view> parts) {
  std::string input;
  for (const unsigned choice : choices) input += static_cast<char>(choice);
  for (const std::string_view& part : parts) input.append(&part == parts.begin() ? "" : kSeparator).append(part);
  return input;
}

void expect(bool holds, std::source_location place) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: the expectation failed\n", place.file_name(), place.line());
  std::abort();
}

void expect_refusal(const Error& error) {
  const bool is_refusal = error.kind() != ErrorKind::Internal && error.kind() != ErrorKind::OutOfMemory;
  if (!is_refusal) std::fprintf(stderr, "%s\n", error.what());
  expect(is_refusal && !error.message().empty());
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path);
  expect(file.is_open());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

}  // namespace frazil::fuzz

// If the last argument is a folder, it is the corpus, and gets the seeds.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  // libFuzzer's own limit is by the clock. With this, a limit on CPU time ends it in good order too.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : frazil::fuzz::seeds()) {
    std::ofstream(corpus / ("seed-" + std::to_string(++number))) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  frazil::fuzz::Input in({reinterpret_cast<const char*>(data), size});
  try {
    frazil::fuzz::run(in);
  } catch (const frazil::Error& error) {
    frazil::fuzz::expect_refusal(error);
  }
  return 0;
}
