// A change to random bytes seldom leaves JSON whole, so most changes to an input that holds some are made to one value
// or member. They go by the text alone, since the JSON may lie among other bytes.

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace frazil::fuzz {
namespace {

// clang-format off
constexpr auto kEdgeValues = std::to_array<std::string_view>({
    "null", "true", "false", "{}", "[]", "\"\"", R"("\u0000")", R"("\ud83d\ude00é")",
    "0", "1", "2", "3", "-1", "0.5", "-0.0", "1e38", "1e-39", "1e400",
    "2147483647", "2147483648", "-2147483648", "9223372036854775807", "-9223372036854775808", "18446744073709551615"});
// clang-format on

struct Member {
  std::size_t begin = 0;
  std::size_t value = 0;
  std::size_t end = 0;
};

// Those of objects, and the elements of arrays.
std::vector<Member> members_of(std::string_view text) {
  std::vector<Member> members;
  std::vector<Member> open;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string || (c == '"' && !open.empty())) {
      in_string = in_string != (c == '"');
      if (c == '\\') ++i;
    } else if (c == '{' || c == '[') {
      open.push_back({i + 1, i + 1});
    } else if (!open.empty() && c == ':') {
      open.back().value = i + 1;
    } else if (!open.empty() && (c == ',' || c == '}' || c == ']')) {
      members.push_back({open.back().begin, open.back().value, i});
      open.back() = {i + 1, i + 1};
      if (c != ',') open.pop_back();
    }
  }
  return members;
}

std::string with_bytes_changed(std::string bytes, std::size_t max_size) {
  const std::size_t size = bytes.size();
  bytes.resize(max_size);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, max_size));
  return bytes;
}

// A string keeps its quotes.
std::string with_content_changed(const std::string& value) {
  constexpr std::size_t kGrowth = 32;
  const std::size_t first = value.find_first_not_of(" \n");
  if (first == std::string::npos || value[first] != '"') return with_bytes_changed(value, value.size() + kGrowth);
  return '"' + with_bytes_changed(value.substr(first + 1, value.rfind('"') - first - 1), value.size() + kGrowth) + '"';
}

void change_member(std::string& text, const std::vector<Member>& members, std::minstd_rand& random) {
  const Member member = members[random() % members.size()];
  const Member other = members[random() % members.size()];
  const auto value_of = [&](const Member& of) { return text.substr(of.value, of.end - of.value); };
  const auto set_value = [&](std::string_view value) { text.replace(member.value, member.end - member.value, value); };
  switch (random() % 6) {
    case 0:
      return set_value(kEdgeValues[random() % kEdgeValues.size()]);
    case 1:
      return set_value(value_of(other));
    case 2:
      text.insert(member.begin, text.substr(other.begin, other.end - other.begin) + ',');
      return;
    case 3: {
      const bool takes_comma_before = text[member.end] != ',' && text[member.begin - 1] == ',';
      const std::size_t begin = member.begin - (takes_comma_before ? 1 : 0);
      text.erase(begin, member.end - begin + (text[member.end] == ',' ? 1 : 0));
      return;
    }
    default:
      return set_value(with_content_changed(value_of(member)));
  }
}

}  // namespace
}  // namespace frazil::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  std::string text(reinterpret_cast<const char*>(data), size);
  const auto members = frazil::fuzz::members_of(text);
  if (members.empty() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  frazil::fuzz::change_member(text, members, random);
  return text.empty() ? size : text.copy(reinterpret_cast<char*>(data), max_size);
}
