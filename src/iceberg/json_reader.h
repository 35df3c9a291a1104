#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "iceberg/properties.h"
#include "iceberg/type.h"

// Typed access to JSON that others wrote. Everything here throws Corrupt, naming the members that lead to the fault.
namespace frazil::iceberg {

using Json = nlohmann::json;

// Parses `text` and hands the value to `read`. Nesting is limited, so `read` may recurse.
void read_json(std::string_view text, const std::function<void(const Json&)>& read);

bool is_json_object(const Json& json);

bool as_bool(const Json& json);
int as_int(const Json& json);
std::int64_t as_long(const Json& json);
std::string as_string(const Json& json);
// A string's content, or the text of a number or a boolean.
std::string as_scalar_text(const Json& json);
Properties as_properties(const Json& json);

// A reader of a string that is one of two words, in any letter case.
std::function<bool(const Json&)> either(const char* when_true, const char* when_false);

void for_each_item(const Json& array, const std::function<void(const Json&)>& visit);
void for_each_member(const Json& object, const std::function<void(const std::string&, const Json&)>& visit);

// Turns a reader of one value into a reader of an array of them.
template <typename Read>
auto list_of(Read read) {
  return [read](const Json& array) {
    std::vector<std::invoke_result_t<const Read&, const Json&>> items;
    for_each_item(array, [&](const Json& item) { items.push_back(read(item)); });
    return items;
  };
}

// An object that remembers which members were asked for. A null member counts as absent. Keys must outlive it.
class JsonObject {
 public:
  explicit JsonObject(const Json& json);

  // Null if the member is absent.
  const Json* find(std::string_view key);

  template <typename Read>
  auto optional(std::string_view key, const Read& read)
      -> std::optional<std::invoke_result_t<const Read&, const Json&>> {
    const Json* member = find(key);
    if (member == nullptr) return std::nullopt;
    try {
      return read(*member);
    } catch (const Error& error) {
      throw in_member(error, key);
    }
  }

  template <typename Read>
  auto required(std::string_view key, const Read& read) {
    auto value = optional(key, read);
    if (!value) throw missing(key);
    return *std::move(value);
  }

  // An absent member reads as zero or empty.
  template <typename Read>
  auto or_empty(std::string_view key, const Read& read) {
    return optional(key, read).value_or(std::invoke_result_t<const Read&, const Json&>{});
  }

  // The members that nobody has asked for so far.
  UnknownMembers unknown() const;

  static Error in_member(const Error& error, std::string_view key);

 private:
  static Error missing(std::string_view key);

  const Json& json_;
  std::vector<std::string_view> known_;  // those that are present, once each
};

}  // namespace frazil::iceberg
