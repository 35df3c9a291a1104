#include "engine/dialect/rules.h"

#include <map>

#include "engine/dialect/call.h"
#include "engine/dialect/dialect.h"
#include "engine/errors.h"

namespace frazil::engine::dialect {
namespace {

const std::map<std::string, const Rule*, std::less<>>& rules_by_function() {
  static const auto rules = [] {
    std::map<std::string, const Rule*, std::less<>> all;
    for (const auto& group : {arithmetic_rules(), branch_rules(), date_rules(), format_rules(), json_rules(),
                              literal_rules(), math_rules(), pattern_rules(), planning_rules(), regexp_rules(),
                              string_rules(), super_rules(), super_order_rules(), text_cast_rules()}) {
      for (const Rule& rule : group) all.emplace(function_of(rule.name), &rule);
    }
    return all;
  }();
  return rules;
}

struct ChosenRule final : duckdb::FunctionData {
  explicit ChosenRule(const Rule& rule) : rule(rule) {}
  duckdb::unique_ptr<FunctionData> Copy() const override { return make_uniq<ChosenRule>(rule); }
  bool Equals(const FunctionData& other) const override { return &rule == &other.Cast<ChosenRule>().rule; }

  const Rule& rule;
};

duckdb::unique_ptr<duckdb::FunctionData> choose_rule(ClientContext& /*context*/, duckdb::ScalarFunction& function,
                                                     Expressions& /*arguments*/) {
  return make_uniq<ChosenRule>(*rules_by_function().at(function.name));
}

ExpressionPtr resolve_rule(duckdb::FunctionBindExpressionInput& input) {
  // DuckDB itself does not look until it has bound the whole statement.
  if (input.context.IsInterrupted()) throw duckdb::InterruptException();
  const Rule& rule = input.bind_data->Cast<ChosenRule>().rule;
  Call call(input.context, rule.name, std::move(input.children));
  if (call.size() < rule.fewest_arguments || call.size() > rule.most_arguments) call.refuse();
  return called_by_duckdb([&] { return rule.resolve(call); });
}

void register_rule(duckdb::ExtensionLoader& loader, const std::string& name) {
  duckdb::ScalarFunction function(name, {}, LogicalType::ANY, nullptr, choose_rule);
  function.varargs = LogicalType::ANY;
  function.SetNullHandling(duckdb::FunctionNullHandling::SPECIAL_HANDLING);
  function.SetCollationHandling(duckdb::FunctionCollationHandling::IGNORE_COLLATIONS);
  function.SetBindExpressionCallback(resolve_rule);
  loader.RegisterFunction(std::move(function));
}

}  // namespace

bool has_rule(std::string_view name) { return rules_by_function().contains(function_of(name)); }

}  // namespace frazil::engine::dialect

namespace frazil::engine {

void register_dialect(duckdb::ExtensionLoader& loader) {
  for (const auto& [name, rule] : dialect::rules_by_function()) dialect::register_rule(loader, name);
  dialect::register_aggregates(loader);
  dialect::register_super_order(loader);
}

}  // namespace frazil::engine
