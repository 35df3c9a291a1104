#include "server/http/sql_script.h"

#include <exception>
#include <format>
#include <utility>

#include "base/text.h"
#include "base/utf8.h"
#include "engine/text_form.h"

namespace frazil::server {
namespace {

// As for a query string on the PostgreSQL port. Parsing and planning need many times its size in memory.
constexpr std::size_t kMaxScriptBytes = std::size_t{32} << 20U;

std::string row_json(const std::vector<engine::Column>& columns, const engine::Batch& batch, std::size_t row) {
  std::string json = "[";
  std::string text;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (index > 0) json += ',';
    if (batch.columns[index].nulls[row]) {
      json += "null";
    } else {
      text.clear();
      engine::append_text(text, columns[index].type, batch.columns[index], row);
      engine::append_json_string(json, text);
    }
  }
  return json + ']';
}

}  // namespace

SqlScript::SqlScript(const sql::Services& services, const sql::Visitor& visitor, std::size_t max_rows)
    : max_rows_(max_rows), session_(services, *this) {
  session_.admit(visitor);
}

ScriptResult SqlScript::run(std::string_view text) {
  ScriptResult result;
  try {
    if (text.size() > kMaxScriptBytes) {
      throw Error(ErrorKind::LimitExceeded,
                  std::format("the script is over the limit of {} MB", kMaxScriptBytes >> 20U),
                  "Split it, or load many rows with COPY.");
    }
    check_utf8(text);
    for (const auto& statement : sql::parse(text, session_.backslash())) {
      result.statements.push_back(execute(*statement));
    }
    if (session_.status() != sql::TransactionStatus::Idle) {
      throw Error(ErrorKind::ActiveTransaction, "the transaction was left open, and has been rolled back",
                  "Each request has a session of its own: send BEGIN and COMMIT in the same one.");
    }
  } catch (const Error& error) {
    result.error = error;
  } catch (const std::exception& exception) {
    result.error = Error(ErrorKind::Internal, std::format("internal error: {}", exception.what()));
  }
  return result;
}

void SqlScript::cancel() {
  cancelled_ = true;
  session_.cancel();
}

StatementResult SqlScript::execute(const sql::Statement& statement) {
  throw_if_cancelled();
  const sql::Outcome outcome = session_.execute(statement);
  StatementResult result{.command = outcome.tag};
  if (outcome.rows) read_rows(*outcome.rows, result);
  result.notices = std::exchange(notices_, {});
  return result;
}

// Rows are made only as they are asked for, so those past the limits cost nothing.
void SqlScript::read_rows(engine::Result& rows, StatementResult& result) {
  result.columns = rows.columns();
  while (const std::optional<engine::Batch> batch = rows.next()) {
    throw_if_cancelled();
    for (std::size_t row = 0; row < batch->rows; ++row) {
      std::string json = row_json(result.columns, *batch, row);
      result.is_truncated = result.rows.size() == max_rows_ || json.size() > bytes_left_;
      if (result.is_truncated) return;
      bytes_left_ -= json.size();
      result.rows.push_back(std::move(json));
    }
  }
}

void SqlScript::throw_if_cancelled() const {
  if (cancelled_) throw Error(ErrorKind::Cancelled, "canceling statement due to user request");
}

void SqlScript::begin_copy_in(std::size_t /*columns*/) {
  throw Error(ErrorKind::Unsupported, "COPY FROM STDIN is not supported over HTTP", "Use the PostgreSQL port.");
}

void SqlScript::begin_copy_out(std::size_t /*columns*/) {
  throw Error(ErrorKind::Unsupported, "COPY TO STDOUT is not supported over HTTP", "Use the PostgreSQL port.");
}

void SqlScript::deallocate(const std::optional<std::string>& name) {
  if (name) throw Error(ErrorKind::UndefinedStatement, "prepared statement " + quote_name(*name) + " does not exist");
}

}  // namespace frazil::server
