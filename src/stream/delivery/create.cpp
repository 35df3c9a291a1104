#include <array>
#include <utility>
#include <variant>

#include "base/error_position.h"
#include "base/text.h"
#include "catalog/open_catalog.h"
#include "stream/delivery/dead_letters.h"
#include "stream/delivery/options.h"
#include "stream/delivery/schema_text.h"
#include "stream/delivery/shards.h"
#include "stream/schema/table_columns.h"
#include "stream/source/files/ledger.h"

namespace frazil::stream {
namespace {

// Turns the start into positions now, since `latest` means this moment. If the source cannot be reached, the time
// stands in for them until a server reaches it.
void fix_start(const Environment& environment, const iceberg::TableMetadata& table, Start start, Definition& definition,
               iceberg::Properties& properties) {
  const std::int64_t now_ms = environment.lake.clock().now_ms();
  const auto source =
      connect_source(parse_source(definition.source), environment.connections, source_context(environment, table));
  try {
    write_progress(starting_progress(*source, source->describe(), start, {}), properties);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::Cancelled) throw;
    definition.start_ms = start.at == Start::At::Latest ? now_ms : start.timestamp_ms;
  }
}

void check_name_is_free(table::Lake& lake, const catalog::TableName& name) {
  // The dead letters come first, so that a rival that creates both just now shows as the table itself.
  const auto letters = lake.catalog().load_table(dead_letters_name(name));
  if (const auto taken = lake.catalog().load_table(name)) {
    throw Error(ErrorKind::DuplicateTable, "table " + quote_name(taken->name.to_string()) + " already exists");
  }
  if (!letters) return;
  throw Error(ErrorKind::InvalidDefinition,
              "table " + quote_name(letters->name.to_string()) + " already exists, and the dead letters need its name",
              "Rename or drop it first.");
}

std::array<catalog::TableCommit, 2> plan_stream(const Environment& environment, const NewStream& stream) {
  table::Lake& lake = environment.lake;
  Definition definition{.revision = 1, .source = stream.source};
  const OtherOptions others = apply_options(stream.options, definition);
  const bool follows_files = !stream.source.empty() && std::holds_alternative<FileAddress>(parse_source(stream.source));
  SchemaText text = pointing_at(stream.schema_offset, [&] { return fetch_schema_text(environment, stream.schema); });
  const RecordSchema schema = pointing_at(stream.schema_offset, [&] { return parse_record_schema(text.json); });
  auto [columns, partition_column] = pointing_at(stream.partition_offset, [&] {
    return table_columns(schema, {stream.partition_column, others.arrival_time.value_or(false)});
  });

  iceberg::Properties typed = stream.properties;
  typed.emplace("write.metadata.delete-after-commit.enabled", "true");
  if (others.retention) typed.insert_or_assign(kRetentionProperty, *others.retention);
  catalog::TableCommit creation = table::plan_create(
      lake, {.name = stream.name,
             .columns = std::move(columns),
             .partitioning = {{.column = partition_column, .transform = {.kind = iceberg::Transform::Kind::Hour}}},
             .location = stream.location,
             .properties = std::move(typed)});
  const iceberg::TableMetadata table = iceberg::apply_updates(nullptr, "", creation.updates, lake.clock().now_ms());
  catalog::TableCommit letters = plan_dead_letters(lake, creation.name, table.properties);

  definition.schema = std::move(text.json);
  definition.registry = std::move(text.registry);
  definition.decoding.partition_column = std::move(partition_column);
  compile_plan(schema, table.schema(), definition.decoding);
  iceberg::Properties properties;
  if (!stream.source.empty() && others.start && others.start->at != Start::At::Earliest) {
    fix_start(environment, table, *others.start, definition, properties);
  } else if (follows_files) {
    // What is rotated from now on is the stream's, however late a server first looks.
    write_progress({.positions = {{std::string(kFilesShard), Ledger::empty_position(lake.clock().now_ms())}}},
                   properties);
  }
  write_definition(definition, properties);
  creation.updates.emplace_back(iceberg::SetProperties{std::move(properties)});
  return {std::move(creation), std::move(letters)};
}

// A service may not create two tables at once. If the dead letters do not follow, the first batch with one makes them.
void commit_creations(catalog::Catalog& holder, std::span<const catalog::TableCommit, 2> creations) {
  if (holder.commits_tables_together() && !catalog::is_remote(holder)) {
    holder.commit(creations);
    return;
  }
  holder.commit(creations.first<1>());
  try {
    holder.commit(creations.last<1>());
  } catch (const Error&) {
    return;
  }
}

}  // namespace

void create_stream(const Environment& environment, const NewStream& stream) {
  check_name_is_free(environment.lake, stream.name);
  try {
    commit_creations(environment.lake.catalog().in(stream.name.database), plan_stream(environment, stream));
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::DuplicateTable) check_name_is_free(environment.lake, stream.name);
    throw;
  }
}

}  // namespace frazil::stream
