#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/copy/dialect.h"
#include "engine/copy/target.h"

// Tells a header from a row.
namespace frazil::engine {

// Nothing if the line does not parse: it is no header then, and is reported when it is read as a row.
std::vector<std::string> names_in(std::string_view line, const Dialect& dialect);

// Whether the names are all the target's, or all the target's are among them.
bool is_header(const CopyTarget& target, std::span<const std::string> names);

// A header is the one line whose delimiter is beyond doubt: the table's names show what lies between them.
// For any other line it is `usual`.
Dialect header_dialect(std::string_view line, const Dialect& usual, const CopyTarget& target);

// Columns of text would take a title or a misspelled header for rows, and these throw BadCopyData for one.
// `below` is the text from the start of line number `line` on.
void check_not_misspelled(const CopyTarget& target, std::span<const std::string> names);
void check_no_header_in(std::string_view below, std::int64_t line, const Dialect& dialect, const CopyTarget& target);

}  // namespace frazil::engine
