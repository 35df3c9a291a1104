#pragma once

#include <optional>

#include "table/parquet/dictionary.h"
#include "table/parquet/write_settings.h"

namespace parquet {
class PageWriter;
}

namespace frazil::table {

// Encodes a column chunk as version 1 pages, plain or through the dictionary, which every reader knows. `out`
// compresses and frames them, and is closed. Throws ParquetException for a page of over 2 GB.
void write_pages(const Leaf& leaf, LeafParts parts, const std::optional<Dictionary>& dictionary,
                 const WriteSettings& settings, parquet::PageWriter& out);

}  // namespace frazil::table
