#include <set>

#include "sql/run/names.h"
#include "sql/run/statements.h"
#include "table/managed.h"

namespace frazil::sql {

void unless_moot(Context& context, bool forgive, ErrorKind kind, const std::function<void()>& change) {
  try {
    change();
  } catch (const Error& error) {
    if (!forgive || error.kind() != kind) throw;
    context.notice(error.message() + ", skipping");
  }
}

void require_ddl_allowed(Context& context) {
  if (context.transactions.is_open()) {
    throw Error(ErrorKind::ActiveTransaction, "Iceberg DDL is not allowed in multi-statement transaction",
                "Run it as a statement of its own, with autocommit on.");
  }
  if (context.settings.transaction_options().read_only) {
    throw Error(ErrorKind::ReadOnly, "cannot run DDL in a read-only transaction");
  }
}

void run_temp_ddl(Context& context, const std::vector<std::string>& statements) {
  placing_errors({}, [&] {
    context.transactions.write([&](table::Transaction&) {
      for (const std::string& statement : statements) context.connection.execute({.text = statement});
    });
  });
}

// Every name is looked up before anything is dropped, so a wrong one costs no table.
Outcome run(Context& context, const DropTables& drop) {
  std::set<std::string> temp_drops;
  std::set<catalog::TableName> tables;
  for (const Name& name : drop.names) {
    if (is_temp_table(context, name)) {
      temp_drops.insert("drop table " + quote_temp_table(name));
    } else if (const std::optional<catalog::TableName> found = find_table_name(context, name)) {
      require_ddl_allowed(context);
      table::check_may_drop(context.lake, *found);
      tables.insert(*found);
    } else if (drop.if_exists) {
      context.notice("table " + mention(name) + " does not exist, skipping");
    } else {
      throw no_such_table(context, name);
    }
  }
  if (!temp_drops.empty()) run_temp_ddl(context, {temp_drops.begin(), temp_drops.end()});
  for (const catalog::TableName& name : tables) {
    unless_moot(context, drop.if_exists, ErrorKind::UndefinedTable,
                [&] { table::drop_table(context.lake, name, drop.purge); });
  }
  return {.tag = "DROP TABLE"};
}

Outcome run(Context& context, const RegisterTable& statement) {
  require_ddl_allowed(context);
  if (table::register_table(context.lake, resolve_new_table(context, statement.name), statement.metadata_file)) {
    context.notice(
        "if another warehouse still has this table, its clean-up will remove the files that you write here: first drop "
        "the table there without PURGE, or set 'gc.enabled'='false' there");
  }
  return {.tag = "REGISTER TABLE"};
}

}  // namespace frazil::sql
