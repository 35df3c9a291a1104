#include "sql/session.h"

#include <set>
#include <utility>

#include "engine/access/confinement.h"
#include "engine/syntax_check.h"
#include "sql/run/permissions.h"
#include "sql/run/statements.h"

namespace frazil::sql {
namespace {

bool ends_transaction(const Statement& statement) {
  return std::holds_alternative<Commit>(statement.body) || std::holds_alternative<Rollback>(statement.body);
}

// A cursor's rows keep coming from the connection for as long as nothing else needs it.
bool only_moves_cursor(const Statement& statement) {
  return std::holds_alternative<Fetch>(statement.body) || std::holds_alternative<CloseCursor>(statement.body);
}

void refuse_if_aborted(const Context& context, const Statement& statement) {
  if (!context.transactions.has_failed() || ends_transaction(statement)) return;
  throw Error(ErrorKind::AbortedTransaction,
              "current transaction is aborted, commands ignored until end of transaction block",
              "End it with ROLLBACK.");
}

// Does what every statement needs before `work`, and aborts the transaction if anything fails.
void as_statement(Context& context, const Statement& statement, const std::function<void()>& work) {
  const bool is_ending = ends_transaction(statement);
  try {
    refuse_if_aborted(context, statement);
    context.cancellation.start_statement(context.settings.statement_timeout_ms());
    if (!is_ending && !only_moves_cursor(statement)) context.transactions.free_connection();
    context.cancellation.run([&] { run_permitted(context, statement, work); });
  } catch (...) {
    context.transactions.fail();
    throw;
  }
}

template <typename Body>
engine::Description describe_body(Context& context, const Body& body, std::span<const engine::SqlType> parameters) {
  engine::Description description{.parameters = {parameters.begin(), parameters.end()}};
  if constexpr (std::is_same_v<Body, EngineStatement>) {
    description = describe(context, body.sql, parameters);
    if (!body.returns_rows()) description.columns.clear();
  } else if constexpr (std::is_same_v<Body, CreateTable>) {
    if (body.query) description.parameters = describe(context, *body.query, parameters).parameters;
  } else if constexpr (std::is_same_v<Body, DeclareCursor>) {
    description.parameters = describe(context, body.query, parameters).parameters;
  } else if constexpr (std::is_same_v<Body, Fetch>) {
    if (body.returns_rows) description.columns = context.transactions.cursors().columns(body.cursor);
  } else if constexpr (std::is_same_v<Body, ShowList>) {
    description.parameters.resize(std::max(parameters.size(), body.parameters), engine::SqlType::Varchar);
    description.columns = columns_of(body);
  } else if constexpr (requires { columns_of(body); }) {
    description.columns = columns_of(body);
  }
  return description;
}

template <typename Body>
Outcome run_body(Context& context, const Body& body, Parameters parameters) {
  if constexpr (requires { run(context, body, parameters); }) {
    return run(context, body, parameters);
  } else {
    return run(context, body);
  }
}

}  // namespace

void check_syntax_past_commit(std::span<const std::shared_ptr<const Statement>> statements) {
  bool is_past_commit = false;
  for (const auto& statement : statements) {
    is_past_commit = is_past_commit || std::holds_alternative<Commit>(statement->body);
    const auto* query = std::get_if<EngineStatement>(&statement->body);
    if (!is_past_commit || query == nullptr) continue;
    placing_errors(query->sql.offsets, [&] { engine::check_syntax(query->sql.text); });
  }
}

Session::Session(const Services& services, Client& client) : context_(std::make_unique<Context>(services, client)) {}

Session::~Session() = default;

void Session::admit(const Visitor& visitor) {
  context_->visitor.emplace(visitor);
  context_->settings.admit(visitor);
  engine::set_user(context_->connection, visitor.identity.user);
  engine::set_peers(context_->connection, visitor.peers);
  engine::confine(context_->connection, std::make_shared<const table::PathGuard>(visitor.policy));
}

int Session::idle_transaction_timeout_ms() const {
  return std::stoi(context_->settings.get("idle_in_transaction_session_timeout"));
}

void Session::check_not_aborted(const Statement& statement) const { refuse_if_aborted(*context_, statement); }

engine::Description Session::describe(const Statement& statement, std::span<const engine::SqlType> parameters) {
  engine::Description description;
  as_statement(*context_, statement, [&] {
    std::visit([&](const auto& body) { description = describe_body(*context_, body, parameters); }, statement.body);
  });
  return description;
}

Outcome Session::execute(const Statement& statement, std::span<const engine::Parameter> parameters) {
  Outcome outcome;
  as_statement(*context_, statement, [&] {
    if (statement.has_plain_backslash && !std::exchange(context_->was_told_of_backslashes, true)) {
      context_->notice(
          "a backslash in a string is a plain character; to make it an escape, as in Redshift, "
          "SET standard_conforming_strings TO off");
    }
    std::visit([&](const auto& body) { outcome = run_body(*context_, body, parameters); }, statement.body);
    for (const std::string& clause : std::set(statement.ignored.begin(), statement.ignored.end())) {
      context_->notice(clause + " is accepted, but has no effect");
    }
  });
  return outcome;
}

void Session::begin_implicit() { context_->transactions.begin_implicit(); }

void Session::end_implicit() { context_->transactions.end_implicit(); }

void Session::close_cursor(const std::string& name) { context_->transactions.cursors().close_if_open(name); }

void Session::fail() { context_->transactions.fail(); }

TransactionStatus Session::status() const {
  if (!context_->transactions.is_block()) return TransactionStatus::Idle;
  return context_->transactions.has_failed() ? TransactionStatus::Failed : TransactionStatus::InBlock;
}

void Session::set(std::string_view name, std::string_view value) {
  context_->transactions.free_connection();
  context_->settings.start_with(name, value);
}

std::string Session::setting(std::string_view name) const { return context_->settings.get(name); }

Backslash Session::backslash() const {
  return context_->settings.get("standard_conforming_strings") == "on" ? Backslash::Plain : Backslash::Escape;
}

void Session::cancel() { context_->cancellation.request(); }

std::optional<double> Session::progress() const { return context_->connection.progress(); }

}  // namespace frazil::sql
