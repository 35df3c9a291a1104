#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "sql/session.h"

namespace frazil::server {

struct StatementResult {
  std::string command;  // the tag, such as "INSERT 0 3"
  std::vector<std::string> notices;
  std::vector<engine::Column> columns;  // none unless it returns rows
  std::vector<std::string> rows;        // each a JSON array of strings and nulls: no client rounds a string
  bool is_truncated = false;
};

struct ScriptResult {
  std::vector<StatementResult> statements;  // those that succeeded
  std::optional<Error> error;               // of the next one, which ended the script
};

// The statements of one HTTP request, in a session of their own. As in `frazil sql`, each commits by itself unless it
// follows a BEGIN.
class SqlScript final : private sql::Client {
 public:
  // Of the rows of all its statements together.
  static constexpr std::size_t kMaxRowBytes = std::size_t{32} << 20U;

  // `max_rows` is for each statement.
  SqlScript(const sql::Services& services, const sql::Visitor& visitor, std::size_t max_rows);

  ScriptResult run(std::string_view text);

  // From any thread. A session forgets a request that comes just before its statement starts, so repeat the call.
  void cancel();

 private:
  StatementResult execute(const sql::Statement& statement);
  void read_rows(engine::Result& rows, StatementResult& result);
  void throw_if_cancelled() const;

  void notice(const std::string& message) override { notices_.push_back(message); }
  void begin_copy_in(std::size_t columns) override;
  std::string read_copy_data() override { return {}; }
  void begin_copy_out(std::size_t columns) override;
  void write_copy_data(std::string_view /*line*/) override {}
  void deallocate(const std::optional<std::string>& name) override;

  std::size_t max_rows_;
  std::size_t bytes_left_ = kMaxRowBytes;
  std::vector<std::string> notices_;
  std::atomic<bool> cancelled_ = false;
  sql::Session session_;
};

}  // namespace frazil::server
