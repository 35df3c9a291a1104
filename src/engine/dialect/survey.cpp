#include "engine/dialect/survey.h"

namespace frazil::engine::dialect {
namespace {

class Surveyor final : public TreeWalk {
 public:
  Survey found;

 private:
  void on_expression(ParsedPtr& expression) override {
    using enum duckdb::ExpressionClass;
    const duckdb::ExpressionClass kind = expression->GetExpressionClass();
    ++found.parts;
    if (kind == BETWEEN) ++found.betweens;
    if (kind == COLUMN_REF && bare_name(*expression) != kOperandName) found.has_columns = true;
    if (is_call(*expression, "random")) found.is_random = true;
    if (kind == SUBQUERY || kind == WINDOW || kind == STAR || is_call(*expression, "unnest")) found.fits_lambda = false;
  }
};

}  // namespace

Survey survey_of(ParsedPtr& expression) {
  Surveyor surveyor;
  surveyor.walk(expression);
  return surveyor.found;
}

}  // namespace frazil::engine::dialect
