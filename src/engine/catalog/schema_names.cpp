#include "engine/catalog/schema_names.h"

#include <duckdb/main/database_manager.hpp>
#include <duckdb/parser/statement/explain_statement.hpp>
#include <duckdb/parser/statement/insert_statement.hpp>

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
    if (statement.type == duckdb::StatementType::EXPLAIN_STATEMENT) {
      qualify_target(*statement.Cast<duckdb::ExplainStatement>().stmt);
    } else if (statement.type == duckdb::StatementType::INSERT_STATEMENT) {
      auto& insert = statement.Cast<duckdb::InsertStatement>();
      qualify(insert.catalog, insert.schema);
    }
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

}  // namespace

void qualify_ambiguous_schemas(ClientContext& context, duckdb::SQLStatement& statement) {
  const auto* transaction = ClientState::of(context).transaction;
  if (transaction == nullptr) return;
  SchemaQualifier qualifier(transaction->lake().catalog(), duckdb::DatabaseManager::GetDefaultDatabase(context));
  qualifier.qualify_target(statement);
  qualifier.walk(statement);
}

}  // namespace frazil::engine
