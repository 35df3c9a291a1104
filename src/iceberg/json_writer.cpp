#include "iceberg/json_writer.h"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

#include "base/error.h"

namespace frazil::iceberg {
namespace {

using nlohmann::json;

// With no branch for a character, which lets the compiler test many at once.
bool needs_escapes(std::string_view text) {
  unsigned char found = 0;
  for (const unsigned char c : text) found |= (c < ' ') | (c > '~') | (c == '"') | (c == '\\');
  return found != 0;
}

std::string escaped(std::string_view text) {
  const json value = text;
  try {
    return value.dump();
  } catch (const json::type_error&) {
    throw Error(ErrorKind::InvalidEncoding,
                value.dump(-1, ' ', false, json::error_handler_t::replace) + " is not valid UTF-8");
  }
}

}  // namespace

void JsonWriter::end_object(const UnknownMembers& unknown) {
  if (unknown.size() > 2) literal(std::string_view(unknown).substr(1, unknown.size() - 2));
  text_ += '}';
}

void JsonWriter::key(std::string_view name) {
  string(name);
  text_ += ':';
}

void JsonWriter::string(std::string_view text) {
  if (!needs_escapes(text)) {
    literal("\"");
    text_.append(text).push_back('"');
  } else {
    literal(escaped(text));
  }
}

void JsonWriter::number(std::int64_t value) {
  std::array<char, 20> digits;
  literal({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
}

void JsonWriter::literal(std::string_view json) {
  const bool follows_value = !text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':';
  if (follows_value) text_ += ',';
  text_ += json;
}

}  // namespace frazil::iceberg
