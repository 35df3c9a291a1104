// SUM and AVG with Redshift's result types, and MIN and MAX of super values.

#include <duckdb/catalog/catalog_entry/aggregate_function_catalog_entry.hpp>
#include <duckdb/common/types/decimal.hpp>
#include <duckdb/function/function_binder.hpp>

#include "engine/dialect/kernel.h"
#include "engine/hugeint.h"
#include "iceberg/decimal_bytes.h"

namespace frazil::engine::dialect {
namespace {

using duckdb::AggregateFunction;
using BindData = duckdb::unique_ptr<duckdb::FunctionData>;

// DuckDB aligns a state to 8 bytes only.
struct __attribute__((packed, aligned(8))) Total {
  Int128 sum;
  std::int64_t count;
};

[[noreturn]] void total_overflows() { throw_into_duckdb({ErrorKind::OutOfRange, "numeric data overflow in a sum"}); }

Int128 widened(std::int64_t value) { return value; }
Int128 widened(duckdb::hugeint_t value) { return from_hugeint(value); }

// The names are DuckDB's.
// NOLINTBEGIN(readability-identifier-naming)
struct ExactTotal {
  static bool IgnoreNull() { return true; }

  static void Initialize(Total& total) { total = {}; }

  static void add(Total& total, Int128 sum, std::int64_t count) {
    if (__builtin_add_overflow(total.sum, sum, &sum)) total_overflows();
    total.sum = sum;
    total.count += count;
  }

  template <typename Input, typename State, typename Self>
  static void Operation(Total& total, const Input& value, duckdb::AggregateUnaryInput& /*input*/) {
    add(total, widened(value), 1);
  }

  template <typename Input, typename State, typename Self>
  static void ConstantOperation(Total& total, const Input& value, duckdb::AggregateUnaryInput& /*input*/, idx_t count) {
    Int128 sum = 0;
    if (__builtin_mul_overflow(widened(value), count, &sum)) total_overflows();
    add(total, sum, static_cast<std::int64_t>(count));
  }

  template <typename State, typename Self>
  static void Combine(const Total& source, Total& target, duckdb::AggregateInputData& /*input*/) {
    add(target, source.sum, source.count);
  }
};
// NOLINTEND(readability-identifier-naming)

// An exact sum, or the mean without the digits that the argument's type lacks.
template <bool IsMean>
void finish_totals(Vector& states, duckdb::AggregateInputData& /*input*/, Vector& result, idx_t count, idx_t offset) {
  const bool is_constant = states.GetVectorType() == duckdb::VectorType::CONSTANT_VECTOR;
  const Int128 limit = iceberg::decimal_limit(duckdb::Decimal::MAX_WIDTH_DECIMAL);
  const bool is_bigint = result.GetType().id() == LogicalTypeId::BIGINT;
  result.SetVectorType(duckdb::VectorType::FLAT_VECTOR);
  for (idx_t row = 0; row < count; ++row) {
    const Total& total = *reinterpret_cast<const Total* const*>(states.GetData())[is_constant ? 0 : row];
    std::optional<Unscaled> value;
    if (total.count > 0) {
      const Int128 number = IsMean ? total.sum / total.count : total.sum;
      if (is_bigint ? number != static_cast<std::int64_t>(number) : number >= limit || number <= -limit)
        total_overflows();
      value = {number};
    }
    store_result(result, offset + row, value);
  }
}

template <typename Input>
BindData total_exactly(AggregateFunction& function, duckdb::aggregate_finalize_t finish, const LogicalType& input,
                       const LogicalType& result) {
  function = AggregateFunction(function.name, {input}, result, AggregateFunction::StateSize<Total>,
                               AggregateFunction::StateInitialize<Total, ExactTotal>,
                               AggregateFunction::UnaryScatterUpdate<Total, Input, ExactTotal>,
                               AggregateFunction::StateCombine<Total, ExactTotal>, finish,
                               duckdb::FunctionNullHandling::DEFAULT_NULL_HANDLING,
                               AggregateFunction::UnaryUpdate<Total, Input, ExactTotal>);
  function.SetOrderDependent(duckdb::AggregateOrderDependent::NOT_ORDER_DEPENDENT);
  return nullptr;
}

// Turns `function` into DuckDB's own aggregate of this name.
BindData become(ClientContext& context, AggregateFunction& function, const std::string& name, Expressions& arguments) {
  auto& entry = duckdb::Catalog::GetSystemCatalog(context).GetEntry<duckdb::AggregateFunctionCatalogEntry>(
      context, DEFAULT_SCHEMA, name);
  duckdb::FunctionBinder binder(context);
  duckdb::ErrorData error;
  const duckdb::optional_idx overload = binder.BindFunction(name, entry.functions, arguments, error);
  if (!overload.IsValid()) error.Throw();
  auto bound =
      binder.BindAggregateFunction(entry.functions.GetFunctionByOffset(overload.GetIndex()), std::move(arguments));
  function = std::move(bound->function);
  arguments = std::move(bound->children);
  return std::move(bound->bind_info);
}

template <bool IsMean>
BindData bind_total(ClientContext& context, AggregateFunction& function, Expressions& arguments) {
  if (arguments[0]->return_type.id() == LogicalTypeId::VARIANT) {
    ExpressionPtr number = bound_call(context, function_of("super_number"), std::exchange(arguments, {}));
    arguments.push_back(std::move(number));
  }
  const LogicalType type = arguments[0]->return_type;
  const duckdb::aggregate_finalize_t finish = finish_totals<IsMean>;
  if (type == LogicalType::INTEGER) return total_exactly<std::int32_t>(function, finish, type, LogicalType::BIGINT);
  if (type.IsIntegral() && type.InternalType() != duckdb::PhysicalType::UINT64 &&
      duckdb::GetTypeIdSize(type.InternalType()) <= sizeof(std::int64_t)) {
    return total_exactly<std::int64_t>(function, finish, LogicalType::BIGINT, LogicalType::BIGINT);
  }
  // DuckDB's sum of decimals has the right type, but for the widest it is slow, and may reach a 39th digit.
  const bool is_wide = type.InternalType() == duckdb::PhysicalType::INT128;
  if (type.id() != LogicalTypeId::DECIMAL || (!IsMean && !is_wide)) {
    return become(context, function, IsMean ? "avg" : "sum", arguments);
  }

  const std::uint8_t scale = duckdb::DecimalType::GetScale(type);
  const LogicalType widest = LogicalType::DECIMAL(duckdb::Decimal::MAX_WIDTH_DECIMAL, scale);
  if (is_wide) return total_exactly<duckdb::hugeint_t>(function, finish, type, widest);
  const bool is_long = type.InternalType() == duckdb::PhysicalType::INT64;
  return total_exactly<std::int64_t>(
      function, finish, is_long ? type : LogicalType::DECIMAL(duckdb::Decimal::MAX_WIDTH_INT64, scale), widest);
}

template <bool IsMax>
BindData bind_extreme(ClientContext& context, AggregateFunction& function, Expressions& arguments) {
  const std::string name = IsMax ? "max" : "min";
  if (arguments[0]->return_type.id() != LogicalTypeId::VARIANT) return become(context, function, name, arguments);
  Expressions value;
  value.push_back(arguments[0]->Copy());
  arguments.push_back(bound_call(context, function_of("comparable"), std::move(value)));
  return become(context, function, "arg_" + name, arguments);
}

constexpr auto kAggregates = std::to_array<std::pair<std::string_view, duckdb::bind_aggregate_function_t>>({
    {"sum", bind_total<false>},
    {"avg", bind_total<true>},
    {"min", bind_extreme<false>},
    {"max", bind_extreme<true>},
});

}  // namespace

bool has_aggregate(std::string_view name) { return std::ranges::contains(kAggregates | std::views::keys, name); }

void register_aggregates(duckdb::ExtensionLoader& loader) {
  for (const auto& [name, bind] : kAggregates) {
    loader.RegisterFunction(AggregateFunction(function_of(name), {LogicalType::ANY}, LogicalType::ANY, nullptr, nullptr,
                                              nullptr, nullptr, nullptr,
                                              duckdb::FunctionNullHandling::DEFAULT_NULL_HANDLING, nullptr, bind));
  }
}

}  // namespace frazil::engine::dialect
