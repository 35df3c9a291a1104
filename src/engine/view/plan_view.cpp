#include "engine/view/plan_view.h"

#include "base/text.h"
#include "engine/client_state.h"
#include "engine/errors.h"
#include "engine/types.h"
#include "engine/view/later_columns.h"
#include "engine/view/view_query.h"

namespace frazil::engine {

ViewPlan plan_view(Connection& connection, const table::ViewDefinition& view, const std::string& sql) {
  ClientContext& context = connection.context();
  ClientState::of(context).intent = {};
  context.ClearInterrupt();  // a request that came between statements is not for this one
  ViewPlan plan;
  const auto bind = [&] {
    const SelectPtr query = parse_view_query(context, view, sql);
    refuse_cycle(context, view, *query);
    plan.source_columns = source_columns_of(context, *query);
    const duckdb::BoundStatement bound =
        duckdb::Binder::CreateBinder(context)->Bind(static_cast<duckdb::SQLStatement&>(*query));
    for (const auto& [name, type] : std::views::zip(bound.names, bound.types)) {
      plan.columns.push_back(to_nearest_field(to_lower(name), type));
    }
    plan.query_columns = duckdb::BindContext::AliasColumnNames(view.name.table, bound.names, {});
  };
  calling_duckdb([&] { context.RunFunctionInTransaction([&] { called_by_duckdb(bind); }); });
  return plan;
}

}  // namespace frazil::engine
