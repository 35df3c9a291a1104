#include "stream/schema/json_node.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "iceberg/json_writer.h"
#include "stream/schema/json_characters.h"

namespace frazil::stream {
namespace {

constexpr std::size_t kMaxExcerptBytes = 100;

constexpr auto kTypeNames = std::to_array<std::pair<std::string_view, JsonTypes>>({{"object", kJsonObject},
                                                                                   {"array", kJsonArray},
                                                                                   {"string", kJsonString},
                                                                                   {"number", kJsonNumber},
                                                                                   {"integer", kJsonInteger},
                                                                                   {"boolean", kJsonBoolean},
                                                                                   {"null", kJsonNull}});

bool is_name_character(char c) { return is_digit(c) || c == '_' || is_ascii_letter(c); }

}  // namespace

JsonTypes types_named(std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name, [](const auto& entry) { return entry.first; });
  return found == kTypeNames.end() ? 0 : found->second;
}

std::string describe_types(JsonTypes types) {
  if (types == kJsonFraction) return "a number with a fraction";
  std::string text;
  for (const auto& [name, named] : kTypeNames) {
    if ((types & named) != named) continue;
    text.append(text.empty() ? "" : " or ").append(name);
    types &= ~named;
  }
  return text.empty() ? "no value" : text;
}

std::string describe_mismatch(JsonTypes wanted, JsonTypes found) {
  return "expected " + describe_types(wanted) + ", found " + describe_types(found);
}

std::string describe_missing(std::string_view key) { return "the required field " + excerpt(key) + " is missing"; }

std::size_t JsonNode::size() const {
  std::size_t count = 0;
  for (Iterator child = begin(); child != end(); ++child) ++count;
  return count;
}

const JsonNode* JsonNode::find(std::string_view name) const {
  if (type != kJsonObject) return nullptr;
  const JsonNode* found = nullptr;
  for (const JsonNode& member : *this) {
    if (member.key == name) found = &member;
  }
  return found;
}

ExactNumber JsonNode::number() const {
  if (const std::optional number = ExactNumber::parse(text)) return *number;
  throw Error(ErrorKind::Internal, excerpt(text) + " is not a number");
}

bool same_value(const JsonNode& a, const JsonNode& b) {
  if (a.type != b.type || a.span != b.span) return false;
  if (a.is(kJsonNumber)) return a.number() == b.number();
  if (a.size() != b.size()) return false;
  JsonNode::Iterator in_order = b.begin();
  for (const JsonNode& child : a) {
    const JsonNode* match = a.is(kJsonObject) ? b.find(child.key) : in_order.node;
    if (match == nullptr || !same_value(child, *match)) return false;
    ++in_order;
  }
  return a.text == b.text;
}

std::string member_step(std::string_view key) {
  const bool plain = !key.empty() && key.size() <= kMaxExcerptBytes && std::ranges::all_of(key, is_name_character);
  return plain ? "." + std::string(key) : "[" + excerpt(key) + "]";
}

std::string element_step(std::size_t index) { return "[" + std::to_string(index) + "]"; }

std::string path_between(const JsonNode& root, const JsonNode& node) {
  std::string path = "$";
  for (const JsonNode* parent = &root; parent != &node;) {
    std::size_t index = 0;
    JsonNode::Iterator child = parent->begin();
    for (; (*child).end().node <= &node; ++child) ++index;
    path += parent->is(kJsonObject) ? member_step(child.node->key) : element_step(index);
    parent = child.node;
  }
  return path;
}

std::string_view shortened(std::string_view text) { return text.substr(0, character_start(text, kMaxExcerptBytes)); }

std::string excerpt(std::string_view text) {
  return iceberg::json_text_of(shortened(text)) + (text.size() > kMaxExcerptBytes ? "..." : "");
}

}  // namespace frazil::stream
