#pragma once

#include <optional>
#include <string>
#include <string_view>

// The URIs by which schemas name one another. They are only ever compared: none is fetched.
namespace frazil::stream {

// What a reference means in a document with this base. Neither has a fragment. An empty or relative base gives a
// relative result.
std::string resolve_uri(std::string_view base, std::string_view reference);

// The file path that leads from the folder of `base` to `target`; nothing if they lie in different places.
std::optional<std::string> path_from(std::string_view base, std::string_view target);

}  // namespace frazil::stream
