#include "sql/run/statements.h"

namespace frazil::sql {

Outcome run(Context& context, const DeclareCursor& declare, Parameters parameters) {
  const bool in_transaction = context.transactions.is_open();
  if (!in_transaction && !declare.with_hold) {
    throw Error(ErrorKind::NoTransaction, "DECLARE CURSOR may only be used in transaction blocks", "Run BEGIN first.");
  }
  OpenCursors& cursors = context.transactions.cursors();
  cursors.check_name_is_free(declare.name);
  placing_errors(declare.query.offsets, [&] {
    cursors.open(declare.name, context.transactions.stream(to_query(declare.query, parameters), declare.query.offsets),
                 declare.with_hold, in_transaction);
  });
  return {.tag = "DECLARE CURSOR"};
}

Outcome run(Context& context, const Fetch& fetch) {
  std::unique_ptr<engine::Result> rows = context.transactions.cursors().fetch(fetch.cursor, fetch.count);
  if (fetch.returns_rows) return {.tag = "FETCH", .rows = std::move(rows)};
  std::size_t passed = 0;
  while (const std::optional<engine::Batch> batch = rows->next()) passed += batch->rows;
  return {.tag = "MOVE " + std::to_string(passed)};
}

Outcome run(Context& context, const CloseCursor& close) {
  OpenCursors& cursors = context.transactions.cursors();
  close.name ? cursors.close(*close.name) : cursors.close_all();
  return {.tag = close.name ? "CLOSE CURSOR" : "CLOSE CURSOR ALL"};
}

}  // namespace frazil::sql
