#include "engine/copy/target.h"

#include <duckdb/parser/constraints/not_null_constraint.hpp>
#include <duckdb/parser/parser.hpp>
#include <duckdb/parser/statement/insert_statement.hpp>
#include <unicode/stringoptions.h>
#include <unicode/unistr.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/copy/spelling.h"

namespace frazil::engine {
namespace {

duckdb::TableCatalogEntry& find_table(ClientContext& context, const std::string& sql_name) {
  duckdb::Parser parser;
  parser.ParseQuery(std::format("INSERT INTO {} DEFAULT VALUES", sql_name));
  auto& insert = parser.statements.at(0)->Cast<duckdb::InsertStatement>();
  duckdb::Binder::BindSchemaOrCatalog(context, insert.catalog, insert.schema);
  return duckdb::Catalog::GetEntry<duckdb::TableCatalogEntry>(context, insert.catalog, insert.schema, insert.table);
}

std::vector<TargetColumn> columns_of(const duckdb::TableCatalogEntry& table) {
  std::vector<TargetColumn> columns;
  for (const duckdb::ColumnDefinition& definition : table.GetColumns().Physical()) {
    const auto requires_it = [&](const duckdb::unique_ptr<duckdb::Constraint>& constraint) {
      return constraint->type == duckdb::ConstraintType::NOT_NULL &&
             constraint->Cast<duckdb::NotNullConstraint>().index == definition.Logical();
    };
    columns.emplace_back(definition.Name(), definition.Type(),
                         std::ranges::any_of(table.GetConstraints(), requires_it));
    if (definition.HasDefaultValue()) columns.back().default_value.reset(definition.DefaultValue().Copy().release());
  }
  return columns;
}

bool equal_in_any_case(std::string_view a, std::string_view b) {
  if (std::ranges::all_of(b, [](unsigned char c) { return c < 0x80; })) return equals_ignoring_case(a, b);
  return icu::UnicodeString::fromUTF8(a).caseCompare(icu::UnicodeString::fromUTF8(b), U_FOLD_CASE_DEFAULT) == 0;
}

std::string run_together(std::string_view name) {
  std::string letters(name);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  return letters;
}

template <typename Test>
std::optional<std::size_t> first_named(const std::vector<TargetColumn>& columns, const Test& test) {
  const auto found = std::ranges::find_if(columns, test, &TargetColumn::name);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

}  // namespace

std::optional<std::size_t> CopyTarget::find(std::string_view name) const {
  if (const auto exact = first_named(columns, [&](const std::string& own) { return own == name; })) return exact;
  return first_named(columns, [bare = unpadded(name)](const std::string& own) { return equal_in_any_case(own, bare); });
}

std::optional<std::size_t> CopyTarget::find_alike(std::string_view name) const {
  if (const auto same = find(name)) return same;
  const std::string letters = run_together(unpadded(name));
  return first_named(columns, [&](const std::string& own) { return equal_in_any_case(run_together(own), letters); });
}

CopyTarget find_target(ClientContext& context, const CopyFrom& copy) {
  CopyTarget all;
  context.RunFunctionInTransaction([&] { all.columns = columns_of(find_table(context, copy.table)); });
  if (copy.columns.empty()) return all;
  CopyTarget listed{.is_listed = true};
  for (const std::string& name : copy.columns) {
    const auto index = all.find(name);
    if (!index) {
      throw Error(ErrorKind::UndefinedColumn,
                  std::format("{} of table {} does not exist", column_place(name), copy.table));
    }
    if (std::ranges::contains(listed.columns, all.columns[*index].name, &TargetColumn::name)) {
      throw Error(ErrorKind::DuplicateColumn, column_place(name) + " is listed more than once");
    }
    listed.columns.push_back(all.columns[*index]);
  }
  return listed;
}

ColumnMap map_by_name(const CopyTarget& target, std::span<const std::string> names) {
  ColumnMap map;
  for (const std::string& name : names) {
    const auto index = target.find(name);
    if (index && std::ranges::contains(map, index)) {
      throw Error(ErrorKind::BadCopyData, column_place(name) + " appears more than once");
    }
    if (!index && !target.is_listed && !name.empty()) {
      throw Error(ErrorKind::BadCopyData, "the table has no " + column_place(name),
                  "To pass over a file's other columns, list those to load: COPY t (a, b) FROM ...");
    }
    map.push_back(index);
  }
  if (std::ranges::none_of(map, [](const auto& index) { return index.has_value(); })) {
    throw Error(ErrorKind::BadCopyData, "it has none of the columns to load");
  }
  return map;
}

void check_positions(const CopyTarget& target, std::span<const std::string> names) {
  while (names.size() > target.columns.size() && names.back().empty()) names = names.first(names.size() - 1);
  if (target.is_listed || names.size() != target.columns.size()) return;
  for (std::size_t position = 0; position < names.size(); ++position) {
    if (target.find_alike(names[position]).value_or(position) == position) continue;
    throw Error(ErrorKind::BadCopyData,
                std::format("the header has {} in another place than the table, and other names that the table lacks",
                            column_place(names[position])),
                "Correct the header, or list the table's columns in the file's order: COPY t (a, b) FROM ...");
  }
}

ColumnMap in_order(std::size_t count) {
  ColumnMap map;
  while (map.size() < count) map.emplace_back(map.size());
  return map;
}

std::string column_place(std::string_view name) { return std::format("column \"{}\"", name); }

}  // namespace frazil::engine
