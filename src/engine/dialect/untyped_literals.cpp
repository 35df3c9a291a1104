#include "engine/dialect/untyped_literals.h"

#include <algorithm>

#include "engine/dialect/bound_forms.h"
#include "engine/dialect/call.h"

namespace frazil::engine::dialect {
namespace {

class BareNames final : public TreeWalk {
 public:
  duckdb::case_insensitive_set_t found;

 private:
  void on_expression(ParsedPtr& expression) override {
    if (const std::string_view name = bare_name(*expression); !name.empty()) found.emplace(name);
  }
};

// Behind a `*`, a column's position is not known yet.
bool may_be_grouped_by_position(const duckdb::SelectNode& select, std::size_t index) {
  const bool is_behind_star = std::ranges::contains(select.select_list | std::views::take(index), ExpressionType::STAR,
                                                    [](const ParsedPtr& column) { return column->type; });
  const ParsedPtr position = parsed_constant(static_cast<std::int32_t>(index + 1));
  return std::ranges::any_of(select.groups.group_expressions,
                             [&](const ParsedPtr& key) { return is_behind_star || key->Equals(*position); });
}

ExpressionPtr resolve_untyped(Call& call) {
  call[0]->return_type = LogicalTypeId::STRING_LITERAL;
  return call.take(0);
}

// The second argument is there for its type alone.
ExpressionPtr resolve_typed_like(Call& call) {
  if (!call.quoted(0) || call.is(1, LogicalTypeId::SQLNULL)) return call.take(0);
  if (!call.is(1, LogicalTypeId::DECIMAL)) return call.take(0, call.type(1));
  call.read_as_decimal(0);
  return call.take(0);
}

constexpr auto kLiteralRules = std::to_array<Rule>({
    {"untyped", 1, 1, resolve_untyped},
    {"typed_like", 2, 2, resolve_typed_like},
});

}  // namespace

std::span<const Rule> literal_rules() { return kLiteralRules; }

// No operator can hold a value with no type, so a text that its own branch uses stays a text.
void leave_literals_untyped(duckdb::QueryNode& branch) {
  if (branch.type != duckdb::QueryNodeType::SELECT_NODE) return;
  auto& select = branch.Cast<duckdb::SelectNode>();
  if (!select.modifiers.empty() || !select.cte_map.map.empty()) return;
  if (std::ranges::none_of(select.select_list, is_text_in_quotes)) return;
  BareNames names;
  names.walk(select);
  for (auto&& [index, column] : std::views::enumerate(select.select_list)) {
    if (!is_text_in_quotes(column) || names.found.contains(column->alias)) continue;
    if (!may_be_grouped_by_position(select, index)) pass_through_rule(column, "untyped");
  }
}

void settle_untyped_literal(ClientContext& context, ExpressionPtr& expression) {
  if (expression->type != ExpressionType::OPERATOR_CAST) return;
  auto& cast = expression->Cast<duckdb::BoundCastExpression>();
  if (cast.child->return_type.id() != LogicalTypeId::STRING_LITERAL) return;
  cast.child->return_type = LogicalType::VARCHAR;
  std::string alias = std::move(cast.alias);
  expression = duckdb::BoundCastExpression::AddCastToType(context, std::move(cast.child), cast.return_type);
  expression->alias = std::move(alias);
}

}  // namespace frazil::engine::dialect
