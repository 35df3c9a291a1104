#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "iceberg/type.h"

namespace frazil::iceberg {

// Appends JSON to a string. Every commit writes the table's whole history again, so no tree is built on the way.
// A type can be written once it has an overload of `write_json`.
class JsonWriter {
 public:
  explicit JsonWriter(std::size_t expected_size = 0) { text_.reserve(expected_size); }

  void begin_object() { literal("{"); }
  void end_object(const UnknownMembers& unknown = {});
  void begin_array() { literal("["); }
  void end_array() { text_ += ']'; }

  void key(std::string_view name);
  // Throws InvalidEncoding unless the text is UTF-8.
  void string(std::string_view text);
  void number(std::int64_t value);
  // Text that is JSON already.
  void literal(std::string_view json);

  template <typename T>
  void member(std::string_view name, const T& value) {
    key(name);
    write_json(*this, value);
  }

  // Leaves an absent member out.
  template <typename T>
  void member(std::string_view name, const std::optional<T>& value) {
    if (value) member(name, *value);
  }

  std::string finish() && { return std::move(text_); }

 private:
  std::string text_;
};

inline void write_json(JsonWriter& out, std::string_view text) { out.string(text); }

template <std::integral T>
void write_json(JsonWriter& out, T value) {
  if constexpr (std::same_as<T, bool>) {
    out.literal(value ? "true" : "false");
  } else {
    out.number(value);
  }
}

template <typename T>
void write_json(JsonWriter& out, const std::vector<T>& items) {
  out.begin_array();
  for (const T& item : items) write_json(out, item);
  out.end_array();
}

template <typename T>
void write_json(JsonWriter& out, const std::map<std::string, T, std::less<>>& members) {
  out.begin_object();
  for (const auto& [name, value] : members) out.member(name, value);
  out.end_object();
}

// The whole text of one value.
template <typename T>
std::string json_text_of(const T& value) {
  JsonWriter out;
  write_json(out, value);
  return std::move(out).finish();
}

}  // namespace frazil::iceberg
