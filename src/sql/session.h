#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/connection.h"
#include "engine/result.h"
#include "sql/services.h"
#include "sql/syntax/lexer.h"

namespace frazil::sql {

// A parsed statement, which may be run many times.
struct Statement;
struct Context;
struct Visitor;

// Parses a query string of any number of statements. Errors' positions, now and when one of them runs, are offsets
// into `text`.
std::vector<std::shared_ptr<const Statement>> parse(std::string_view text, Backslash backslash = Backslash::Plain);

// A query's own syntax is checked only when it runs. So that a query string with a syntax error changes nothing, this
// checks those that would run after a COMMIT.
void check_syntax_past_commit(std::span<const std::shared_ptr<const Statement>> statements);

// Whoever is at the other end of a session. Called on the session's thread, or while that waits.
class Client {
 public:
  virtual ~Client() = default;

  virtual void notice(const std::string& message) = 0;

  // COPY … FROM STDIN: the start, and then the data, a piece at a time, with an empty piece at its end.
  virtual void begin_copy_in(std::size_t columns) = 0;
  virtual std::string read_copy_data() = 0;

  // COPY … TO STDOUT: the start, and then one whole line at a time.
  virtual void begin_copy_out(std::size_t columns) = 0;
  virtual void write_copy_data(std::string_view line) = 0;

  // DEALLOCATE: forgets the prepared statement of this name, or all. An unknown name is UndefinedStatement.
  virtual void deallocate(const std::optional<std::string>& name) = 0;
};

struct Outcome {
  // The command tag, such as "INSERT 0 3". For "SELECT" and "FETCH", the number of rows fetched is yet to be appended.
  std::string tag;
  // Null unless the statement returns rows. They stay readable while other statements run, until the transaction
  // ends; in autocommit, it ends with them. An error while reading is the statement's error.
  std::unique_ptr<engine::Result> rows;
};

enum class TransactionStatus : std::uint8_t { Idle, InBlock, Failed };

// One client's statements, settings and transaction. Used by one thread at a time, except where noted.
class Session {
 public:
  // The client outlives the session, and the session its results.
  Session(const Services& services, Client& client);
  // Rolls back what is open.
  ~Session();

  // Before all else: holds the session to a network client's role, reach and limits.
  void admit(const Visitor& visitor);
  // How long the client may keep an open transaction waiting. 0 is for ever.
  int idle_transaction_timeout_ms() const;

  // Throws AbortedTransaction if an error has ended the transaction's work, unless the statement ends the transaction.
  void check_not_aborted(const Statement& statement) const;

  // `parameters` are the types that the client declared, if any.
  engine::Description describe(const Statement& statement, std::span<const engine::SqlType> parameters);

  // Outside a transaction the statement commits by itself, and is run again if it meets a conflict.
  // An error inside one aborts it.
  Outcome execute(const Statement& statement, std::span<const engine::Parameter> parameters = {});

  // Makes the statements up to `end_implicit` one transaction, unless one is open, as in a query string of several
  // statements or a pipeline. BEGIN turns it into a block that goes on after `end_implicit`; COMMIT and ROLLBACK
  // end it and start the next. `end_implicit` commits it, or rolls it back if it failed.
  void begin_implicit();
  void end_implicit();

  // As CLOSE does, but in any state, and also if there is no such cursor.
  void close_cursor(const std::string& name);

  // Aborts the open transaction, if any, for an error that arose outside the session.
  void fail();

  // An implicit transaction is not a block.
  TransactionStatus status() const;

  // As SET and SHOW do. Names are PostgreSQL's, in any letter case; an unknown one is UndefinedObject.
  // `set` is for what a client asks for on connecting, so RESET returns to its value.
  void set(std::string_view name, std::string_view value);
  std::string setting(std::string_view name) const;
  // How the client's next text is to be read.
  Backslash backslash() const;

  // From any thread: makes the running statement, if there is one, fail with Cancelled.
  void cancel();
  // From any thread: how much of the running statement is done, from 0 to 1, if that is known.
  std::optional<double> progress() const;

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace frazil::sql
