#include "iceberg/data_file_avro.h"

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "iceberg/manifest_schema.h"

namespace frazil::iceberg {
namespace {

using avro::Decoder;
using avro::Encoder;
using avro::Node;
using Metrics = std::vector<ColumnMetrics>;

// In the order of FileFormat.
constexpr std::array<std::string_view, 4> kFormatNames = {"PARQUET", "PUFFIN", "AVRO", "ORC"};

FileFormat parse_format(std::string_view name) {
  for (std::size_t i = 0; i < kFormatNames.size(); ++i) {
    if (equals_ignoring_case(name, kFormatNames[i])) return static_cast<FileFormat>(i);
  }
  throw Error(ErrorKind::Corrupt, "an entry has an unknown file format");
}

FileContent parse_file_content(int content) {
  if (content < 0 || content > std::to_underlying(FileContent::EqualityDeletes))
    throw Error(ErrorKind::Corrupt, "an entry has unknown content");
  return static_cast<FileContent>(content);
}

// Merges one of the maps by column into `metrics`. The maps mostly list the same columns in the same order, so the
// place after the last is tried before any search.
template <typename T>
[[gnu::flatten]] void read_metric(Decoder& in, const Node& type, Metrics& metrics,
                                  std::optional<T> ColumnMetrics::* member) {
  using Stored = std::conditional_t<std::is_integral_v<T>, T, std::string_view>;
  const std::size_t known = metrics.size();
  std::size_t place = 0;
  in.read_array(type, [&](const Node& pair) {
    Decoder::expect(pair.members.size() == 2);
    // In each of the spec's maps, the key has the lower id.
    const int key_id = std::min(pair.members[0].id, pair.members[1].id);
    std::optional<int> column;
    std::optional<Stored> value;
    in.read_record(pair, [&](int id, const Node& field) {
      if (id == key_id && !column) {
        column = in.read_int(field);
      } else if constexpr (std::is_integral_v<T>) {
        value = in.read_long(field);
      } else {
        value = in.read_bytes(field);
      }
    });
    if (!column || !value) return;
    if (place >= known || metrics[place].field_id != *column) {
      const std::span sorted(metrics.data(), known);
      const auto found = std::ranges::lower_bound(sorted, *column, {}, &ColumnMetrics::field_id);
      const bool is_new = found == sorted.end() || found->field_id != *column;
      place = is_new ? metrics.size() : static_cast<std::size_t>(found - sorted.begin());
      if (is_new) metrics.emplace_back().field_id = *column;
    }
    (metrics[place++].*member).emplace(*value);
  });
  if (metrics.size() > known && !std::ranges::is_sorted(metrics, {}, &ColumnMetrics::field_id)) {
    std::ranges::sort(metrics, {}, &ColumnMetrics::field_id);
  }
}

void validate(const DataFile& file) {
  if (file.path.empty()) throw Error(ErrorKind::Corrupt, "an entry has no file path");
  if (file.record_count < 0)
    throw Error(ErrorKind::Corrupt, "the entry of " + file.path + " has no valid record count");
  if (file.file_size_in_bytes < 0)
    throw Error(ErrorKind::Corrupt, "the entry of " + file.path + " has no valid file size");
  if (file.content == FileContent::EqualityDeletes && file.equality_ids.empty()) {
    throw Error(ErrorKind::Corrupt, "the equality delete file " + file.path + " names no columns");
  }
  if (file.is_deletion_vector() &&
      (file.content != FileContent::PositionDeletes || !file.referenced_data_file ||
       file.content_offset.value_or(-1) < 0 || file.content_size_in_bytes.value_or(-1) < 0)) {
    throw Error(ErrorKind::Corrupt, "the deletion vector in " + file.path + " lacks its data file, offset or size");
  }
}

template <typename T>
void write_metric(Encoder& out, const Metrics& metrics, std::optional<T> ColumnMetrics::* member) {
  const auto count = std::ranges::count_if(metrics, [&](const auto& column) { return (column.*member).has_value(); });
  out.write_presence(count > 0);
  if (count == 0) return;
  out.write_items(count, [&] {
    for (const ColumnMetrics& column : metrics) {
      if (const std::optional<T>& value = column.*member) {
        out.write(column.field_id);
        out.write(*value);
      }
    }
  });
}

void write_list(Encoder& out, const auto& numbers) {
  out.write_presence(!numbers.empty());
  if (numbers.empty()) return;
  out.write_items(std::ssize(numbers), [&] {
    for (const auto number : numbers) out.write(number);
  });
}

// Reads any field but the partition.
void read_field(Decoder& in, int id, const Node& type, DataFile& file) {
  using namespace entry_id;
  // clang-format off
  switch (id) {
    case kContent: file.content = parse_file_content(in.read_int(type)); break;
    case kPath: file.path = in.read_bytes(type); break;
    case kFormat: file.format = parse_format(in.read_bytes(type)); break;
    case kRecordCount: file.record_count = in.read_long(type); break;
    case kFileSize: file.file_size_in_bytes = in.read_long(type); break;
    case kColumnSizes: read_metric(in, type, file.metrics, &ColumnMetrics::size); break;
    case kValueCounts: read_metric(in, type, file.metrics, &ColumnMetrics::value_count); break;
    case kNullCounts: read_metric(in, type, file.metrics, &ColumnMetrics::null_count); break;
    case kNanCounts: read_metric(in, type, file.metrics, &ColumnMetrics::nan_count); break;
    case kLowerBounds: read_metric(in, type, file.metrics, &ColumnMetrics::lower_bound); break;
    case kUpperBounds: read_metric(in, type, file.metrics, &ColumnMetrics::upper_bound); break;
    case kKeyMetadata: file.key_metadata = in.read_bytes(type); break;
    case kSortOrderId: file.sort_order_id = in.read_int(type); break;
    case kFirstRowId: file.first_row_id = in.read_long(type); break;
    case kReferencedDataFile: file.referenced_data_file = in.read_bytes(type); break;
    case kContentOffset: file.content_offset = in.read_long(type); break;
    case kContentSize: file.content_size_in_bytes = in.read_long(type); break;
    case kSplitOffsets:
      in.read_array(type, [&](const Node& item) { file.split_offsets.push_back(in.read_long(item)); });
      break;
    case kEqualityIds:
      in.read_array(type, [&](const Node& item) { file.equality_ids.push_back(in.read_int(item)); });
      break;
    default: in.skip(type);
  }
  // clang-format on
}

}  // namespace

DataFileDecoder::DataFileDecoder(PartitionDecoder partitions) : partitions_(std::move(partitions)) {}

void DataFileDecoder::read(Decoder& in, const Node& record, DataFile& file) {
  file.record_count = file.file_size_in_bytes = -1;
  file.metrics.reserve(last_column_count_);
  in.read_record(record, [&](int id, const Node& type) {
    if (id == entry_id::kPartition) {
      file.partition = partitions_.read(in, type);
    } else {
      read_field(in, id, type, file);
    }
  });
  last_column_count_ = file.metrics.size();
  validate(file);
}

void write_data_file(Encoder& out, const DataFile& file, std::span<const Field> partition, int format_version) {
  out.write(std::to_underlying(file.content));
  out.write(file.path);
  out.write(kFormatNames[std::to_underlying(file.format)]);
  for (std::size_t i = 0; i < partition.size(); ++i) write_partition_value(out, partition[i].type, file.partition[i]);
  out.write(file.record_count);
  out.write(file.file_size_in_bytes);
  write_metric(out, file.metrics, &ColumnMetrics::size);
  write_metric(out, file.metrics, &ColumnMetrics::value_count);
  write_metric(out, file.metrics, &ColumnMetrics::null_count);
  write_metric(out, file.metrics, &ColumnMetrics::nan_count);
  write_metric(out, file.metrics, &ColumnMetrics::lower_bound);
  write_metric(out, file.metrics, &ColumnMetrics::upper_bound);
  out.write(file.key_metadata);
  write_list(out, file.split_offsets);
  write_list(out, file.equality_ids);
  out.write(file.sort_order_id);
  if (format_version >= 3) out.write(file.first_row_id);
  out.write(file.referenced_data_file);
  if (format_version >= 3) {
    out.write(file.content_offset);
    out.write(file.content_size_in_bytes);
  }
}

}  // namespace frazil::iceberg
