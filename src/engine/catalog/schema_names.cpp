#include "engine/catalog/schema_names.h"

#include <duckdb/main/database_manager.hpp>
#include <duckdb/parser/statement/delete_statement.hpp>
#include <duckdb/parser/statement/insert_statement.hpp>
#include <duckdb/parser/statement/merge_into_statement.hpp>
#include <duckdb/parser/statement/update_statement.hpp>

#include "base/text.h"
#include "engine/client_state.h"
#include "engine/dialect/parsed_tree.h"

namespace frazil::engine {
namespace {

class SchemaQualifier final : public dialect::TreeWalk {
 public:
  SchemaQualifier(const catalog::Catalogs& catalogs, std::string current_database)
      : catalogs_(catalogs), current_database_(std::move(current_database)) {}

  // The table of an INSERT is the only one that is no source.
  void qualify_target(duckdb::SQLStatement& statement) {
    if (statement.type != duckdb::StatementType::INSERT_STATEMENT) return;
    auto& insert = statement.Cast<duckdb::InsertStatement>();
    qualify(insert.catalog, insert.schema);
  }

 private:
  void on_source(dialect::SourcePtr& source) override {
    if (source->type != duckdb::TableReferenceType::BASE_TABLE) return;
    auto& table = source->Cast<duckdb::BaseTableRef>();
    qualify(table.catalog_name, table.schema_name);
  }

  void qualify(std::string& database, const std::string& schema) {
    const bool names_a_database = catalogs_.has_database(schema) || schema == TEMP_CATALOG || schema == SYSTEM_CATALOG;
    if (database.empty() && names_a_database && catalogs_.in(current_database_).find_schema(schema)) {
      database = current_database_;
    }
  }

  const catalog::Catalogs& catalogs_;
  std::string current_database_;
};

void qualify_if_hidden(ClientContext& context, const duckdb::CommonTableExpressionMap& with, duckdb::TableRef& target) {
  auto& name = target.Cast<duckdb::BaseTableRef>();
  if (!name.schema_name.empty() || !with.map.contains(name.table_name)) return;
  auto table = dialect::find_relation(context, name, duckdb::OnEntryNotFound::THROW_EXCEPTION);
  name.catalog_name = table->ParentCatalog().GetName();
  name.schema_name = table->ParentSchema().name;
}

}  // namespace

void qualify_ambiguous_schemas(ClientContext& context, duckdb::SQLStatement& statement) {
  const auto* transaction = ClientState::of(context).transaction;
  if (transaction == nullptr) return;
  SchemaQualifier qualifier(transaction->lake().catalog(), duckdb::DatabaseManager::GetDefaultDatabase(context));
  qualifier.qualify_target(dialect::without_explain(statement));
  qualifier.walk(statement);
}

void qualify_hidden_target(ClientContext& context, duckdb::SQLStatement& statement) {
  using enum duckdb::StatementType;
  if (statement.type == UPDATE_STATEMENT) {
    auto& update = statement.Cast<duckdb::UpdateStatement>();
    qualify_if_hidden(context, update.cte_map, *update.table);
  } else if (statement.type == DELETE_STATEMENT) {
    auto& removal = statement.Cast<duckdb::DeleteStatement>();
    qualify_if_hidden(context, removal.cte_map, *removal.table);
  } else if (statement.type == MERGE_INTO_STATEMENT) {
    auto& merge = statement.Cast<duckdb::MergeIntoStatement>();
    qualify_if_hidden(context, merge.cte_map, *merge.target);
  }
}

duckdb::QualifiedName name_from_text(std::string_view text) {
  constexpr std::size_t kMostParts = 3;
  std::vector<std::string> parts(1);
  bool is_quoted = false;
  char before = '\0';
  for (const char c : text) {
    if (c == '"') {
      is_quoted = !is_quoted;
      if (is_quoted && before == '"') parts.back() += c;
    } else if (c == '.' && !is_quoted) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
    before = c;
  }
  if (is_quoted || parts.size() > kMostParts) {
    throw duckdb::ParserException("%s is not a name of up to three parts", quote_literal(text));
  }
  parts.insert(parts.begin(), kMostParts - parts.size(), {});
  return {parts[0], parts[1], parts[2]};
}

}  // namespace frazil::engine
