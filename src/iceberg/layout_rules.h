#pragma once

#include "iceberg/metadata.h"

// A table's layout is its current schema, partition spec and sort order.
namespace frazil::iceberg {

bool layout_differs(const TableMetadata& a, const TableMetadata& b);

// Throws InvalidArgument unless the schema fits the format version, and holds what the spec and sort order refer to.
void check_layout(const TableMetadata& table);

}  // namespace frazil::iceberg
