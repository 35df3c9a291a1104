#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/duck.h"

namespace frazil::engine::dialect {

class Call;

inline constexpr std::size_t kAnyNumber = SIZE_MAX;

// The alias of a constant, or a decimal, that the user or a rule casts. Nothing else tells that cast from one that the
// binder adds.
inline constexpr std::string_view kCastByUser = "cast by the user";

// One of Redshift's functions or operators. While a statement is bound, `resolve` sees the arguments with their types,
// and builds the expression that takes the call's place: from DuckDB's functions where they do, which keeps filters
// prunable, and else from a kernel.
struct Rule {
  std::string_view name;
  std::size_t fewest_arguments = 0;
  std::size_t most_arguments = 0;
  ExpressionPtr (*resolve)(Call&) = nullptr;
};

// What a rule or an aggregate is called in DuckDB's catalog. DuckDB's functions keep their names, and so their meaning
// in its own macros.
inline std::string function_of(std::string_view rule) { return "redshift_" + std::string(rule); }

bool has_rule(std::string_view name);
bool has_aggregate(std::string_view name);

std::span<const Rule> arithmetic_rules();
std::span<const Rule> branch_rules();
std::span<const Rule> date_rules();
std::span<const Rule> format_rules();
std::span<const Rule> json_rules();
std::span<const Rule> literal_rules();
std::span<const Rule> math_rules();
std::span<const Rule> pattern_rules();
std::span<const Rule> planning_rules();
std::span<const Rule> regexp_rules();
std::span<const Rule> string_rules();
std::span<const Rule> super_rules();
std::span<const Rule> super_order_rules();
std::span<const Rule> text_cast_rules();

void register_aggregates(duckdb::ExtensionLoader& loader);
void register_super_order(duckdb::ExtensionLoader& loader);

}  // namespace frazil::engine::dialect
