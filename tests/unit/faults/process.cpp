#include "faults/process.h"

#include <gmock/gmock.h>

#include <exception>
#include <utility>

#include "sql/session.h"
#include "stream/delivery/ingest.h"
#include "stream/delivery/push_desk.h"
#include "table/check.h"

namespace frazil::faults {
namespace {

struct CopyingClient final : sql::Client {
  void notice(const std::string& /*message*/) override {}
  void begin_copy_in(std::size_t /*columns*/) override {}
  std::string read_copy_data() override { return {}; }
  void begin_copy_out(std::size_t /*columns*/) override {}
  void write_copy_data(std::string_view line) override { copied += line; }
  void deallocate(const std::optional<std::string>& /*name*/) override {}

  std::string copied;
};

// A dead letter also has the time at which it was received, which differs from run to run.
std::string copy_of(const catalog::TableName& name, bool is_table) {
  const char* columns = name.table.ends_with("_dead_letters") ? "error_code, payload" : is_table ? "*, _row_id" : "*";
  return std::string("COPY (SELECT ") + columns + " FROM " + name.to_string() + " ORDER BY 1, 2) TO STDOUT";
}

State other_schemas(catalog::Catalog& catalog) {
  State schemas;
  for (const std::string& schema : catalog.list_schemas()) {
    if (schema != catalog::kDefaultSchema) schemas[schema] = "a schema";
  }
  return schemas;
}

}  // namespace

Process::Parts::Parts(const std::string& warehouse, FaultPlan& plan, bool one_table_at_a_time)
    : store(real_store, plan),
      real_catalog(warehouse, store, clock),
      catalog(real_catalog, plan, one_table_at_a_time),
      lake(warehouse, catalog, store, clock) {}

Process::Process(std::string warehouse, FaultPlan& plan, bool one_table_at_a_time)
    : warehouse_(std::move(warehouse)),
      plan_(plan),
      one_table_at_a_time_(one_table_at_a_time),
      engine_(lake(), {.threads = 1}) {}

table::Lake& Process::lake() {
  if (!parts_) parts_.emplace(warehouse_, plan_, one_table_at_a_time_);
  return parts_->lake;
}

std::string Process::sql(std::string_view script) {
  lake();
  const stream::ConnectionSettings connections;
  CopyingClient client;
  sql::Session session({engine_, connections}, client);
  for (const auto& statement : sql::parse(script)) {
    const sql::Outcome outcome = session.execute(*statement);
    while (outcome.rows && outcome.rows->next()) {
    }
  }
  return client.copied;
}

void Process::ingest(const std::string& table, const std::string& file) {
  stream::IngestReport report;
  stream::ingest({.lake = lake()}, {.table = {catalog::kDefaultSchema, table}, .files = {file}}, report,
                 [](const stream::IngestProgress&) {});
}

void Process::push(const std::string& table, const std::string& key, const std::vector<std::string>& records) {
  stream::PushRequest request{.key = key, .body_digest = key};
  stream::SourceBatch& batch = request.records.emplace_back();
  batch.locate = [](std::size_t index) { return std::to_string(index); };
  for (const std::string& record : records) batch.add(record, lake().clock().now_ms());
  const stream::Environment environment{.lake = lake()};
  stream::PushDesk(environment).deliver({catalog::kDefaultSchema, table}, request);
  if (!request.receipt) std::rethrow_exception(request.failure);
}

State Process::entries() {
  catalog::Catalog& catalog = lake().catalog();
  State entries = other_schemas(catalog);
  for (const catalog::TableName& name : catalog.list_tables(catalog::kDefaultSchema)) {
    entries[name.table] = lake().load(name).metadata_location;
  }
  for (const catalog::TableName& name : catalog.views()->list_views(catalog::kDefaultSchema)) {
    entries[name.table] = catalog.views()->load_view(name).value_or(catalog::View{}).metadata_location;
  }
  return entries;
}

State Process::state() {
  State state = other_schemas(lake().catalog());
  for (const catalog::TableName& name : lake().catalog().list_tables(catalog::kDefaultSchema)) {
    EXPECT_THAT(table::check_table(lake(), name), testing::IsEmpty());
    state[name.table] = sql(copy_of(name, true));
  }
  for (const catalog::TableName& name : lake().catalog().views()->list_views(catalog::kDefaultSchema)) {
    state[name.table] = sql(copy_of(name, false));
  }
  return state;
}

}  // namespace frazil::faults
