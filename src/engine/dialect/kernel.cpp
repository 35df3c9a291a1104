#include "engine/dialect/kernel.h"

namespace frazil::engine::dialect {
namespace {

// One thread's copy of a kernel.
struct KernelState final : duckdb::FunctionLocalState {
  static duckdb::unique_ptr<FunctionLocalState> make(duckdb::ExpressionState& /*state*/,
                                                     const duckdb::BoundFunctionExpression& /*call*/,
                                                     duckdb::FunctionData* /*data*/) {
    return make_uniq<KernelState>();
  }

  std::unique_ptr<RowLoop> loop;
};

void run_on_chunk(RowLoop& loop, DataChunk& input, Vector& result) {
  const bool is_constant = input.AllConstant();
  const idx_t count = is_constant ? 1 : input.size();
  result.SetVectorType(duckdb::VectorType::FLAT_VECTOR);
  std::deque<Argument> arguments;
  for (Vector& vector : input.data) {
    const Argument& argument = arguments.emplace_back(vector, count);
    if (!argument.may_have_nulls()) continue;
    for (idx_t row = 0; row < count; ++row) {
      if (!argument.has(row)) duckdb::FlatVector::SetNull(result, row, true);
    }
  }
  loop.run(arguments, count, result);
  if (is_constant) result.SetVectorType(duckdb::VectorType::CONSTANT_VECTOR);
}

}  // namespace

Argument::Argument(Vector& vector, idx_t count) : stored_(vector.GetType().InternalType()) {
  Vector::RecursiveToUnifiedFormat(vector, count, format_);
  if (vector.GetType().id() == LogicalTypeId::VARIANT) {
    variants_ = std::make_unique<duckdb::UnifiedVariantVectorData>(format_);
  }
}

Argument::~Argument() = default;

bool Argument::has(idx_t row) const {
  if (!format_.unified.validity.RowIsValid(format_.unified.sel->get_index(row))) return false;
  return !variants_ || get<Super>(row).type() != duckdb::VariantLogicalType::VARIANT_NULL;
}

ExpressionPtr run_rows(Call& call, std::unique_ptr<RowLoop> loop, std::span<const LogicalTypeId> types,
                       const LogicalType& result) {
  for (std::size_t index = 0; index < types.size(); ++index) {
    if (types[index] != LogicalTypeId::INVALID) call.convert(index, types[index]);
  }
  const auto callback = [original = std::shared_ptr<const RowLoop>(std::move(loop))](
                            DataChunk& input, duckdb::ExpressionState& state, Vector& values) {
    std::unique_ptr<RowLoop>& own = duckdb::ExecuteFunctionState::GetFunctionState(state)->Cast<KernelState>().loop;
    if (!own) own = original->copy();
    called_by_duckdb([&] { run_on_chunk(*own, input, values); });
  };
  return call.compute(result, callback, KernelState::make);
}

}  // namespace frazil::engine::dialect
