#include "base/error.h"

#include <utility>

namespace frazil {

std::string_view sqlstate(ErrorKind kind) {
  using enum ErrorKind;
  // clang-format off
  switch (kind) {
    case Syntax:               return "42601";
    case InvalidDefinition:    return "42P16";
    case InvalidArgument:      return "22023";
    case Unsupported:          return "0A000";
    case UndefinedSchema:      return "3F000";
    case UndefinedTable:       return "42P01";
    case UndefinedColumn:      return "42703";
    case UndefinedFunction:    return "42883";
    case UndefinedObject:      return "42704";
    case DuplicateSchema:      return "42P06";
    case DuplicateTable:       return "42P07";
    case DuplicateColumn:      return "42701";
    case DuplicateObject:      return "42710";
    case WrongObjectType:      return "42809";
    case SchemaNotEmpty:       return "2BP01";
    case TypeMismatch:         return "42804";
    case PermissionDenied:     return "42501";
    case LimitExceeded:        return "54000";
    case InvalidValue:         return "22P02";
    case InvalidDatetime:      return "22007";
    case InvalidPattern:       return "2201B";
    case StringTooLong:        return "22001";
    case OutOfRange:           return "22003";
    case DivisionByZero:       return "22012";
    case NotNullViolation:     return "23502";
    case CardinalityViolation: return "21000";
    case BadCopyData:          return "22P04";
    case ActiveTransaction:    return "25001";
    case NoTransaction:        return "25P01";
    case AbortedTransaction:   return "25P02";
    case ReadOnly:             return "25006";
    case LostRace:
    case Conflict:             return "40001";
    case CommitUnknown:        return "40003";
    case LoginRefused:         return "28000";
    case InvalidPassword:      return "28P01";
    case IdleTransaction:      return "25P03";
    case UndefinedDatabase:    return "3D000";
    case UndefinedStatement:   return "26000";
    case DuplicateStatement:   return "42P05";
    case UndefinedCursor:      return "34000";
    case DuplicateCursor:      return "42P03";
    case WrongState:           return "55000";
    case InvalidEncoding:      return "22021";
    case InvalidBinary:        return "22P03";
    case TooManyConnections:   return "53300";
    case ShuttingDown:         return "57P01";
    case FileNotFound:         return "58P01";
    case Io:                   return "58030";
    case DiskFull:             return "53100";
    case Corrupt:              return "XX001";
    case OutOfMemory:          return "53200";
    case Cancelled:            return "57014";
    case Protocol:             return "08P01";
    case Internal:             return "XX000";
  }
  // clang-format on
  std::unreachable();
}

Error::Error(ErrorKind kind, std::string message, std::string hint)
    : kind_(kind), message_(std::move(message)), hint_(std::move(hint)) {}

Error Error::at(std::size_t position) const {
  Error placed = *this;
  placed.position_ = position;
  return placed;
}

Error Error::in(std::string_view place) const {
  Error placed = *this;
  placed.message_ = std::string(place) + ": " + message_;
  return placed;
}

}  // namespace frazil
