#pragma once

#include <simdjson.h>

#include <optional>
#include <string_view>

#include "stream/schema/json_characters.h"
#include "stream/schema/json_node.h"

namespace frazil::stream {

inline bool succeeded(simdjson::error_code error) { return error == simdjson::SUCCESS; }

inline std::string_view token_of(simdjson::ondemand::value& value) {
  return without_trailing_blanks(value.raw_json_token());
}

// The type of the value that begins with this token; none if the token is malformed.
inline JsonTypes type_of_token(std::string_view token) {
  if (token.starts_with('"')) return kJsonString;
  if (token.starts_with('{')) return kJsonObject;
  if (token.starts_with('[')) return kJsonArray;
  if (token == "null") return kJsonNull;
  if (token == "true" || token == "false") return kJsonBoolean;
  const std::optional number = ExactNumber::parse(token);
  if (!number) return 0;
  return number->places() == 0 ? kJsonInteger : kJsonFraction;
}

struct IgnoreValues {
  static int open(std::string_view /*key*/, const char* /*key_start*/) { return 0; }
  static void close(int /*opened*/, JsonTypes /*type*/, std::string_view /*text*/) {}
};

// Reads a value to its end. On-Demand checks only what is read, and its numbers must fit 64 bits, so this reads
// everything and takes numbers as text. The sink is told when each value opens, with its key and where that is
// spelled if it is a member, and what it was when it closes.
template <typename Sink>
simdjson::error_code walk_json(simdjson::ondemand::value value, Sink& sink, int depth = 0, std::string_view key = {},
                               const char* key_start = nullptr) {
  std::string_view text = token_of(value);
  const JsonTypes type = type_of_token(text);
  if (type == 0) return simdjson::TAPE_ERROR;
  if (depth > kMaxJsonDepth) return simdjson::DEPTH_ERROR;
  const auto opened = sink.open(key, key_start);
  if (type == kJsonString) {
    SIMDJSON_TRY(value.get_string().get(text));
  } else if (type == kJsonArray) {
    simdjson::ondemand::array array;
    SIMDJSON_TRY(value.get_array().get(array));
    for (auto next : array) {
      SIMDJSON_TRY(next.error());
      SIMDJSON_TRY(walk_json(next.value_unsafe(), sink, depth + 1));
    }
  } else if (type == kJsonObject) {
    simdjson::ondemand::object object;
    SIMDJSON_TRY(value.get_object().get(object));
    for (auto next : object) {
      SIMDJSON_TRY(next.error());
      simdjson::ondemand::field& field = next.value_unsafe();
      const char* quote = field.key().raw() - 1;
      SIMDJSON_TRY(field.unescaped_key(false).get(key));
      SIMDJSON_TRY(walk_json(field.value(), sink, depth + 1, key, quote));
    }
  }
  sink.close(opened, type, text);
  return simdjson::SUCCESS;
}

}  // namespace frazil::stream
