#include "stream/schema/json_parser.h"

#include <algorithm>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/utf8.h"
#include "stream/schema/json_walk.h"

namespace frazil::stream {
namespace {

struct CollectNodes {
  std::vector<JsonNode>& nodes;

  std::size_t open(std::string_view key, const char* /*key_start*/) const {
    nodes.push_back({.key = key});
    return nodes.size() - 1;
  }

  void close(std::size_t opened, JsonTypes type, std::string_view text) const {
    JsonNode& node = nodes[opened];
    node.text = text;
    node.type = type;
    node.span = static_cast<std::uint32_t>(nodes.size() - opened);
  }
};

class BlankOverriddenMembers {
 public:
  explicit BlankOverriddenMembers(std::string& document) : document_(document) {}

  std::size_t open(std::string_view key, const char* key_start) {
    if (key_start != nullptr) members_.push_back({key, key_start - document_.data()});
    return members_.size();
  }

  // A member that is overridden is not the last, so it reaches to the start of another.
  void close(std::size_t opened, JsonTypes /*type*/, std::string_view /*text*/) {
    const std::span members = std::span(members_).subspan(opened);
    for (std::size_t i = 1; i < members.size(); ++i) members[i - 1].end = members[i].start;
    std::ranges::sort(members, {}, [](const Member& member) { return std::pair(member.key, member.start); });
    for (std::size_t i = 1; i < members.size(); ++i) {
      const Member& member = members[i - 1];
      if (member.key == members[i].key)
        std::fill(document_.begin() + member.start, document_.begin() + member.end, ' ');
    }
    members_.resize(opened);
  }

 private:
  struct Member {
    std::string_view key;
    std::ptrdiff_t start = 0;
    std::ptrdiff_t end = 0;
  };

  std::string& document_;
  std::vector<Member> members_;  // of the objects that are open
};

// The first control character within a string, or character beyond ASCII outside one. simdjson gives no position.
std::size_t find_misplaced_character(std::string_view text) {
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (in_string ? byte < ' ' : byte >= 0x80) return i;
    if (text[i] == '"') in_string = !in_string;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

JsonFault explain_fault(simdjson::error_code error, std::string_view text, std::size_t offset) {
  const std::size_t misplaced = find_misplaced_character(text);
  for (const std::string_view character : {"\u201C", "\u201D", "\u00A0"}) {
    if (text.substr(misplaced).starts_with(character))
      return {"JSON takes no curly quote or no-break space", misplaced};
  }
  switch (error) {
    case simdjson::MEMALLOC:
      throw std::bad_alloc();
    case simdjson::UTF8_ERROR:
      return {"the text is not UTF-8", valid_utf8_size(text)};
    case simdjson::UNCLOSED_STRING:
    case simdjson::UNESCAPED_CHARS:
      return {"a string is not closed, or holds a control character", misplaced};
    case simdjson::STRING_ERROR:
      return {"a string has a bad escape, or half of a surrogate pair", offset};
    case simdjson::DEPTH_ERROR:
      return {"values are nested more than 1000 deep", offset};
    case simdjson::TRAILING_CONTENT:
      if (text.substr(0, offset).ends_with('\r'))
        return {"a carriage return alone ends no line: use LF or CRLF", offset};
      return {"more follows the end of the value", offset};
    default:
      return {offset == text.size() ? "it ends too early" : "something is missing or out of place", offset};
  }
}

template <typename Sink>
simdjson::error_code walk_only_element(simdjson::ondemand::document& document, Sink& sink) {
  simdjson::ondemand::array array;
  SIMDJSON_TRY(document.get_array().get(array));
  bool found = false;
  for (auto next : array) {
    if (found) return simdjson::TRAILING_CONTENT;
    SIMDJSON_TRY(next.error());
    SIMDJSON_TRY(walk_json(next.value_unsafe(), sink));
    found = true;
  }
  if (!found) return simdjson::EMPTY;
  return document.at_end() ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
}

}  // namespace

struct JsonParser::Buffers {
  simdjson::ondemand::parser parser;
  std::string padded;
  std::vector<JsonNode> nodes;

  // On-Demand treats a lone scalar apart from other values, so the text is put in brackets.
  template <typename Sink>
  std::expected<void, JsonFault> walk(std::string_view text, Sink sink) {
    padded.assign("[").append(text).append("]").append(simdjson::SIMDJSON_PADDING, ' ');
    simdjson::ondemand::document document;
    simdjson::error_code error = parser.iterate(padded.data(), text.size() + 2, padded.size()).get(document);
    if (!succeeded(error)) return std::unexpected(explain_fault(error, text, 0));
    error = walk_only_element(document, sink);
    if (succeeded(error)) return {};
    const char* stop = nullptr;
    if (!succeeded(document.current_location().get(stop))) stop = &padded.back();
    const std::ptrdiff_t offset = std::clamp<std::ptrdiff_t>(stop - &padded[1], 0, std::ssize(text));
    return std::unexpected(explain_fault(error, text, static_cast<std::size_t>(offset)));
  }
};

JsonParser::JsonParser() : buffers_(std::make_unique<Buffers>()) {}

JsonParser::~JsonParser() = default;

std::expected<const JsonNode*, JsonFault> JsonParser::parse(std::string_view text) {
  std::vector<JsonNode>& nodes = buffers_->nodes;
  nodes.clear();
  return buffers_->walk(text, CollectNodes{nodes}).transform([&]() -> const JsonNode* { return nodes.data(); });
}

std::expected<std::string_view, JsonFault> JsonParser::without_repeated_keys(std::string_view text) {
  std::string& padded = buffers_->padded;
  return buffers_->walk(text, BlankOverriddenMembers(padded)).transform([&] {
    return std::string_view(padded).substr(1, text.size());
  });
}

}  // namespace frazil::stream
