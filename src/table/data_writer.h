#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "iceberg/data_file.h"
#include "iceberg/metadata.h"
#include "storage/object_store.h"

struct ArrowArray;

namespace frazil::table {

struct WriteOptions {
  // Rows carry `_row_id` after their columns; where it is null, the row gets a new id.
  bool with_row_id = false;
  // After that, they carry `_last_updated_sequence_number`: they are moved, and not changed.
  bool with_last_updated = false;
  // The most that buffered rows and open files may take together, over all threads.
  std::int64_t memory_bytes = std::int64_t{512} << 20;
  // Where the threads that call it would leave cores idle, it may start others to encode.
  bool adds_threads = false;
  // Is told, during `write`, which of its rows go to which partition. If one thread does all the writing, a
  // partition's files hold its rows in just that order.
  std::function<void(const iceberg::Partition& partition, std::span<const std::int32_t> rows)> on_placed;
};

// Writes rows to Parquet data files of a table's current schema and partition spec, streaming, on as many threads
// as call it, within a memory bound however many partitions the rows fall in. Few rows make one file a partition,
// whatever the number of threads.
class DataWriter {
 public:
  // Throws Unsupported, naming the column, if the table has one that cannot be written exactly.
  DataWriter(storage::ObjectStore& store, std::shared_ptr<const iceberg::TableMetadata> table,
             const WriteOptions& options);
  // Removes every file that `finish` has not handed out.
  ~DataWriter();

  // Takes over `rows`, a struct array of the Arrow C data interface with one child for each column. Their layout
  // follows from the Iceberg types: decimals are 128-bit; string, binary, fixed and uuid (16 bytes, big-endian)
  // are all variable-length with 32-bit offsets; lists and maps have 32-bit offsets; unknown is Arrow's null type.
  // Throws NotNullViolation, or InvalidValue or OutOfRange for what Iceberg cannot hold, naming the column.
  // Many threads may call it at once. The store's error may come from a later call, or from `finish`. After an
  // error here, `finish` throws it again.
  void write(ArrowArray& rows);

  // Once all writes have returned: closes the files, durably, and returns them with exact metrics.
  std::vector<iceberg::DataFile> finish();

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace frazil::table
