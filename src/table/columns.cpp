#include "table/columns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "iceberg/value_text.h"

namespace frazil::table {
namespace {

using iceberg::Field;
using iceberg::Type;
using iceberg::TypeId;

// Within what readers of metadata and of Parquet schemas accept.
constexpr int kMaxNesting = 64;

constexpr auto kReservedNames =
    std::to_array<std::string_view>({iceberg::kRowIdName, iceberg::kLastUpdatedSequenceNumberName, "_file", "_pos",
                                     "_deleted", "_spec_id", "_partition"});

constexpr const char* kVersionHint = "Set the table property 'format-version'='3'.";

void add_full_names(const std::vector<Field>& fields, const std::string& prefix, std::vector<std::string>& names) {
  for (const Field& field : fields) {
    names.push_back(prefix + field.name);
    add_full_names(field.type.fields, names.back() + ".", names);
  }
}

void check_parameters(const Type& type) {
  if (type.id == TypeId::Decimal && (type.precision < 1 || type.precision > iceberg::kMaxDecimalPrecision ||
                                     type.scale < 0 || type.scale > type.precision)) {
    throw Error(ErrorKind::InvalidDefinition,
                to_string(type) + " needs a precision from 1 to 38, and a scale from 0 to the precision");
  }
  if ((type.id == TypeId::Fixed && type.length < 1) || (type.is_nested() && type.fields.empty())) {
    throw Error(ErrorKind::InvalidDefinition, "type " + to_string(type) + " holds nothing");
  }
}

void check_default(const Field& field, int format_version) {
  const Type& type = field.type;
  if (format_version < 3) throw Error(ErrorKind::Unsupported, "default values need an Iceberg v3 table", kVersionHint);
  if (type.is_nested() || type.id == TypeId::Variant || type.id == TypeId::Geometry || type.id == TypeId::Geography) {
    throw Error(ErrorKind::Unsupported, "type " + to_string(type) + " cannot have a default value");
  }
  // The default is stored as JSON, which has no such numbers: other engines could not read the table.
  if (const auto* real = std::get_if<double>(&field.write_default); real != nullptr && !std::isfinite(*real)) {
    throw Error(ErrorKind::InvalidValue, "a default value must be a finite number");
  }
  if (iceberg::from_text(type, to_text(type, field.write_default)).index() != field.write_default.index()) {
    throw Error(ErrorKind::TypeMismatch, "the default value is not of type " + to_string(type));
  }
}

void check_field(const Field& field, int format_version, int depth) {
  if (depth > kMaxNesting)
    throw Error(ErrorKind::LimitExceeded, "types are nested more than " + std::to_string(kMaxNesting) + " deep");
  if (field.name.empty()) throw Error(ErrorKind::InvalidDefinition, "a name cannot be empty");
  check_parameters(field.type);
  if (!field.type.is_nested() && min_format_version(field.type) > format_version) {
    throw Error(ErrorKind::Unsupported, "type " + to_string(field.type) + " needs an Iceberg v3 table", kVersionHint);
  }
  if (field.type.id == TypeId::Unknown && field.required)
    throw Error(ErrorKind::InvalidDefinition, "type unknown cannot be NOT NULL");
  if (!iceberg::is_null(field.write_default)) check_default(field, format_version);
  for (const Field& nested : field.type.fields) check_field(nested, format_version, depth + 1);
}

}  // namespace

std::vector<std::string> full_names(const std::vector<Field>& columns) {
  std::vector<std::string> names;
  add_full_names(columns, "", names);
  return names;
}

const Field& existing_column(const iceberg::Schema& schema, const std::string& name) {
  if (const Field* column = schema.find(name)) return *column;
  throw Error(ErrorKind::UndefinedColumn, "column " + quote_name(name) + " does not exist");
}

bool is_reserved(const std::string& column) { return std::ranges::contains(kReservedNames, to_lower(column)); }

void check_not_reserved(const std::string& column) {
  if (is_reserved(column)) {
    throw Error(ErrorKind::DuplicateColumn, "column name " + quote_name(column) + " is reserved for a metadata column",
                "Give the column another name.");
  }
}

void check_names(const std::vector<Field>& added, const std::vector<Field>& existing) {
  for (const Field& column : added) {
    if (column.name.empty()) throw Error(ErrorKind::InvalidDefinition, "a column's name cannot be empty");
    check_not_reserved(column.name);
  }
  std::set<std::string> taken;
  for (const std::string& name : full_names(existing)) taken.insert(to_lower(name));
  std::set<std::string> seen;
  for (const std::string& name : full_names(added)) {
    const bool exists = taken.contains(to_lower(name));
    if (exists || !seen.insert(to_lower(name)).second) {
      throw Error(ErrorKind::DuplicateColumn,
                  "column " + quote_name(name) + (exists ? " already exists" : " specified more than once"));
    }
  }
}

void check_column(const Field& column, int format_version) {
  try {
    check_field(column, format_version, 0);
  } catch (const Error& error) {
    throw error.in("column " + quote_name(column.name));
  }
}

}  // namespace frazil::table
