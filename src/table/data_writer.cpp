#include "table/data_writer.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <utility>

#include "base/parallel.h"
#include "table/parquet/partition_files.h"
#include "table/parquet/partitioner.h"
#include "table/parquet/reserved_fields.h"
#include "table/parquet/row_buffer.h"

// Rows are split by partition and copied into buffers. The thread that fills a row group encodes it, holding no lock,
// and then appends it to the partition's one file: so encoding is parallel however few the files. When the buffers
// outgrow their budget, the largest give up their rows early. A thread that writes alone, as one must to keep rows in
// order, leaves each row group to others, who share out its columns, and meanwhile fills the next.
namespace frazil::table {
namespace {

// The unit in which DuckDB scans in parallel.
constexpr std::int64_t kRowGroupRows = 122'880;
// How many rows are buffered between two looks at the budget.
constexpr RowIndex kSliceRows = 2048;
// What an open file is taken to cost, in the store's buffers and its footer.
constexpr std::int64_t kOpenFileBytes = 1 << 20;
constexpr std::int64_t kMaxOpenFiles = 128;

std::vector<iceberg::Field> written_fields(const iceberg::TableMetadata& table, const WriteOptions& options) {
  std::vector<iceberg::Field> fields = table.schema().fields;
  // With no `_last_updated_sequence_number` in the file, every row inherits the commit's.
  if (options.with_row_id) fields.push_back(row_id_field());
  if (options.with_last_updated) fields.push_back(last_updated_field());
  return fields;
}

std::size_t open_files_within(std::int64_t bytes) {
  return static_cast<std::size_t>(std::clamp<std::int64_t>(bytes / kOpenFileBytes, 1, kMaxOpenFiles));
}

}  // namespace

class DataWriter::Pipeline {
 public:
  // Five eighths of the memory are for rows that wait, and the rest for those being encoded and for open files.
  Pipeline(storage::ObjectStore& store, std::shared_ptr<const iceberg::TableMetadata> table,
           const WriteOptions& options, const WriteSettings& settings)
      : table_(std::move(table)),
        format_(parquet_format(lay_out(written_fields(*table_, options)), settings)),
        partitioner_(*table_),
        on_placed_(options.on_placed),
        adds_threads_(options.adds_threads),
        waiting_budget_(options.memory_bytes / 8 * 5),
        row_budget_(options.memory_bytes / 8 * 7),
        row_group_{kRowGroupRows,
                   std::max<std::int64_t>(
                       1, std::min({settings.row_group_bytes, settings.target_file_bytes, options.memory_bytes / 4}))},
        files_(store, *table_, format_, {settings.target_file_bytes, open_files_within(options.memory_bytes / 8)}) {}

  void write(const ArrowArray& rows) try {
    note_writer();
    Shredder shredder(format_.layout, rows);
    const auto buffer = [&](std::size_t number, std::span<const RowIndex> indices) {
      if (on_placed_) on_placed_(partitioner_.values(number), indices);
      Partition& target = partition(number);
      waiting_bytes_ += target.rows.add(shredder, indices);
      flush(target, target.rows.take_own(row_group_));
    };
    for (std::int64_t begin = 0; begin < rows.length; begin += kSliceRows) {
      wait_for_encoders();
      const auto end = static_cast<RowIndex>(std::min(begin + kSliceRows, rows.length));
      partitioner_.split(ArrowColumn(rows), static_cast<RowIndex>(begin), end, buffer);
      shed_rows();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    throw;
  }

  std::vector<iceberg::DataFile> finish() {
    if (failure_) std::rethrow_exception(failure_);
    await_background();
    has_one_writer_ = false;
    // Each thread may have left most of a row group in a partition, so those are shared out first.
    std::vector<Partition*> full;
    for (Partition& partition : partitions_) {
      const RowAmount left = partition.rows.amount();
      const std::int64_t groups = std::max(left.rows / row_group_.rows, left.bytes / row_group_.bytes);
      full.insert(full.end(), static_cast<std::size_t>(groups), &partition);
    }
    parallel_for(full.size(), [&](std::size_t i) { flush(*full[i], full[i]->rows.take_oldest(row_group_)); });
    parallel_for(partitions_.size(), [&](std::size_t i) { close(partitions_[i]); });
    return files_.take();
  }

 private:
  struct Partition {
    explicit Partition(iceberg::Partition values) : file(std::move(values)) {}

    RowBuffer rows;
    PartitionFiles::Slot file;
  };

  // Counts rows as being encoded for as long as it lives.
  class Encoding {
   public:
    Encoding(std::atomic<std::int64_t>& total, std::int64_t bytes) : total_(total), bytes_(bytes) { total_ += bytes_; }
    Encoding(const Encoding&) = delete;
    Encoding& operator=(const Encoding&) = delete;
    ~Encoding() {
      total_ -= bytes_;
      total_.notify_all();
    }

   private:
    std::atomic<std::int64_t>& total_;
    std::int64_t bytes_;
  };

  void note_writer() {
    const std::thread::id self = std::this_thread::get_id();
    const std::thread::id previous = last_writer_.exchange(self);
    if (previous != self && previous != std::thread::id{}) has_one_writer_ = false;
  }

  Partition& partition(std::size_t number) {
    if (const std::shared_lock lock(mutex_); number < partitions_.size()) return partitions_[number];
    const std::scoped_lock lock(mutex_);
    while (partitions_.size() <= number) partitions_.emplace_back(partitioner_.values(partitions_.size()));
    return partitions_[number];
  }

  void flush(Partition& partition, TakenRows taken) {
    if (taken.blocks.empty()) return;
    auto encoding = std::make_unique<Encoding>(encoding_bytes_, taken.amount.bytes);
    waiting_bytes_ -= taken.amount.bytes;
    await_background();
    if (!adds_threads_ || !has_one_writer_) {
      files_.append(partition.file, encode_row_group(format_, taken.blocks));
      return;
    }
    // A future keeps what its task has captured, so the task lets go of that itself.
    auto append = [this, &partition, encoding = std::move(encoding), blocks = std::move(taken.blocks)] mutable {
      const auto until_the_end = std::move(encoding);
      files_.append(partition.file, encode_row_group(format_, std::exchange(blocks, {}), true));
    };
    const std::scoped_lock lock(background_mutex_);
    background_ = std::async(std::launch::async, std::move(append));
  }

  // So that no row group overtakes the one before it.
  void await_background() {
    const std::scoped_lock lock(background_mutex_);
    if (background_.valid()) background_.get();
  }

  void close(Partition& partition) {
    const TakenRows rest = partition.rows.take_oldest(partition.rows.amount());
    if (rest.blocks.empty()) {
      files_.close(partition.file);
    } else {
      const RowGroup last = encode_row_group(format_, rest.blocks, adds_threads_ && partitions_.size() == 1);
      files_.close(partition.file, &last);
    }
  }

  void wait_for_encoders() {
    for (auto busy = encoding_bytes_.load(); busy > 0 && busy + waiting_bytes_ > row_budget_; busy = encoding_bytes_) {
      encoding_bytes_.wait(busy);
    }
  }

  void shed_rows() {
    while (waiting_bytes_ > waiting_budget_) {
      Partition* largest = next_to_shed();
      if (largest == nullptr) return;
      flush(*largest, largest->rows.take_oldest(row_group_));
    }
  }

  // Ranking every partition is costly, so one ranking serves for the largest that hold a quarter of the budget.
  Partition* next_to_shed() {
    const std::scoped_lock lock(mutex_);
    if (to_shed_.empty()) {
      std::vector<std::pair<std::int64_t, Partition*>> sizes;
      for (Partition& partition : partitions_) {
        if (const std::int64_t bytes = partition.rows.amount().bytes; bytes > 0) sizes.emplace_back(bytes, &partition);
      }
      std::ranges::sort(sizes, std::greater{});
      std::int64_t total = 0;
      for (const auto& [bytes, partition] : sizes) {
        to_shed_.push_back(partition);
        total += bytes;
        if (total > waiting_budget_ / 4) break;
      }
      std::ranges::reverse(to_shed_);
    }
    if (to_shed_.empty()) return nullptr;
    Partition* largest = to_shed_.back();
    to_shed_.pop_back();
    return largest;
  }

  std::shared_ptr<const iceberg::TableMetadata> table_;
  ParquetFormat format_;
  Partitioner partitioner_;
  decltype(WriteOptions::on_placed) on_placed_;
  bool adds_threads_;
  std::int64_t waiting_budget_;
  std::int64_t row_budget_;
  RowAmount row_group_;
  PartitionFiles files_;
  std::atomic<std::int64_t> waiting_bytes_ = 0;
  std::atomic<std::int64_t> encoding_bytes_ = 0;
  std::atomic<std::thread::id> last_writer_;
  std::atomic<bool> has_one_writer_ = true;

  std::shared_mutex mutex_;  // guards the three below
  std::deque<Partition> partitions_;
  std::vector<Partition*> to_shed_;  // the largest last
  std::exception_ptr failure_;

  std::mutex background_mutex_;
  std::future<void> background_;  // last, since destroying it waits for a task that uses all the rest
};

DataWriter::DataWriter(storage::ObjectStore& store, std::shared_ptr<const iceberg::TableMetadata> table,
                       const WriteOptions& options) {
  const WriteSettings settings = write_settings(*table);
  pipeline_ = std::make_unique<Pipeline>(store, std::move(table), options, settings);
}

DataWriter::~DataWriter() = default;

void DataWriter::write(ArrowArray& rows) {
  const auto release = [](ArrowArray* array) {
    if (array->release != nullptr) array->release(array);
  };
  const std::unique_ptr<ArrowArray, decltype(release)> owned(&rows);
  pipeline_->write(rows);
}

std::vector<iceberg::DataFile> DataWriter::finish() { return pipeline_->finish(); }

}  // namespace frazil::table
