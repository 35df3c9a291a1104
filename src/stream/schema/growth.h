#pragma once

#include <string>

#include "iceberg/schema.h"
#include "stream/schema/record_schema.h"

namespace frazil::stream {

struct GrownSchema {
  iceberg::Schema schema;  // keeps the current schema's id, and equals it if no column changes
  int last_column_id = 0;
};

// The table's schema once its records follow `next`. Fields keep their ids and order, and new ones come last. Only
// new optional fields and widening (int to long, required to optional) are allowed: all else throws
// InvalidDefinition with the path.
GrownSchema grow_schema(const iceberg::Schema& current, int last_column_id, const std::string& partition_column,
                        const RecordSchema& next);

// Plain strings and JSON text are both of type string. Throws InvalidDefinition if a column would get some of each.
void check_same_encodings(const RecordSchema& current, const RecordSchema& next);

}  // namespace frazil::stream
