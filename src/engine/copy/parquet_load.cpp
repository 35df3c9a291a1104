#include <map>

#include "base/text.h"
#include "engine/copy/load.h"
#include "engine/errors.h"

namespace frazil::engine {
namespace {

// frazil_copy_value(value, target column's index, file, row) gives the value that column's type, or fails with its
// place.
constexpr const char* kValueFunction = "frazil_copy_value";
constexpr const char* kFileColumn = "frazil_copy_file";
constexpr const char* kRowColumn = "file_row_number";

const TargetColumn& column_at(ClientContext& context, const duckdb::Value& index) {
  return Load::of(context).target.columns.at(index.GetValue<std::uint64_t>());
}

duckdb::unique_ptr<duckdb::FunctionData> bind_value(ClientContext& context, duckdb::ScalarFunction& function,
                                                    Expressions& arguments) {
  called_by_duckdb([&] {
    function.return_type = column_at(context, duckdb::ExpressionExecutor::EvaluateScalar(context, *arguments[1])).type;
  });
  return nullptr;
}

void convert_value(DataChunk& arguments, duckdb::ExpressionState& state, Vector& result) {
  called_by_duckdb([&] {
    const duckdb::Value index = arguments.GetValue(1, 0);
    const TargetColumn& column = column_at(state.GetContext(), index);
    std::optional<BadValue> bad;
    if (arguments.data[0].GetType() == column.type) {
      result.Reference(arguments.data[0]);
    } else {
      bad = Load::of(state.GetContext()).values.read(arguments.data[0], arguments.size(), result);
    }
    if (!bad && column.required) bad = find_null(result, arguments.size());
    if (!bad) return;
    const duckdb::Value row = arguments.GetValue(3, bad->index);
    throw bad->error.in(std::format("{}, {}{}", arguments.GetValue(2, bad->index).ToString(),
                                    row.IsNull() ? "" : std::format("row {}, ", row.GetValue<std::int64_t>() + 1),
                                    column_place(column.name)));
  });
}

// A folder's name must not become a column, or replace one.
std::string scan_of(const std::string& quoted_files) {
  return std::format("read_parquet([{}], hive_partitioning = false", quoted_files);
}

// One INSERT reads the files whose columns agree in name and type, as DuckDB casts all to those of the first.
struct FileGroup {
  std::vector<std::string> names;
  ColumnMap columns;
  std::string quoted_files;
};

// Redshift goes by position alone, so its scripts may load files whose columns have other names.
ColumnMap map_parquet_columns(const Load& load, const std::vector<std::string>& names) {
  const auto is_known = [&](const std::string& name) { return load.target.find(name).has_value(); };
  if (!load.copy.options.has_role || names.size() != load.target.columns.size() ||
      std::ranges::all_of(names, is_known)) {
    return map_by_name(load.target, names);
  }
  check_positions(load.target, names);
  return in_order(names.size());
}

std::map<std::string, FileGroup> group_files(Connection& connection, const Load& load,
                                             const std::vector<std::string>& files) {
  std::map<std::string, FileGroup> groups;
  for (const std::string& file : files) {
    const auto probe = connection.context().Prepare(std::format("FROM {})", scan_of(quote_literal(file))));
    try {
      if (probe->HasError()) throw Error(ErrorKind::BadCopyData, to_error(probe->GetErrorObject()).message());
      std::string signature;
      for (std::size_t i = 0; i < probe->GetNames().size(); ++i) {
        signature += quote_name(probe->GetNames()[i]) + probe->GetTypes()[i].ToString();
      }
      FileGroup& group = groups[signature];
      group.names = probe->GetNames();
      group.columns = map_parquet_columns(load, group.names);
      group.quoted_files += (group.quoted_files.empty() ? "" : ", ") + quote_literal(file);
    } catch (const Error& error) {
      throw error.in(file);
    }
  }
  return groups;
}

std::string insert_of(const Load& load, const FileGroup& group) {
  const bool hides_row =
      std::ranges::any_of(group.names, [](const std::string& name) { return equals_ignoring_case(name, kRowColumn); });
  std::string names;
  std::string values;
  for (std::size_t i = 0; i < group.names.size(); ++i) {
    const std::optional<std::size_t> index = group.columns[i];
    if (!index) continue;
    const char* separator = names.empty() ? "" : ", ";
    names += separator + quote_name(load.target.columns[*index].name);
    values += std::format("{}{}({}, {}, {}, {})", separator, kValueFunction, quote_name(group.names[i]), *index,
                          kFileColumn, hides_row ? "NULL" : kRowColumn);
  }
  return std::format("INSERT INTO {} ({}) SELECT {} FROM {}, filename = '{}')", load.copy.table, names, values,
                     scan_of(group.quoted_files), kFileColumn);
}

}  // namespace

void register_parquet_load(duckdb::ExtensionLoader& loader) {
  duckdb::ScalarFunction function(kValueFunction,
                                  {LogicalType::ANY, LogicalType::BIGINT, LogicalType::VARCHAR, LogicalType::BIGINT},
                                  LogicalType::ANY, convert_value, bind_value);
  function.null_handling = duckdb::FunctionNullHandling::SPECIAL_HANDLING;
  function.stability = duckdb::FunctionStability::VOLATILE;
  function.errors = duckdb::FunctionErrors::CAN_THROW_RUNTIME_ERROR;
  loader.RegisterFunction(std::move(function));
}

std::int64_t load_parquet(Connection& connection, const Load& load, const std::vector<std::string>& files) {
  std::int64_t rows = 0;
  for (const auto& [signature, group] : group_files(connection, load, files)) {
    rows += connection.execute({insert_of(load, group)});
  }
  return rows;
}

}  // namespace frazil::engine
