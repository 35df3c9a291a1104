#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/copy/copy_from.h"

// Each of these gives another input's bytes in a plainer form, a piece at a time, and throws BadCopyData.
// They may ask an input for more after its end, and must get an empty piece again.
namespace frazil::engine {

inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// A stream that ends early or fails its checksum is an error.
CopyInput decompressed(CopyInput input, CopyCompression compression);

bool is_utf8_name(std::string_view encoding);

// UTF-8 with no byte-order mark. With no `encoding`, the input is UTF-8 unless it begins with the mark of UTF-16.
CopyInput as_utf8(CopyInput input, const std::optional<std::string>& encoding);

}  // namespace frazil::engine
