#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stream/delivery/statements.h"
#include "table/definition.h"

// Writes SQL that the parser reads back the same.
namespace frazil::sql {

// In quotes only where it needs them.
std::string spell_name(const std::string& name);
std::string spell_type(const iceberg::Type& type);
std::string spell_value(const iceberg::Type& type, const iceberg::Value& value);
std::string spell_create_table(const table::TableDefinition& definition);
std::string spell_create_stream(const stream::NewStream& stream);

// These are for the executor, whose keywords are more: every name is quoted. The schema may be empty.
std::string quote_table(const catalog::TableName& name);
// No columns stands for all.
std::string select_sql(const catalog::TableName& name, const std::vector<std::string>& columns);

}  // namespace frazil::sql
