#include "catalog/sqlite_connection.h"

#include <sqlite3.h>

#include <cerrno>
#include <format>
#include <utility>

#include "base/error.h"

namespace frazil::catalog {
namespace {

constexpr int kLockTimeoutMs = 60'000;

ErrorKind kind_of(int code) {
  switch (code) {
    case SQLITE_FULL:
      return ErrorKind::DiskFull;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:  // the statements are fixed, so the tables are not as they should be
      return ErrorKind::Corrupt;
    case SQLITE_PERM:
    case SQLITE_READONLY:
      return ErrorKind::PermissionDenied;
    case SQLITE_NOMEM:
      return ErrorKind::OutOfMemory;
    default:
      return ErrorKind::Io;
  }
}

std::string uri_of(std::string_view path, SqliteConnection::Mode mode) {
  using enum SqliteConnection::Mode;
  if (mode == InMemory) return ":memory:";
  std::string uri = "file://";
  for (const char c : path) {
    uri += c == '%' || c == '?' || c == '#' ? std::format("%{:02X}", c) : std::string(1, c);
  }
  return uri + (mode == Immutable ? "?mode=ro&immutable=1" : mode == Existing ? "?mode=rw" : "?mode=rwc");
}

SqliteConnection::Row current_row(sqlite3_stmt* statement) {
  SqliteConnection::Row row;
  for (int column = 0; column < sqlite3_column_count(statement); ++column) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
    row.emplace_back(text != nullptr ? text : "");
  }
  return row;
}

}  // namespace

void SqliteConnection::Release::operator()(sqlite3* database) const { sqlite3_close(database); }
void SqliteConnection::Release::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

SqliteConnection::SqliteConnection(std::string path, Mode mode) : path_(std::move(path)) {
  constexpr int kFlags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
  if (sqlite3_open_v2(uri_of(path_, mode).c_str(), std::out_ptr(database_), kFlags, nullptr) != SQLITE_OK) fail();
  sqlite3_busy_timeout(database_.get(), kLockTimeoutMs);
  run("PRAGMA synchronous = FULL");
}

std::vector<SqliteConnection::Row> SqliteConnection::run(std::string_view sql,
                                                         std::initializer_list<std::string_view> parameters) {
  // Until a statement is reset, it holds on to its snapshot of the database.
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> statement(prepare(sql), &sqlite3_reset);
  for (int number = 1; const std::string_view text : parameters) {
    const int index = sqlite3_bind_parameter_index(statement.get(), std::format("${}", number++).c_str());
    const char* bytes = text.empty() ? "" : text.data();
    if (sqlite3_bind_text64(statement.get(), index, bytes, text.size(), SQLITE_STATIC, SQLITE_UTF8) != SQLITE_OK)
      fail();
  }
  std::vector<Row> rows;
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement.get())) == SQLITE_ROW) rows.push_back(current_row(statement.get()));
  if (code != SQLITE_DONE) fail();
  return rows;
}

std::vector<SqlConnection::Row> SqliteConnection::columns_of(std::string_view table) {
  return run("SELECT name FROM pragma_table_info($1)", {table});
}

void SqliteConnection::transact(const std::function<void()>& work) {
  run("BEGIN IMMEDIATE");
  try {
    work();
    if (sqlite3_exec(database_.get(), "COMMIT", nullptr, nullptr, nullptr) == SQLITE_OK) return;
    // These two come before the commit record is whole. A failed sync comes after.
    const int code = sqlite3_errcode(database_.get());
    if (code == SQLITE_BUSY || code == SQLITE_FULL) fail();
    throw Error(ErrorKind::CommitUnknown, std::format("catalog \"{}\": the commit may or may not have been stored: {}",
                                                      path_, sqlite3_errmsg(database_.get())));
  } catch (...) {
    // This fails, and no harm, if SQLite has rolled back by itself.
    sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

// The change of mode upgrades a read lock, for which SQLite does not wait by itself.
void SqliteConnection::use_write_ahead_log() {
  constexpr int kPauseMs = 5;
  sqlite3_busy_timeout(database_.get(), 0);
  int code = SQLITE_BUSY;
  for (int waited = 0; code == SQLITE_BUSY && waited < kLockTimeoutMs; waited += kPauseMs) {
    if (waited > 0) sqlite3_sleep(kPauseMs);
    code = sqlite3_exec(database_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  }
  sqlite3_busy_timeout(database_.get(), kLockTimeoutMs);
  if (code != SQLITE_OK) fail();
}

bool SqliteConnection::has_moved() const {
  int moved = 0;
  sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

sqlite3_stmt* SqliteConnection::prepare(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
  std::unique_ptr<sqlite3_stmt, Release> statement;
  const auto size = static_cast<int>(sql.size());
  if (sqlite3_prepare_v2(database_.get(), sql.data(), size, std::out_ptr(statement), nullptr) != SQLITE_OK) fail();
  return statements_.emplace(sql, std::move(statement)).first->second.get();
}

void SqliteConnection::fail() const {
  const int code = sqlite3_errcode(database_.get());
  // SQLite says that the disk is full only of its pages, and not of the files that it keeps beside them.
  const int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database_.get()) : 0;
  const bool is_full = cause == ENOSPC || cause == EDQUOT;
  const char* reason = is_full ? sqlite3_errstr(SQLITE_FULL) : sqlite3_errmsg(database_.get());
  throw Error(is_full ? ErrorKind::DiskFull : kind_of(code), std::format("catalog \"{}\": {}", path_, reason),
              code == SQLITE_BUSY ? "Another program has kept a transaction open on it for a minute." : "");
}

}  // namespace frazil::catalog
