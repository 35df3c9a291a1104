#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "iceberg/properties.h"
#include "iceberg/schema.h"

namespace frazil::iceberg {

// The spec's field ids of `manifest_entry`, and of the `data_file` in it.
namespace entry_id {
enum : std::uint8_t {
  kStatus = 0,
  kSnapshotId = 1,
  kDataFile = 2,
  kSequenceNumber = 3,
  kFileSequenceNumber = 4,
  kPath = 100,
  kFormat = 101,
  kPartition = 102,
  kRecordCount = 103,
  kFileSize = 104,
  kColumnSizes = 108,
  kValueCounts = 109,
  kNullCounts = 110,
  kLowerBounds = 125,
  kUpperBounds = 128,
  kKeyMetadata = 131,
  kSplitOffsets = 132,
  kContent = 134,
  kEqualityIds = 135,
  kNanCounts = 137,
  kSortOrderId = 140,
  kFirstRowId = 142,
  kReferencedDataFile = 143,
  kContentOffset = 144,
  kContentSize = 145,
};
}  // namespace entry_id

// The spec's field ids of `manifest_file`, and of the `field_summary` in it.
namespace list_id {
enum : std::uint16_t {
  kPath = 500,
  kLength = 501,
  kSpecId = 502,
  kAddedSnapshotId = 503,
  kAddedFiles = 504,
  kExistingFiles = 505,
  kDeletedFiles = 506,
  kPartitions = 507,
  kContainsNull = 509,
  kLowerBound = 510,
  kUpperBound = 511,
  kAddedRows = 512,
  kExistingRows = 513,
  kDeletedRows = 514,
  kSequenceNumber = 515,
  kMinSequenceNumber = 516,
  kContent = 517,
  kContainsNan = 518,
  kKeyMetadata = 519,
  kFirstRowId = 520,
};
}  // namespace list_id

// The records of a manifest and of a manifest list in v2 or v3, with their fields in the order that we write them.
Schema manifest_entry_schema(int format_version, std::vector<Field> partition);
Schema manifest_file_schema(int format_version);

// The header keys that manifests and manifest lists share.
Properties avro_header(const Schema& schema, std::string_view record_name, int format_version);

}  // namespace frazil::iceberg
