#include "engine/dialect/dialect.h"
#include "engine/timestamp_literals.h"

namespace frazil::engine {

void adapt_plan_to_redshift(ClientContext& context, LogicalOperator& plan) {
  complete_timestamp_literals(plan);
  compare_super_values_by_kind(context, plan);
  compare_quoted_decimals_exactly(plan);
  filter_before_unnesting(plan);
}

}  // namespace frazil::engine
