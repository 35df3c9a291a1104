#include <utility>

#include "base/text.h"
#include "stream/delivery/options.h"
#include "stream/schema/table_columns.h"
#include "table/definition.h"

namespace frazil::stream {
namespace {

std::string freshness_text(std::int64_t ms) {
  if (ms % 60'000 == 0) return counted(ms / 60'000, "minute");
  return ms % 1000 == 0 ? counted(ms / 1000, "second") : counted(ms, "millisecond");
}

// Those that differ from their defaults. `start` is not among them: it became positions at creation.
TypedOptions typed_options(const Definition& definition, const iceberg::Schema& schema) {
  TypedOptions options;
  if (definition.freshness_ms != Definition{}.freshness_ms)
    options["freshness"] = freshness_text(definition.freshness_ms);
  if (definition.decoding.validation == Validation::Strict) options["validation"] = "strict";
  if (!definition.decoding.time_zone.empty()) options["time_zone"] = definition.decoding.time_zone;
  if (schema.find(kArrivedAtName) != nullptr) options["arrival_time"] = "true";
  if (definition.allow_writes) options["allow_writes"] = "true";
  return options;
}

}  // namespace

std::optional<NewStream> describe_stream(const catalog::Table& table) {
  if (!table::is_streaming(*table.metadata)) return std::nullopt;
  const Definition definition = read_definition(table);
  table::TableDefinition ordinary = table::describe(table);
  // Only a table that names its registry can unframe records.
  NewStream stream{.name = table.name,
                   .schema = definition.registry.empty() ? definition.schema : definition.registry,
                   .source = definition.source,
                   .partition_column = definition.decoding.partition_column,
                   .location = std::move(ordinary.location),
                   .properties = std::move(ordinary.properties),
                   .options = typed_options(definition, table.metadata->schema())};
  if (auto retention = stream.properties.extract(kRetentionProperty)) stream.options["retention"] = retention.mapped();
  return stream;
}

}  // namespace frazil::stream
