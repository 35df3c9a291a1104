#pragma once

#include <memory>

#include "table/parquet/layout.h"
#include "table/parquet/write_settings.h"

namespace parquet {
class SchemaDescriptor;
class WriterProperties;
}  // namespace parquet

namespace frazil::table {

// All that the files of one write have in common, as the Parquet library wants it told. It never changes.
struct ParquetFormat {
  Layout layout;
  std::shared_ptr<const parquet::SchemaDescriptor> schema;
  std::shared_ptr<parquet::WriterProperties> properties;
  WriteSettings settings;
};

// Throws InvalidArgument for a codec that Parquet does not have.
ParquetFormat parquet_format(Layout layout, const WriteSettings& settings);

}  // namespace frazil::table
