#include "table/parquet/file_format.h"

#include <parquet/properties.h>
#include <parquet/schema.h>

#include <algorithm>
#include <format>
#include <utility>

#include "base/error.h"

namespace frazil::table {
namespace {

using iceberg::TypeId;
using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;

parquet::Type::type physical_type(PhysicalType type) {
  switch (type) {
    case PhysicalType::Boolean:
      return parquet::Type::BOOLEAN;
    case PhysicalType::Int32:
      return parquet::Type::INT32;
    case PhysicalType::Int64:
      return parquet::Type::INT64;
    case PhysicalType::Float:
      return parquet::Type::FLOAT;
    case PhysicalType::Double:
      return parquet::Type::DOUBLE;
    case PhysicalType::Bytes:
      return parquet::Type::BYTE_ARRAY;
    case PhysicalType::FixedBytes:
      return parquet::Type::FIXED_LEN_BYTE_ARRAY;
  }
  std::unreachable();
}

std::shared_ptr<const LogicalType> logical_type(const iceberg::Type& type) {
  switch (type.id) {
    case TypeId::Decimal:
      return LogicalType::Decimal(type.precision, type.scale);
    case TypeId::Date:
      return LogicalType::Date();
    case TypeId::Time:
      return LogicalType::Time(/*is_adjusted_to_utc=*/false, LogicalType::TimeUnit::MICROS);
    case TypeId::Timestamp:
    case TypeId::Timestamptz:
      return LogicalType::Timestamp(type.id == TypeId::Timestamptz, LogicalType::TimeUnit::MICROS,
                                    /*is_from_converted_type=*/false, /*force_set_converted_type=*/true);
    case TypeId::TimestampNs:
      return LogicalType::Timestamp(/*is_adjusted_to_utc=*/false, LogicalType::TimeUnit::NANOS);
    case TypeId::String:
      return LogicalType::String();
    case TypeId::Uuid:
      return LogicalType::UUID();
    default:
      return LogicalType::None();
  }
}

parquet::schema::NodeVector to_nodes(const Layout& layout, const std::vector<StoredField>& fields);

NodePtr to_node(const Layout& layout, const StoredField& field) {
  const auto repetition = field.required ? Repetition::REQUIRED : Repetition::OPTIONAL;
  if (field.children.empty()) {
    const Leaf& leaf = layout.leaves[field.leaf];
    const int length = leaf.physical == PhysicalType::FixedBytes ? static_cast<int>(leaf.width) : -1;
    return parquet::schema::PrimitiveNode::Make(field.name, repetition, logical_type(leaf.type),
                                                physical_type(leaf.physical), length, field.field_id);
  }
  const auto children = to_nodes(layout, field.children);
  if (field.type == TypeId::Struct) {
    return GroupNode::Make(field.name, repetition, children, nullptr, field.field_id);
  }
  if (field.type == TypeId::Variant) {
    return GroupNode::Make(field.name, repetition, children, LogicalType::Variant(), field.field_id);
  }
  const bool is_list = field.type == TypeId::List;
  const NodePtr items = GroupNode::Make(is_list ? "list" : "key_value", Repetition::REPEATED, children);
  return GroupNode::Make(field.name, repetition, {items}, is_list ? LogicalType::List() : LogicalType::Map(),
                         field.field_id);
}

parquet::schema::NodeVector to_nodes(const Layout& layout, const std::vector<StoredField>& fields) {
  parquet::schema::NodeVector nodes;
  for (const StoredField& field : fields) nodes.push_back(to_node(layout, field));
  return nodes;
}

arrow::Compression::type codec_named(const std::string& name) {
  if (name == "zstd") return arrow::Compression::ZSTD;
  if (name == "snappy") return arrow::Compression::SNAPPY;
  if (name == "gzip") return arrow::Compression::GZIP;
  if (name == "brotli") return arrow::Compression::BROTLI;
  if (name == "lz4" || name == "lz4_raw") return arrow::Compression::LZ4;
  if (name == "uncompressed" || name == "none") return arrow::Compression::UNCOMPRESSED;
  throw Error(ErrorKind::InvalidArgument,
              std::format("table property 'write.parquet.compression-codec' has the invalid value '{}'", name),
              "Use zstd, snappy, gzip, brotli or uncompressed.");
}

// One property serves every codec, so a level that was meant for another is brought into range.
int level_for(arrow::Compression::type codec, int wanted) {
  return std::clamp(wanted, arrow::util::Codec::MinimumCompressionLevel(codec).ValueOr(wanted),
                    arrow::util::Codec::MaximumCompressionLevel(codec).ValueOr(wanted));
}

// Few readers verify Parquet's page checksums, DuckDB not among them, but every one verifies zstd's own.
std::shared_ptr<arrow::util::CodecOptions> codec_options(arrow::Compression::type codec, std::optional<int> level) {
  constexpr int kZstdChecksumFlag = 201;  // ZSTD_c_checksumFlag
  auto options = std::make_shared<arrow::util::CodecOptions>();
  if (codec == arrow::Compression::ZSTD) {
    auto zstd = std::make_shared<arrow::util::ZstdCodecOptions>();
    zstd->compression_context_params = {{kZstdChecksumFlag, 1}};
    options = std::move(zstd);
  }
  if (level && arrow::util::Codec::SupportsCompressionLevel(codec))
    options->compression_level = level_for(codec, *level);
  return options;
}

}  // namespace

ParquetFormat parquet_format(Layout layout, const WriteSettings& settings) {
  auto schema = std::make_shared<parquet::SchemaDescriptor>();
  schema->Init(GroupNode::Make("table", Repetition::REQUIRED, to_nodes(layout, layout.columns)));

  const auto codec = codec_named(settings.codec);
  parquet::WriterProperties::Builder builder;
  builder.compression(codec)->codec_options(codec_options(codec, settings.compression_level));
  return {
      .layout = std::move(layout), .schema = std::move(schema), .properties = builder.build(), .settings = settings};
}

}  // namespace frazil::table
