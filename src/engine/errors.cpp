#include "engine/errors.h"

#include <duckdb/common/types/blob.hpp>

#include "engine/dialect/rules.h"

namespace frazil::engine {
namespace {

constexpr const char* kKindKey = "frazil_kind";
constexpr const char* kHintKey = "frazil_hint";

std::string detail(const duckdb::ErrorData& error, const std::string& key) {
  const auto found = error.ExtraInfo().find(key);
  return found == error.ExtraInfo().end() ? "" : found->second;
}

ErrorKind catalog_kind(const duckdb::ErrorData& error) {
  if (detail(error, "error_subtype") == "ENTRY_ALREADY_EXISTS") return ErrorKind::DuplicateTable;
  const std::string type = detail(error, "type");
  if (type == "Table") return ErrorKind::UndefinedTable;
  if (type == "Schema") return ErrorKind::UndefinedSchema;
  return type.ends_with("Function") ? ErrorKind::UndefinedFunction : ErrorKind::UndefinedObject;
}

// DuckDB gives most of these one exception type, so its wording is all that tells a client's SQLSTATE.
ErrorKind binder_kind(const duckdb::ErrorData& error) {
  const std::string subtype = detail(error, "error_subtype");
  const std::string& message = error.RawMessage();
  if (subtype == "NO_MATCHING_FUNCTION") return ErrorKind::UndefinedFunction;
  if (subtype == "COLUMN_NOT_FOUND" || message.contains("does not have a column") ||
      message.starts_with("Referenced update column") || message.starts_with("Referenced column")) {
    return ErrorKind::UndefinedColumn;
  }
  if (message.starts_with("Catalog \"") && message.ends_with("\" does not exist!")) return ErrorKind::UndefinedDatabase;
  if (message.starts_with("Referenced table")) return ErrorKind::UndefinedTable;
  return message.starts_with("Cannot compare") ? ErrorKind::TypeMismatch : ErrorKind::Syntax;
}

ErrorKind conversion_kind(const std::string& message) {
  if (message.contains("field value out of range") || message.contains("field format")) {
    return ErrorKind::InvalidDatetime;
  }
  if (message.contains("Unimplemented type for cast")) return ErrorKind::TypeMismatch;
  const bool overflow = message.contains("out of range") || message.contains("Could not cast value");
  return overflow ? ErrorKind::OutOfRange : ErrorKind::InvalidValue;
}

ErrorKind kind_of(const duckdb::ErrorData& error) {
  using enum duckdb::ExceptionType;
  // clang-format off
  switch (error.Type()) {
    case PARSER:
    case SYNTAX:
    case PARAMETER_NOT_ALLOWED:
    case PARAMETER_NOT_RESOLVED: return ErrorKind::Syntax;
    case CATALOG:                return catalog_kind(error);
    case BINDER:                 return binder_kind(error);
    case CONVERSION:             return conversion_kind(error.RawMessage());
    case OUT_OF_RANGE:
    case DECIMAL:                return ErrorKind::OutOfRange;
    case DIVIDE_BY_ZERO:         return ErrorKind::DivisionByZero;
    case MISMATCH_TYPE:
    case INVALID_TYPE:           return ErrorKind::TypeMismatch;
    case INVALID_INPUT:
    case INVALID_CONFIGURATION:  return ErrorKind::InvalidArgument;
    case CONSTRAINT:             return ErrorKind::NotNullViolation;
    case NOT_IMPLEMENTED:
    case MISSING_EXTENSION:
    case AUTOLOAD:               return ErrorKind::Unsupported;
    case TRANSACTION:            return ErrorKind::AbortedTransaction;
    case INTERRUPT:              return ErrorKind::Cancelled;
    case OUT_OF_MEMORY:          return ErrorKind::OutOfMemory;
    case PERMISSION:             return ErrorKind::PermissionDenied;
    case IO:                     return ErrorKind::Io;
    default:                     return ErrorKind::Internal;
  }
  // clang-format on
}

bool is_write_to_view(const std::string& message) {
  return (message.starts_with("Can only ") && message.contains("base table")) || message.ends_with(" is not an table");
}

// The second is how the grammar says that its stack is full.
bool is_too_deep(const std::string& message) {
  return message.starts_with("Max expression depth limit") || message.starts_with("memory exhausted at");
}

Error reworded(const duckdb::ErrorData& error) {
  if (is_too_deep(error.RawMessage())) {
    return {ErrorKind::LimitExceeded, "the statement is nested more than 1000 deep",
            "Each operator of a chain, and each join, is a level. Split it with temp tables."};
  }
  if (is_write_to_view(error.RawMessage()))
    return {ErrorKind::WrongObjectType, "only a table can be written, and not a view"};
  if (error.RawMessage().starts_with("BindMerge - expected")) {
    return {ErrorKind::Unsupported, "the ON condition of a MERGE cannot hold a subquery",
            "Compute it as a column of the source, in USING (SELECT ...)."};
  }
  const ErrorKind kind = kind_of(error);
  if (kind == ErrorKind::Cancelled) return {kind, "canceling statement due to user request"};

  std::string message = error.RawMessage().substr(0, error.RawMessage().find("\n\nStack Trace:"));
  if (error.Type() == duckdb::ExceptionType::INTERNAL) return {kind, message.substr(0, message.find('\n'))};
  if (error.Type() != duckdb::ExceptionType::CATALOG && error.Type() != duckdb::ExceptionType::BINDER) {
    const std::string of_literal = " when casting from source column " + std::string(dialect::kCastByUser);
    if (const auto at = message.find(of_literal); at != std::string::npos) message.erase(at, of_literal.size());
    return {kind, message};
  }

  // What follows the first line of these is a suggestion.
  std::string hint;
  if (const auto line_end = message.find('\n'); line_end != std::string::npos) {
    hint = message.substr(line_end + 1);
    duckdb::StringUtil::Trim(hint);
    message.resize(line_end);
  }
  if (kind == ErrorKind::UndefinedDatabase) {
    return {kind,
            std::format("database {} does not exist",
                        message.substr(message.find('"'), message.rfind('"') - message.find('"') + 1)),
            "SHOW DATABASES lists them. The config file's [catalogs] section adds more."};
  }
  if (kind == ErrorKind::UndefinedTable && detail(error, "type") == "Table") {
    message = std::format("relation \"{}\" does not exist", detail(error, "name"));
    // DuckDB suggests one of its own views whenever no table is closer.
    const std::string candidate = detail(error, "candidates");
    constexpr std::array kOwnViews{"pg_",  "svv_", "frazil_", "duckdb_", "sqlite_", "pragma_", "information_schema.",
                                   "main."};
    if (std::ranges::any_of(kOwnViews, [&](const char* prefix) { return candidate.contains(prefix); })) hint.clear();
  }
  return {kind, message, hint};
}

}  // namespace

Error to_error(const duckdb::ErrorData& error) {
  const std::string kind = detail(error, kKindKey);
  const Error converted =
      kind.empty() ? reworded(error)
                   : Error(static_cast<ErrorKind>(std::stoi(kind)), error.RawMessage(), detail(error, kHintKey));
  const std::string position = detail(error, "position");
  return position.empty() ? converted : converted.at(std::stoull(position));
}

void throw_into_duckdb(const Error& error) {
  duckdb::unordered_map<std::string, std::string> details{
      {kKindKey, std::to_string(std::to_underlying(error.kind()))},
      {kHintKey, error.hint()},
  };
  if (const auto position = error.position()) details["position"] = std::to_string(*position);
  // The exception is carried as JSON, which a message that quotes a corrupt file might otherwise break.
  std::string message = error.message();
  if (!duckdb::Value::StringIsValid(message)) message = duckdb::Blob::ToString(message);
  throw duckdb::Exception(details, duckdb::ExceptionType::EXECUTOR, message);
}

}  // namespace frazil::engine
