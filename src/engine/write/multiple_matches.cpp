#include "engine/write/multiple_matches.h"

#include <memory>
#include <mutex>
#include <unordered_set>

#include "engine/errors.h"

namespace frazil::engine {
namespace {

struct ChangedRows {
  std::mutex mutex;
  std::unordered_set<std::int64_t> ids;
};

// Takes a row's id, and is true or fails.
duckdb::ScalarFunction first_change_of_row(const std::string& table) {
  const auto note = [table, changed = std::make_shared<ChangedRows>()](DataChunk& input, auto&, Vector& result) {
    input.Flatten();
    const std::scoped_lock lock(changed->mutex);
    for (const auto id : std::span(duckdb::FlatVector::GetData<std::int64_t>(input.data[0]), input.size())) {
      if (!changed->ids.insert(id).second) throw_into_duckdb(multiple_matches(table));
    }
    result.Reference(duckdb::Value::BOOLEAN(true));
  };
  duckdb::ScalarFunction function("first_change_of_row", {LogicalType::BIGINT}, LogicalType::BOOLEAN, note);
  function.SetStability(duckdb::FunctionStability::VOLATILE);
  return function;
}

}  // namespace

void refuse_second_match(duckdb::LogicalMergeInto& merge) {
  const auto matched = merge.actions.find(duckdb::MergeActionCondition::WHEN_MATCHED);
  if (matched == merge.actions.end()) return;
  const duckdb::ScalarFunction check = first_change_of_row(merge.table.name);
  const duckdb::ColumnBinding row_id = merge.children[0]->GetColumnBindings()[merge.row_id_start];
  for (const auto& clause : matched->second) {
    if (clause->action_type == duckdb::MergeActionType::MERGE_DO_NOTHING) continue;
    Expressions arguments;
    arguments.push_back(make_uniq<duckdb::BoundColumnRefExpression>(LogicalType::BIGINT, row_id));
    ExpressionPtr applies =
        make_uniq<duckdb::BoundFunctionExpression>(LogicalType::BOOLEAN, check, std::move(arguments), nullptr);
    if (clause->condition) {
      applies = make_uniq<duckdb::BoundCaseExpression>(
          std::move(clause->condition), std::move(applies),
          make_uniq<duckdb::BoundConstantExpression>(duckdb::Value::BOOLEAN(false)));
    }
    clause->condition = std::move(applies);
  }
}

Error multiple_matches(const std::string& table) {
  return {ErrorKind::CardinalityViolation, "Found multiple matches to update the same tuple in " + table,
          "Make sure that no two source rows match one target row."};
}

}  // namespace frazil::engine
