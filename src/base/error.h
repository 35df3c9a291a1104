#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

namespace frazil {

// What went wrong, as far as a caller may act on it. Code decides by kind, never by message text.
enum class ErrorKind : std::uint8_t {
  // The statement
  Syntax,
  InvalidDefinition,  // DDL that parses but cannot hold
  InvalidArgument,    // a bad option, property or setting
  Unsupported,
  UndefinedSchema,
  UndefinedTable,
  UndefinedColumn,
  UndefinedFunction,
  UndefinedObject,
  DuplicateSchema,
  DuplicateTable,
  DuplicateColumn,
  DuplicateObject,
  WrongObjectType,  // a view where a table is needed, or the reverse
  SchemaNotEmpty,
  TypeMismatch,
  PermissionDenied,
  LimitExceeded,

  // The rows
  InvalidValue,
  InvalidDatetime,
  InvalidPattern,
  StringTooLong,
  OutOfRange,
  DivisionByZero,
  NotNullViolation,
  CardinalityViolation,
  BadCopyData,

  // The transaction
  ActiveTransaction,   // not allowed inside a transaction block
  NoTransaction,       // allowed only inside one
  AbortedTransaction,  // anything after an error in one
  ReadOnly,
  LostRace,       // the catalog moved on first, and nothing was committed: rebase and try again
  Conflict,       // another writer changed what this one changed or depended on
  CommitUnknown,  // the commit may or may not have landed: delete nothing

  // The connection
  LoginRefused,     // whatever the password, such as without TLS
  InvalidPassword,  // or user, or token
  IdleTransaction,  // for longer than allowed
  UndefinedDatabase,
  UndefinedStatement,  // a prepared one
  DuplicateStatement,
  UndefinedCursor,  // or portal
  DuplicateCursor,
  WrongState,
  InvalidEncoding,
  InvalidBinary,
  TooManyConnections,
  ShuttingDown,

  // The surroundings
  FileNotFound,
  Io,
  DiskFull,
  Corrupt,  // a stored file breaks its format
  OutOfMemory,
  Cancelled,
  Protocol,
  Internal,
};

// The five-character code that PostgreSQL clients know the kind by.
std::string_view sqlstate(ErrorKind kind);

// The one exception type. The message names the table, column, file or line; the hint says what to do.
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string message, std::string hint = {});

  ErrorKind kind() const { return kind_; }
  const std::string& message() const { return message_; }
  const std::string& hint() const { return hint_; }
  // The byte offset in the statement's text that the error is about.
  std::optional<std::size_t> position() const { return position_; }
  const char* what() const noexcept override { return message_.c_str(); }

  // The same error, pointing at `position`.
  Error at(std::size_t position) const;
  // The same error, with the message "<place>: <message>".
  Error in(std::string_view place) const;

 private:
  ErrorKind kind_;
  std::string message_;
  std::string hint_;
  std::optional<std::size_t> position_;
};

}  // namespace frazil
