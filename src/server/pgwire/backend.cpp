#include "server/pgwire/backend.h"

#include <format>
#include <utility>

#include "base/text.h"
#include "server/pgwire/lookahead.h"
#include "server/pgwire/replies.h"
#include "sql/visitor.h"

namespace frazil::server::pgwire {

using sql::TransactionStatus;

Backend::Backend(const sql::Services& services, const sql::Visitor& visitor, Channel& channel, Interrupter& interrupter)
    : channel_(channel),
      interrupter_(interrupter),
      client_(channel, interrupter, statements_, visitor.limits.idle_transaction_ms),
      session_(services, client_) {
  channel_.limit_sending(visitor.limits.idle_transaction_ms);
  session_.admit(visitor);
}

void Backend::serve(const StartupParameters& parameters, CancelKey key) {
  driver_ = identify_driver(parameters);
  send_welcome(channel_, key);
  apply_startup(parameters, session_);
  // From this version on, Redshift's drivers ask about tables with the SHOW commands.
  if (is_redshift_driver(parameters)) send_parameter_status(channel_, "show_discovery", "4");
  become_ready();
  for (Message message = next_message(); message.type != Request::Terminate; message = next_message()) {
    if (message.type == Request::Sync) skipping_ = false;
    if (!skipping_) handle(message);
  }
}

Message Backend::next_message() {
  const bool in_transaction = implicit_ || session_.status() != TransactionStatus::Idle;
  interrupter_.limit_waiting(in_transaction ? session_.idle_transaction_timeout_ms() : 0);
  Message message = channel_.receive();
  interrupter_.limit_waiting(0);
  return message;
}

// A request to cancel is not looked at here: at a Sync, it would fail a statement that has committed.
void Backend::handle(const Message& message) {
  using enum Request;
  const bool ends_exchange = message.type == Query || message.type == Sync || message.type == FunctionCall;
  try {
    const Interrupter::Work work(interrupter_, session_);
    dispatch(message);
  } catch (...) {
    if (channel_.is_broken() || interrupter_.is_terminated()) throw;
    fail(current_error());
    skipping_ = !ends_exchange;
  }
  subject_.reset();
  if (ends_exchange) become_ready();
}

void Backend::dispatch(const Message& message) {
  using enum Request;
  switch (message.type) {
    case Query:
      return on_query(message.body);
    case Parse:
      return on_parse(read_parse(message.body));
    case Bind:
      return on_bind(read_bind(message.body));
    case Describe:
      return on_describe(read_target(message.body));
    case Execute:
      return on_execute(read_execute(message.body));
    case Close:
      return on_close(read_target(message.body));
    case Flush:
      return channel_.flush();
    case Sync:
      return end_implicit();
    case FunctionCall:
      throw Error(ErrorKind::Unsupported, "the function call message is not supported");
    default:
      return;  // the rest of a COPY that has failed
  }
}

void Backend::fail(const Error& error) {
  client_.reset();
  if (session_.status() == TransactionStatus::Idle) portals_.clear();
  session_.fail();
  send_error(channel_, error, subject_ ? std::string_view(subject_->text) : "");
}

void Backend::become_ready() {
  end_implicit();
  reported_.send_changes(channel_, session_);
  send_ready_for_query(channel_, session_.status());
}

void Backend::on_query(std::string_view body) {
  statements_.erase("");
  portals_.erase("");
  const auto query = std::make_shared<Prepared>(read_text(body));
  query->driver = driver_;
  subject_ = query;
  const auto statements = sql::parse(query->text, session_.backslash());
  sql::check_syntax_past_commit(statements);
  if (statements.empty()) channel_.send(Reply::EmptyQueryResponse);
  for (const auto& statement : statements) {
    query->statement = statement;
    Portal portal(query, {}, {});
    start(portal, statements.size() == 1);
    if (portal.has_rows()) portal.send_description(channel_, session_);
    const auto tag = portal.send_rows(channel_, std::nullopt, interrupter_);
    // The last tag tells the client that all is committed.
    if (&statement == &statements.back()) end_implicit();
    if (tag) complete(*tag);
  }
  end_implicit();
}

void Backend::on_parse(const ParseRequest& request) {
  if (request.statement.empty()) statements_.erase("");
  if (statements_.contains(request.statement)) {
    throw Error(ErrorKind::DuplicateStatement,
                std::format("prepared statement \"{}\" already exists", request.statement));
  }
  const auto prepared = std::make_shared<Prepared>(Prepared{request.text, nullptr, request.parameter_types});
  subject_ = prepared;
  prepared->driver = driver_;
  prepared->statement = parse_one(prepared->text, session_.backslash());
  prepared->parameter_count = count_parameters(request, session_.backslash());
  if (prepared->statement) session_.check_not_aborted(*prepared->statement);
  // A driver that gets an error takes the name to be free still, so it must be Parse that fails. redshift-connector
  // describes all that it parses.
  if (driver_ == Driver::RedshiftPython || describe_follows(channel_, request.statement)) {
    prepared->awaited = describe(*prepared, session_);
  }
  statements_.emplace(request.statement, prepared);
  channel_.send(Reply::ParseComplete);
}

void Backend::on_bind(const BindRequest& request) {
  const auto& prepared = statement(request.statement);
  if (prepared->statement) session_.check_not_aborted(*prepared->statement);
  if (request.portal.empty()) portals_.erase("");
  if (portals_.contains(request.portal)) {
    throw Error(ErrorKind::DuplicateCursor, std::format("portal \"{}\" already exists", request.portal));
  }
  portals_.try_emplace(request.portal, prepared, decode_parameters(request, *prepared, session_),
                       request.result_formats);
  channel_.send(Reply::BindComplete);
}

void Backend::on_describe(const Target& target) {
  if (target.is_portal && names_cursor(target.name)) {
    return send_row_description(channel_, driver_, describe(*fetch_from(target.name, 1), session_).columns, {});
  }
  if (target.is_portal) {
    // The result will have the columns anyway, which saves planning the statement twice.
    Portal& described = portal(target.name);
    return execute_follows(channel_, target.name) ? client_.defer_description()
                                                  : described.send_description(channel_, session_);
  }
  Prepared& prepared = *statement(target.name);
  const Signature signature = prepared.awaited ? *prepared.awaited : describe(prepared, session_);
  prepared.awaited.reset();
  send_parameter_description(channel_, signature.parameters);
  send_row_description(channel_, driver_, signature.columns, {});
  prepared.told_parameters = signature.parameters;
  prepared.told_columns = types_of(signature.columns);
}

void Backend::on_execute(const ExecuteRequest& request) {
  if (!names_cursor(request.portal)) return run(portal(request.portal), request);
  Portal rows(fetch_from(request.portal, request.row_limit), {}, {});
  run(rows, request);
}

void Backend::run(Portal& running, const ExecuteRequest& request) {
  const bool is_empty = !running.prepared()->statement;
  if (running.has_started()) {
    session_.check_not_aborted(*running.prepared()->statement);
    if (!running.has_rows()) {
      throw Error(ErrorKind::WrongState, std::format("portal \"{}\" has been run already", request.portal));
    }
  } else if (!is_empty) {
    start(running, !implicit_ && sync_follows(channel_));
  }
  if (client_.take_deferred_description()) running.send_description(channel_, session_);
  if (is_empty) return channel_.send(Reply::EmptyQueryResponse);

  if (const auto tag = running.send_rows(channel_, request.row_limit, interrupter_)) {
    complete(*tag);
  } else {
    channel_.send(Reply::PortalSuspended);
  }
}

void Backend::on_close(const Target& target) {
  if (target.is_portal) {
    if (portals_.erase(target.name) == 0) session_.close_cursor(target.name);
  } else {
    statements_.erase(target.name);
  }
  channel_.send(Reply::CloseComplete);
}

void Backend::start(Portal& portal, bool alone) {
  interrupter_.check();
  if (!alone && !std::exchange(implicit_, true)) session_.begin_implicit();
  portal.start(session_);
  client_.finish_copy();
}

void Backend::complete(const std::string& tag) {
  if (tag == "COMMIT" || tag == "ROLLBACK") portals_.clear();
  send_command_complete(channel_, tag);
}

void Backend::end_implicit() {
  if (session_.status() == TransactionStatus::Idle) portals_.clear();
  if (std::exchange(implicit_, false)) session_.end_implicit();
}

// A cursor is a portal too, which is how psycopg learns its columns.
bool Backend::names_cursor(const std::string& portal) const { return !portal.empty() && !portals_.contains(portal); }

std::shared_ptr<Prepared> Backend::fetch_from(const std::string& cursor, std::optional<std::int64_t> rows) const {
  const std::string text = std::format("FETCH {} FROM {}", rows ? std::to_string(*rows) : "ALL", quote_name(cursor));
  return std::make_shared<Prepared>(Prepared{.statement = sql::parse(text).front(), .driver = driver_});
}

const std::shared_ptr<Prepared>& Backend::statement(const std::string& name) {
  const auto found = find_statement(statements_, name);
  subject_ = found->second;
  return found->second;
}

Portal& Backend::portal(const std::string& name) {
  const auto found = portals_.find(name);
  if (found == portals_.end())
    throw Error(ErrorKind::UndefinedCursor, std::format("portal \"{}\" does not exist", name));
  subject_ = found->second.prepared();
  return found->second;
}

}  // namespace frazil::server::pgwire
