#include <utility>

#include "stream/delivery/dead_letters.h"
#include "stream/delivery/options.h"
#include "stream/delivery/owed_letters.h"
#include "stream/delivery/schema_text.h"
#include "stream/schema/growth.h"

namespace frazil::stream {
namespace {

catalog::Table load_stream(table::Lake& lake, const catalog::TableName& name) {
  catalog::Table table = lake.load(name);
  read_definition(table);
  return table;
}

// Null if their name has since been given to some other table.
std::optional<catalog::Table> load_letters(table::Lake& lake, const catalog::Table& stream) {
  auto letters = lake.catalog().load_table(dead_letters_name(stream.name));
  return letters && letters_schema(*letters->metadata) != nullptr ? letters : std::nullopt;
}

std::vector<table::ManagedChange> pass_on_to_letters(table::Lake& lake, const catalog::Table& stream,
                                                     const iceberg::Properties& typed) {
  const table::SetTableProperties change{shared_with_letters(typed)};
  const auto letters = change.properties.empty() ? std::nullopt : load_letters(lake, stream);
  if (!letters) return {};
  return {{.base = *letters, .amend = [&lake, change](const catalog::Table& current, std::int64_t /*snapshot_id*/) {
             return table::plan_alteration(lake, current, change);
           }}};
}

// A purge removes only what snapshots refer to, and the record of delivered files is not among that.
void remove_file_ledger(storage::ObjectStore& store, const iceberg::TableMetadata& table) {
  std::vector<std::string> pages;
  store.list(table.location + "/_delivered", [&](const storage::ObjectInfo& page) {
    pages.push_back(page.location);
    return true;
  });
  for (const std::string& page : pages) store.remove(page);
}

}  // namespace

void pause_stream(table::Lake& lake, const catalog::TableName& name) {
  const catalog::Table table = lake.load(name);
  if (!read_definition(table).paused) revise(lake, table, [](Revision& next) { next.definition.paused = true; });
}

void set_stream_options(table::Lake& lake, const catalog::TableName& name, const TypedOptions& options) {
  const catalog::Table table = lake.load(name);
  Definition trial = read_definition(table);
  const OtherOptions others = apply_options(options, trial);
  if (others.start || others.arrival_time) {
    throw Error(ErrorKind::InvalidArgument,
                std::string("option ") + (others.start ? "start" : "arrival_time") + " is fixed at creation",
                others.start ? "To skip ahead, use ALTER STREAMING TABLE ... RESUME FROM." : "");
  }
  iceberg::Properties typed;
  if (others.retention) typed.emplace(kRetentionProperty, *others.retention);
  const auto edit = [&](Revision& next) {
    apply_options(options, next.definition);
    compile_plan(parse_record_schema(next.definition.schema), next.current.metadata->schema(),
                 next.definition.decoding);
    next.updates = table::plan_alteration(lake, next.current, table::SetTableProperties{typed});
  };
  revise(lake, table, edit, pass_on_to_letters(lake, table, typed));
}

void set_stream_schema(const Environment& environment, const catalog::TableName& name, const std::string& schema) {
  const catalog::Table table = load_stream(environment.lake, name);
  const SchemaText text = fetch_schema_text(environment, schema);
  const RecordSchema parsed = parse_record_schema(text.json);
  revise(environment.lake, table, [&](Revision& next) {
    const iceberg::TableMetadata& current = *next.current.metadata;
    const DecodeOptions& options = next.definition.decoding;
    GrownSchema grown = grow_schema(current.schema(), current.last_column_id, options.partition_column, parsed);
    check_same_encodings(parse_record_schema(next.definition.schema), parsed);
    compile_plan(parsed, grown.schema, options);
    next.definition.schema = text.json;
    // Producers go on framing their records, wherever the table's schema now comes from.
    if (!text.registry.empty()) next.definition.registry = text.registry;
    if (grown.schema.fields == current.schema().fields) return;
    next.updates = {iceberg::AddSchema{std::move(grown.schema)}, iceberg::SetCurrentSchema{}};
  });
}

void set_stream_properties(table::Lake& lake, const catalog::TableName& name, const iceberg::Properties& typed) {
  const catalog::Table table = load_stream(lake, name);
  const auto edit = [&](Revision& next) {
    next.updates = table::plan_alteration(lake, next.current, table::SetTableProperties{typed});
  };
  revise(lake, table, edit, pass_on_to_letters(lake, table, typed));
}

void detach_stream(table::Lake& lake, const catalog::TableName& name) {
  // Afterwards, nothing is left to say what is owed.
  const catalog::Table table = load_stream(lake, name);
  pay_debts(lake, table);
  std::string debts;
  const auto amend = [&](const catalog::Table& current, std::int64_t /*snapshot_id*/) {
    debts = debts_in(current.metadata->properties);
    iceberg::Properties kept = current.metadata->properties;
    std::erase_if(kept, [](const auto& property) { return table::is_stream_property(property.first); });
    return property_updates(current.metadata->properties, kept);
  };
  table::commit_managed(lake, {{.base = table, .amend = amend}});
  pay_debts(lake, table.name, debts);
}

void drop_stream(table::Lake& lake, const catalog::TableName& name, bool purge) {
  const catalog::Table table = load_stream(lake, name);
  if (purge) {
    table::check_may_purge(lake, table);
    if (const auto letters = load_letters(lake, table)) table::check_may_purge(lake, *letters);
    // Otherwise a commit could add files after they were listed.
    pause_stream(lake, table.name);
  }
  if (!purge) pay_debts(lake, table);
  table::drop_managed(lake, table.name, purge);
  if (const auto letters = load_letters(lake, table)) table::drop_table(lake, letters->name, purge);
  if (purge) remove_file_ledger(lake.store(), *table.metadata);
}

}  // namespace frazil::stream
