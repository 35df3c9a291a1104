#include "iceberg/partition_avro.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/overloaded.h"
#include "iceberg/decimal_bytes.h"
#include "iceberg/value_binary.h"
#include "iceberg/value_text.h"

namespace frazil::iceberg {
namespace {

using avro::Decoder;
using avro::Node;

// A value that the table has no type for still tells partitions apart, so it is kept in the form it was stored in.
Value read_untyped(Decoder& in, const Node& stored) {
  if (stored.kind == avro::Kind::Boolean) return in.read_boolean(stored);
  if (stored.kind == avro::Kind::Int || stored.kind == avro::Kind::Long) return in.read_long(stored);
  if (stored.kind == avro::Kind::Float || stored.kind == avro::Kind::Double) return in.read_double(stored);
  return std::string(in.read_bytes(stored));
}

// Some Avro libraries know a UUID only as text.
Value read_uuid(const Type& type, std::string_view bytes) {
  if (bytes.size() == 16) return std::string(bytes);
  try {
    return from_text(type, bytes);
  } catch (const Error&) {
    throw Error(ErrorKind::Corrupt, "a partition value is not a UUID");
  }
}

Value read_value(Decoder& in, const Node& stored, const Type& type) {
  switch (type.id) {
    case TypeId::Boolean:
      return in.read_boolean(stored);
    case TypeId::Int:
    case TypeId::Date:
    case TypeId::Long:
    case TypeId::Time:
      return in.read_long(stored);
    case TypeId::Timestamp:
    case TypeId::Timestamptz:
    case TypeId::TimestampNs:
    case TypeId::TimestamptzNs:
      if (stored.kind != avro::Kind::Int) return in.read_long(stored);
      // The column has been promoted from date since.
      return from_bytes(type, to_bytes({TypeId::Date}, std::int64_t{in.read_int(stored)}));
    case TypeId::Float:
    case TypeId::Double:
      return in.read_double(stored);
    case TypeId::Decimal:
      return from_bytes(type, in.read_bytes(stored));
    case TypeId::Uuid:
      return read_uuid(type, in.read_bytes(stored));
    case TypeId::String:
    case TypeId::Fixed:
    case TypeId::Binary:
      return std::string(in.read_bytes(stored));
    default:
      return read_untyped(in, stored);
  }
}

void require_fit(bool fits, const Type& type) {
  if (!fits) throw Error(ErrorKind::OutOfRange, "a partition value does not fit its type, " + to_string(type));
}

// Its manifest's summary would keep only 32 bits of a larger one, and so hide the file from queries.
void write_integer(avro::Encoder& out, const Type& type, std::int64_t value) {
  require_fit((type.id != TypeId::Int && type.id != TypeId::Date) || std::in_range<std::int32_t>(value), type);
  out.write(value);
}

void write_fixed(avro::Encoder& out, const Type& type, std::string_view bytes, std::size_t size) {
  require_fit(bytes.size() == size, type);
  out.write_raw(bytes);
}

void write_decimal(avro::Encoder& out, const Type& type, Int128 value) {
  const std::size_t size = decimal_width(type.precision);
  std::string bytes = to_bytes(type, value);
  if (bytes.size() < size) bytes.insert(0, size - bytes.size(), value < 0 ? '\xFF' : '\0');
  write_fixed(out, type, bytes, size);
}

void write_bytes(avro::Encoder& out, const Type& type, std::string_view bytes) {
  if (type.id == TypeId::Uuid) {
    write_fixed(out, type, bytes, 16);
  } else if (type.id == TypeId::Fixed) {
    write_fixed(out, type, bytes, static_cast<std::size_t>(type.length));
  } else {
    out.write(bytes);
  }
}

}  // namespace

PartitionDecoder::PartitionDecoder(const TableMetadata& table, const PartitionSpec& spec)
    : spec_(&spec), types_(table.partition_types(spec)) {}

Partition PartitionDecoder::read(Decoder& in, const Node& record) {
  if (spec_ == nullptr) {
    in.skip(record);
    return {};
  }
  if (&record != bound_) bind(record);
  Partition partition(types_.size());
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const Node& stored = in.resolve(*record.members[i].type);
    if (stored.kind == avro::Kind::Null || places_[i] == partition.size()) {
      in.skip(stored);
    } else {
      partition[places_[i]] = read_value(in, stored, types_[places_[i]]);
    }
  }
  return partition;
}

// Fields are matched by id. In v1 the ids may be missing or differ from the spec's, and then their order decides.
void PartitionDecoder::bind(const Node& record) {
  Decoder::expect(record.kind == avro::Kind::Record);
  const std::vector<PartitionField>& fields = spec_->fields;
  places_.assign(record.members.size(), fields.size());
  bool complete = true;
  for (std::size_t place = 0; place < fields.size(); ++place) {
    if (const avro::Member* member = record.find(fields[place].field_id)) {
      places_[static_cast<std::size_t>(member - record.members.data())] = place;
    } else if (fields[place].transform.kind != Transform::Kind::Void && types_[place].id != TypeId::Unknown) {
      complete = false;
    }
  }
  if (!complete) {
    if (places_.size() != fields.size()) {
      throw Error(ErrorKind::Corrupt, "its partitions are not those of spec " + std::to_string(spec_->spec_id));
    }
    std::ranges::iota(places_, std::size_t{0});
  }
  bound_ = &record;
}

void write_partition_value(avro::Encoder& out, const Type& type, const Value& value) {
  out.write_presence(!is_null(value));
  std::visit(Overloaded{
                 [](Null) {},
                 [&](bool flag) { out.write_boolean(flag); },
                 [&](std::int64_t number) { write_integer(out, type, number); },
                 [&](double) { out.write_raw(to_bytes(type, value)); },
                 [&](Int128 unscaled) { write_decimal(out, type, unscaled); },
                 [&](const std::string& bytes) { write_bytes(out, type, bytes); },
             },
             value);
}

}  // namespace frazil::iceberg
