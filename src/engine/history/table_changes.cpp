#include "engine/history/table_changes.h"

#include <duckdb/parser/parser.hpp>
#include <duckdb/parser/tableref/subqueryref.hpp>

#include "base/text.h"
#include "engine/catalog/schema_names.h"
#include "engine/catalog/table_entry.h"
#include "engine/client_state.h"
#include "engine/errors.h"
#include "engine/scan/scan_function.h"
#include "table/history/changed_files.h"
#include "table/history/versions.h"
#include "table/snapshot_files.h"

namespace frazil::engine {
namespace {

constexpr const char* kChangesName = "table_changes";
// Takes a table and two versions, and scans those files of the first that differ in the second.
constexpr const char* kChangedFilesName = "#changed_files";

const catalog::Table& table_with_lineage(ClientContext& context, const duckdb::Value& argument) {
  auto name = name_from_text(argument.ToString());
  duckdb::Binder::BindSchemaOrCatalog(context, name.catalog, name.schema);
  const auto* entry = dynamic_cast<const TableEntry*>(
      &duckdb::Catalog::GetEntry<duckdb::TableCatalogEntry>(context, name.catalog, name.schema, name.name));
  if (entry == nullptr) {
    throw Error(ErrorKind::Unsupported, quote_name(name.name) + " is not an Iceberg table, so it has no history");
  }
  const table::TableView& view = entry->source()->view();
  if (view.metadata().format_version < 3) {
    throw Error(ErrorKind::Unsupported,
                std::format("table_changes needs the row lineage of format version 3, and table {} is v{}",
                            quote_name(view.table().name.to_string()), view.metadata().format_version),
                "Upgrade it with ALTER TABLE ... SET TABLE PROPERTIES ('format-version'='3').");
  }
  if (view.schema().find("_change_type") != nullptr) {
    throw Error(ErrorKind::DuplicateColumn, "table_changes adds the column \"_change_type\", which the table has");
  }
  return view.table();
}

std::shared_ptr<const table::TableView> changed_files(ClientContext& context,
                                                      const duckdb::vector<duckdb::Value>& arguments) {
  const catalog::Table& table = table_with_lineage(context, arguments[0]);
  const auto& state = ClientState::of(context);
  table::Lake& lake = state.transaction->lake();
  if (state.intent.has_stand_ins) {
    return std::make_shared<const table::TableView>(std::make_shared<const table::SnapshotFiles>(lake, table, nullptr),
                                                    nullptr, nullptr);
  }
  return table::view_changed_files(lake, table, table::find_version(table, arguments[1].ToString()),
                                   table::find_version(table, arguments[2].ToString()));
}

duckdb::unique_ptr<duckdb::FunctionData> bind_changed_files(ClientContext& context,
                                                            duckdb::TableFunctionBindInput& input,
                                                            duckdb::vector<LogicalType>& types,
                                                            duckdb::vector<std::string>& names) {
  return bind_view_scan(context, called_by_duckdb([&] { return changed_files(context, input.inputs); }), types, names);
}

// With no end given, a start that was rolled back is in order: its reader has rows to undo.
void check_range(ClientContext& context, const duckdb::vector<duckdb::Value>& arguments) {
  if (std::ranges::any_of(arguments, &duckdb::Value::IsNull)) {
    throw Error(ErrorKind::InvalidArgument, "no argument of table_changes may be null");
  }
  if (arguments.size() < 3) return;
  const catalog::Table& table = table_with_lineage(context, arguments[0]);
  const table::Version start = arguments[1].ToString();
  const table::Version end = arguments[2].ToString();
  const iceberg::Snapshot& after = table::find_version(table, start);
  const iceberg::Snapshot& through = table::find_version(table, end);
  if (after.sequence_number <= through.sequence_number) return;
  throw Error(ErrorKind::InvalidArgument,
              std::format("table_changes starts after snapshot {}, which is later than its end, {}", after.snapshot_id,
                          through.snapshot_id));
}

// The rows of one version that the other lacks, or holds as of another commit. A compaction keeps both lineage columns
// of a row, so it shows in neither. Of the other version, only those two columns are read.
std::string rows_that_differ(const std::string& table, const std::string& version, const std::string& other,
                             std::string_view if_absent, std::string_view if_present) {
  return std::format(R"(
      SELECT own.*, own._row_id AS _row_id, CASE WHEN other._row_id IS NULL THEN '{4}' ELSE '{5}' END AS _change_type
      FROM "{0}"({1}, {2}, {3}) own LEFT JOIN "{0}"({1}, {3}, {2}) other ON own._row_id = other._row_id
      WHERE own._last_updated_sequence_number IS DISTINCT FROM other._last_updated_sequence_number)",
                     kChangedFilesName, quote_literal(table), quote_literal(version), quote_literal(other), if_absent,
                     if_present);
}

duckdb::unique_ptr<duckdb::TableRef> changes_query(ClientContext& context, duckdb::TableFunctionBindInput& input) {
  const auto& arguments = input.inputs;
  if (!ClientState::of(context).intent.has_stand_ins) {
    called_by_duckdb([&] { check_range(context, arguments); });
  } else if (arguments[0].IsNull()) {
    throw duckdb::BinderException("table_changes needs the name of a table");
  }
  const std::string table = arguments[0].ToString();
  const std::string after = arguments[1].ToString();
  const std::string through = arguments.size() > 2 ? arguments[2].ToString() : iceberg::kMainBranch;
  duckdb::Parser parser(context.GetParserOptions());
  parser.ParseQuery(rows_that_differ(table, after, through, "DELETE", "UPDATE_BEFORE") + " UNION ALL " +
                    rows_that_differ(table, through, after, "INSERT", "UPDATE_AFTER"));
  return make_uniq<duckdb::SubqueryRef>(
      duckdb::unique_ptr_cast<duckdb::SQLStatement, duckdb::SelectStatement>(std::move(parser.statements[0])),
      kChangesName);
}

}  // namespace

void register_table_changes(duckdb::ExtensionLoader& loader) {
  duckdb::TableFunction files = scan_function(loader.GetDatabaseInstance());
  files.name = kChangedFilesName;
  files.arguments = {LogicalType::VARCHAR, LogicalType::VARCHAR, LogicalType::VARCHAR};
  files.bind = bind_changed_files;
  loader.RegisterFunction(std::move(files));

  duckdb::TableFunction changes(kChangesName, {LogicalType::VARCHAR, LogicalType::ANY}, nullptr);
  changes.bind_replace = changes_query;
  duckdb::TableFunctionSet overloads(kChangesName);
  overloads.AddFunction(changes);
  changes.arguments.emplace_back(LogicalType::ANY);
  overloads.AddFunction(changes);
  loader.RegisterFunction(std::move(overloads));
}

}  // namespace frazil::engine
