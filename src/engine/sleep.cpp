#include "engine/sleep.h"

#include <duckdb/catalog/catalog_entry/scalar_function_catalog_entry.hpp>

#include <algorithm>
#include <chrono>
#include <thread>

namespace frazil::engine {
namespace {

void sleep_for_each_row(DataChunk& input, duckdb::ExpressionState& state, Vector& result) {
  constexpr std::int64_t kNapMs = 20;
  for (idx_t row = 0; row < input.size(); ++row) {
    const duckdb::Value duration = input.GetValue(0, row);
    for (auto left_ms = duration.IsNull() ? 0 : duration.GetValue<std::int64_t>(); left_ms > 0; left_ms -= kNapMs) {
      if (state.GetContext().IsInterrupted()) throw duckdb::InterruptException();
      std::this_thread::sleep_for(std::chrono::milliseconds(std::min(left_ms, kNapMs)));
    }
  }
  result.Reference(duckdb::Value(result.GetType()));
}

}  // namespace

void make_sleep_cancellable(duckdb::ExtensionLoader& loader) {
  for (duckdb::ScalarFunction& overload : loader.GetFunction("sleep_ms").functions.functions) {
    overload.SetFunctionCallback(sleep_for_each_row);
  }
}

}  // namespace frazil::engine
