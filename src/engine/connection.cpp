#include "engine/connection.h"

#include <duckdb/catalog/catalog_search_path.hpp>
#include <duckdb/main/attached_database.hpp>
#include <duckdb/main/client_data.hpp>
#include <duckdb/main/database_manager.hpp>

#include <chrono>
#include <thread>

#include "base/text.h"
#include "engine/client_state.h"
#include "engine/dialect/time_zone.h"
#include "engine/duck_result.h"
#include "engine/errors.h"
#include "engine/parameters.h"
#include "engine/parse_statement.h"
#include "engine/types.h"
#include "engine/write/short_insert.h"

namespace frazil::engine {
namespace {

// Ends the previous statement, which may still be streaming, and parses the next.
duckdb::unique_ptr<duckdb::SQLStatement> next_statement(ClientContext& context, const std::string& text,
                                                        const StatementIntent& intent) {
  context.CancelTransaction();
  auto& state = ClientState::of(context);
  state.schemas.clear();
  state.intent = intent;

  auto statement = parse_statement(context, text);
  state.intent.has_stand_ins = !statement->named_param_map.empty();
  list_columns_of_short_insert(context, *statement);
  return statement;
}

// DuckDB's own loop spins while other threads hold all the tasks, and takes a core from them, or from other sessions,
// for as long as a slow store keeps them.
void work_until_ready(duckdb::PendingQueryResult& pending) {
  using duckdb::PendingExecutionResult;
  using std::chrono::microseconds;
  constexpr microseconds kLongestNap(1000);
  auto last_work = std::chrono::steady_clock::now();
  for (auto step = pending.ExecuteTask(); !pending.IsResultReady(step); step = pending.ExecuteTask()) {
    const auto now = std::chrono::steady_clock::now();
    if (step == PendingExecutionResult::BLOCKED) {
      pending.WaitForTask();
    } else if (step == PendingExecutionResult::NO_TASKS_AVAILABLE) {
      // A share of the wait so far, which bounds what oversleeping can add to it.
      std::this_thread::sleep_for(std::min(std::chrono::duration_cast<microseconds>(now - last_work) / 8, kLongestNap));
    } else {
      last_work = now;
    }
  }
}

duckdb::unique_ptr<duckdb::QueryResult> run(ClientContext& context, const Query& query, StatementIntent intent) {
  intent.remove_duplicates = query.remove_duplicates;
  auto statement = next_statement(context, query.text, intent);
  auto parameters = bind_parameters(context, *statement, query.parameters);
  ClientState::of(context).intent.has_stand_ins = false;
  const auto pending = context.PendingQuery(std::move(statement), parameters, intent.returns_to_client);
  if (pending->HasError()) throw to_error(pending->GetErrorObject());
  work_until_ready(*pending);
  if (pending->HasError()) throw to_error(pending->GetErrorObject());
  auto result = pending->Execute();
  if (result->HasError()) throw to_error(result->GetErrorObject());
  return result;
}

duckdb::Value first_value(duckdb::QueryResult& result) {
  const auto chunk = result.Fetch();
  return chunk ? chunk->GetValue(0, 0) : duckdb::Value();
}

duckdb::Value value_of(ClientContext& context, const std::string& sql) { return first_value(*run(context, {sql}, {})); }

std::int64_t rows_affected(ClientContext& context, const Query& query, const StatementIntent& intent) {
  const duckdb::Value count = first_value(*run(context, query, intent));
  return count.IsNull() ? 0 : count.GetValue<std::int64_t>();
}

}  // namespace

Connection::Connection(Engine& engine) : connection_(std::make_unique<duckdb::Connection>(*engine.database_)) {
  auto& config = connection_->context->config;
  config.enable_progress_bar = true;
  config.print_progress_bar = false;
  set_search_path({catalog::kDefaultSchema});
}

// While an exception unwinds the stack, DuckDB would free the connection under the threads of a streaming query.
Connection::~Connection() {
  try {
    connection_->context->CancelTransaction();
  } catch (const std::exception&) {
    return;  // the threads are stopped first, and the failure that led here is the one to report
  }
}

void Connection::begin(table::Transaction& transaction) {
  calling_duckdb([&] { connection_->context->transaction.SetAutoCommit(false); });
  ClientState::of(*connection_->context).transaction = &transaction;
}

void Connection::end(bool keep) {
  ClientContext& context = *connection_->context;
  calling_duckdb([&] {
    context.CancelTransaction();
    auto& state = ClientState::of(context);
    state.schemas.clear();
    state.transaction = nullptr;
    if (!context.transaction.HasActiveTransaction()) return;
    keep ? context.transaction.Commit() : context.transaction.Rollback(nullptr);
  });
}

Description Connection::describe(const Query& query) {
  ClientContext& context = *connection_->context;
  return calling_duckdb([&] {
    const auto statement = next_statement(context, query.text, {.returns_to_client = true});
    return describe_statement(context, *statement, query.parameters);
  });
}

std::unique_ptr<Result> Connection::query(const Query& query) {
  ClientContext& context = *connection_->context;
  return calling_duckdb([&] { return to_result(context, run(context, query, {.returns_to_client = true})); });
}

std::int64_t Connection::execute(const Query& query) {
  return calling_duckdb([&] { return rows_affected(*connection_->context, query, {}); });
}

std::int64_t Connection::create_table_as(const Query& query, const Definer& define) {
  return calling_duckdb([&] { return rows_affected(*connection_->context, query, {.define_table = &define}); });
}

iceberg::Value Connection::evaluate(const std::string& expression, const iceberg::Type& type) {
  const std::string cast = std::format("SELECT CAST({} AS {})", expression, to_duck_type(type).ToString());
  try {
    return calling_duckdb([&] { return from_duck_value(value_of(*connection_->context, cast)); });
  } catch (const Error& error) {
    throw Error(error.kind(), error.message(), error.hint());  // the position is not in the caller's text
  }
}

bool Connection::has_temp_table(const std::string& name) {
  ClientContext& context = *connection_->context;
  bool found = false;
  calling_duckdb([&] {
    context.RunFunctionInTransaction([&] {
      found = duckdb::Catalog::GetEntry<duckdb::TableCatalogEntry>(context, TEMP_CATALOG, DEFAULT_SCHEMA, name,
                                                                   duckdb::OnEntryNotFound::RETURN_NULL) != nullptr;
    });
  });
  return found;
}

std::string Connection::set_time_zone(const std::string& zone) {
  ClientContext& context = *connection_->context;
  try {
    return calling_duckdb([&] {
      value_of(context, "SET TimeZone = " + quote_literal(dialect::session_zone_name(zone)));
      return context.GetClientProperties().time_zone;
    });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Unsupported) throw;
    throw Error(ErrorKind::InvalidArgument, std::format("time zone \"{}\" is not known", zone),
                "Use a name such as UTC or Europe/Paris.");
  }
}

void Connection::set_search_path(const std::vector<std::string>& schemas, const std::string& database) {
  const auto attached = duckdb::DatabaseManager::Get(*connection_->context).GetDatabase(database);
  if (!attached || attached->GetName() != database || attached->IsSystem()) {
    throw Error(ErrorKind::UndefinedDatabase, std::format("database \"{}\" does not exist", database));
  }
  duckdb::vector<duckdb::CatalogSearchEntry> entries;
  for (const auto& schema : schemas) {
    if (!schema.empty()) entries.emplace_back(database, schema);
  }
  // The first entry also names the default database, so there must be one.
  if (entries.empty()) entries.emplace_back(database, DEFAULT_SCHEMA);
  duckdb::ClientData::Get(*connection_->context)
      .catalog_search_path->Set(std::move(entries), duckdb::CatalogSetPathType::SET_DIRECTLY);
}

ClientContext& Connection::context() { return *connection_->context; }

void Connection::interrupt() { connection_->Interrupt(); }

std::optional<double> Connection::progress() const {
  const double percent = connection_->context->GetQueryProgress().GetPercentage();
  return percent < 0 ? std::nullopt : std::optional(percent / 100);
}

}  // namespace frazil::engine
