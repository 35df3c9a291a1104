#include "engine/parse_statement.h"

#include <duckdb/parser/parser.hpp>

#include "base/error.h"
#include "engine/catalog/schema_names.h"
#include "engine/dialect/dialect.h"
#include "engine/dialect/parsed_tree.h"

namespace frazil::engine {

duckdb::unique_ptr<duckdb::SQLStatement> parse_statement(ClientContext& context, const std::string& text) {
  duckdb::Parser parser(context.GetParserOptions());
  parser.ParseQuery(text);
  if (parser.statements.size() != 1 || parser.statements[0]->type == duckdb::StatementType::MULTI_STATEMENT) {
    throw Error(ErrorKind::Unsupported, "this statement is not supported", "A PIVOT must list its values with IN.");
  }
  // With no text to quote, DuckDB leaves the position of an error apart from its message.
  parser.statements[0]->query.clear();
  qualify_hidden_target(context, dialect::without_explain(*parser.statements[0]));
  rewrite_as_redshift(context, *parser.statements[0], text);
  qualify_ambiguous_schemas(context, *parser.statements[0]);
  return std::move(parser.statements[0]);
}

}  // namespace frazil::engine
