#include "stream/delivery/dead_letters.h"

#include <arrow/c/abi.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "stream/delivery/options.h"
#include "table/typed_properties.h"

namespace frazil::stream {
namespace {

constexpr std::size_t kLettersBytes = std::size_t{1} << 20U;
constexpr std::int64_t kLetterWriterBytes = std::int64_t{32} << 20;

std::vector<iceberg::Field> letter_columns() {
  using enum iceberg::TypeId;
  const auto column = [](const char* name, iceberg::TypeId type) {
    return iceberg::Field{.name = name, .type = {.id = type}};
  };
  return {column("received_at", Timestamptz), column("source", String),     column("position", String),
          column("error_code", String),       column("error_path", String), column("error_message", String),
          column("payload", Binary)};
}

}  // namespace

catalog::TableName dead_letters_name(const catalog::TableName& stream) {
  return stream.parent().table(stream.table + "_dead_letters");
}

iceberg::Properties shared_with_letters(const iceberg::Properties& stream_properties) {
  iceberg::Properties shared;
  for (const char* key : {kRetentionProperty, iceberg::kGcEnabledProperty}) {
    if (const auto found = stream_properties.find(key); found != stream_properties.end()) shared.insert(*found);
  }
  return shared;
}

catalog::TableCommit plan_dead_letters(table::Lake& lake, const catalog::TableName& stream,
                                       const iceberg::Properties& stream_properties) {
  table::TableDefinition letters{
      .name = dead_letters_name(stream),
      .columns = letter_columns(),
      .partitioning = {{.column = "received_at", .transform = {.kind = iceberg::Transform::Kind::Hour}}},
      // Bounds would copy the start of a payload into manifests, where erasing the letter does not reach it.
      .properties = {{"write.metadata.delete-after-commit.enabled", "true"},
                     {"write.metadata.metrics.column.payload", "counts"}}};
  letters.properties.merge(shared_with_letters(stream_properties));
  return table::plan_create(lake, letters);
}

const iceberg::Schema* letters_schema(const iceberg::TableMetadata& table) {
  const auto is_same = [](const iceberg::Field& a, const iceberg::Field& b) {
    return a.name == b.name && a.type == b.type;
  };
  for (const iceberg::Schema& schema : table.schemas | std::views::reverse) {
    if (std::ranges::equal(schema.fields, letter_columns(), is_same)) return &schema;
  }
  return nullptr;
}

void Letters::add(std::int64_t received_ms, std::string_view source, const std::string& position,
                  const Rejection& rejection, std::string_view payload) {
  received_us_.push_back(received_ms * 1000);
  const std::array<std::string_view, std::tuple_size_v<decltype(texts_)>> values = {
      source, position, to_string(rejection.code), rejection.path, rejection.message, payload};
  for (const auto& [column, value] : std::views::zip(texts_, values)) {
    column.bytes += value;
    column.offsets.push_back(static_cast<std::int32_t>(column.bytes.size()));
    bytes_ += value.size();
  }
}

bool Letters::full() const { return bytes_ >= kLettersBytes; }

// The writer has copied the rows when it returns, so they are only lent to it.
void Letters::write_to(table::DataWriter& writer) {
  constexpr std::size_t kColumns = std::tuple_size_v<decltype(texts_)> + 1;
  const auto lent = [&](const void** buffers, std::int64_t count) {
    return ArrowArray{
        .length = std::ssize(received_us_), .n_buffers = count, .buffers = buffers, .release = [](ArrowArray* array) {
          array->release = nullptr;
        }};
  };
  std::array<std::array<const void*, 3>, kColumns> buffers{{{nullptr, received_us_.data()}}};
  std::array<ArrowArray, kColumns> columns{lent(buffers[0].data(), 2)};
  std::array<ArrowArray*, kColumns> children{columns.data()};
  for (std::size_t i = 1; i < kColumns; ++i) {
    buffers.at(i) = {nullptr, texts_.at(i - 1).offsets.data(), texts_.at(i - 1).bytes.data()};
    columns.at(i) = lent(buffers.at(i).data(), 3);
    children.at(i) = &columns.at(i);
  }
  const void* no_nulls = nullptr;
  ArrowArray rows = lent(&no_nulls, 1);
  rows.n_children = kColumns;
  rows.children = children.data();
  writer.write(rows);
  *this = {};
}

void LetterWriter::write(Letters& letters) {
  if (!letters.empty()) letters.write_to(writer());
}

table::DataWriter& LetterWriter::writer() {
  const std::scoped_lock lock(mutex_);
  if (writer_) return *writer_;
  const catalog::TableName name = dead_letters_name(stream_.name);
  iceberg::TableMetadata metadata;
  if (const auto found = lake_.catalog().load_table(name)) {
    change_.base = *found;
    metadata = *found->metadata;
  } else {
    change_.base.name = name;
    const auto& creation =
        change_.creation.emplace(plan_dead_letters(lake_, stream_.name, stream_.metadata->properties));
    metadata = iceberg::apply_updates(nullptr, "", creation.updates, lake_.clock().now_ms());
  }
  const iceberg::Schema* schema = letters_schema(metadata);
  if (schema == nullptr || metadata.format_version < 2) {
    throw Error(ErrorKind::InvalidDefinition, "table " + quote_name(name.to_string()) + " cannot hold dead letters",
                "Rename or drop it, and it is made again.");
  }
  metadata.current_schema_id = schema->schema_id;
  change_.base.metadata = std::make_shared<const iceberg::TableMetadata>(std::move(metadata));
  return writer_.emplace(lake_.store(), change_.base.metadata, table::WriteOptions{.memory_bytes = kLetterWriterBytes});
}

std::optional<table::ManagedChange> LetterWriter::finish() {
  if (!writer_) return std::nullopt;
  change_.rows.added_files = writer_->finish();
  return std::move(change_);
}

}  // namespace frazil::stream
