#pragma once

#include "iceberg/metadata.h"

// Keeps a table's snapshot log and metadata log. Their times never run backwards, nor pass its last update.
namespace frazil::iceberg {

// `base` is the version before, or null for a new table.
void log_current_snapshot(TableMetadata& table, const TableMetadata* base);

// Also drops the oldest entries, beyond as many as the table asks to keep.
void log_previous_version(TableMetadata& table, MetadataLogEntry previous);

}  // namespace frazil::iceberg
