#pragma once

#include <string>
#include <string_view>

#include "base/error.h"
#include "stream/source/source.h"

// A service's position is "IDENTITY/PLACE", so that it can never be taken for one in a source made later.
namespace frazil::stream {

inline Error damaged_position(std::string_view text) {
  constexpr std::size_t kShown = 200;
  return {ErrorKind::Corrupt, "the stored position \"" + std::string(text.substr(0, kShown)) + "\" is damaged"};
}

struct PositionText {
  std::string identity;
  std::string place;

  static PositionText parse(const std::string& text) {
    const std::size_t slash = text.rfind('/');
    if (slash == std::string::npos) throw damaged_position(text);
    return {.identity = text.substr(0, slash), .place = text.substr(slash + 1)};
  }

  std::string text() const { return identity + "/" + place; }

  void check_identity(std::string_view present, const std::string& source_name) const {
    if (is_another_source(identity, present)) throw Error(kRecreated, source_name + " was deleted and made again");
  }
};

}  // namespace frazil::stream
