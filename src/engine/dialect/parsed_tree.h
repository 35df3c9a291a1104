#pragma once

#include <duckdb/parser/expression/list.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/tableref/list.hpp>

#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "engine/duck.h"

namespace duckdb {
class MergeIntoAction;
class UpdateSetInfo;
}  // namespace duckdb

namespace frazil::engine::dialect {

using ParsedPtr = duckdb::unique_ptr<duckdb::ParsedExpression>;
using ParsedList = duckdb::vector<ParsedPtr>;
using SourcePtr = duckdb::unique_ptr<duckdb::TableRef>;

ParsedPtr parsed_constant(duckdb::Value value);
ParsedPtr both_of(ParsedPtr first, ParsedPtr second);

template <typename... Arguments>
ParsedPtr parsed_call(const std::string& function, Arguments... arguments) {
  ParsedList list;
  (list.push_back(std::move(arguments)), ...);
  return make_uniq<duckdb::FunctionExpression>(function, std::move(list));
}

// Puts a call of the rule in the expression's place, and under its name.
void pass_through_rule(ParsedPtr& expression, std::string_view rule);

bool is_call(const duckdb::ParsedExpression& expression, std::string_view function);
bool is_text_in_quotes(const ParsedPtr& expression);
// The name of a column that is written with no qualifier, or else nothing.
std::string_view bare_name(const duckdb::ParsedExpression& expression);

// A name with any other qualifier is DuckDB's own function, as in `system.main.avg(x)`.
bool is_ours(const std::string& catalog, const std::string& schema);

Error at_expression(const Error& error, const duckdb::ParsedExpression& expression);
// Throws UndefinedFunction unless the call has them.
void expect_arguments(const duckdb::ParsedExpression& call, std::string_view name, bool has_them);

// The table or view of this name, or null.
duckdb::optional_ptr<duckdb::CatalogEntry> find_relation(
    ClientContext& context, const duckdb::BaseTableRef& name,
    duckdb::OnEntryNotFound if_absent = duckdb::OnEntryNotFound::RETURN_NULL);

duckdb::SQLStatement& without_explain(duckdb::SQLStatement& statement);

// What becomes of an expression's value.
struct Use {
  bool picks = false;       // it only picks rows or a branch, so unknown is as good as false
  bool is_per_row = false;  // it is part of a condition on rows that are not grouped yet
};

// Visits all of a statement. DuckDB's own iterators pass over subqueries, AS OF, DESCRIBE, PIVOT's columns and DML.
class TreeWalk {
 public:
  virtual ~TreeWalk() = default;

  void walk(duckdb::SQLStatement& statement);
  void walk(duckdb::QueryNode& query) { visit(query); }
  void walk(ParsedPtr& expression) { visit(expression); }

 protected:
  // These come before the parts of what they are given. `is_value` marks a subquery within an expression.
  virtual void on_select(duckdb::SelectNode& /*select*/, bool /*is_value*/) {}
  virtual void on_source(SourcePtr& /*source*/) {}
  // These come after them. A branch is one of a set operation that pairs columns by position.
  virtual void on_branch(duckdb::QueryNode& /*branch*/) {}
  virtual void on_expression(ParsedPtr& /*expression*/) {}

  // The items of FROM clauses that the current place can refer to.
  std::span<const duckdb::TableRef* const> sources() const { return sources_; }
  // Whether the name means a query of a WITH clause here.
  bool is_defined(const duckdb::BaseTableRef& name) const;
  // Of the expression that `on_expression` is given, as it was before the walk.
  std::size_t height() const { return height_; }
  Use use() const { return use_; }

 private:
  template <typename... Parts>
  void visit_all(Parts&... parts) {
    (visit(parts), ...);
  }
  template <typename Part>
  void visit(duckdb::vector<Part>& parts) {
    for (Part& part : parts) visit(part);
  }
  template <typename Part>
  void visit(duckdb::unique_ptr<Part>& part) {
    if (part) visit(*part);
  }

  void visit(ParsedPtr& expression, Use use = {});
  void visit_operands(duckdb::ParsedExpression& expression, Use use);
  void visit(SourcePtr& source);
  void visit(duckdb::SelectStatement& select) { visit(select.node); }
  void visit(duckdb::QueryNode& query, bool is_value = false);
  void visit(duckdb::CommonTableExpressionMap& with);
  void visit(duckdb::CreateInfo& create);
  void visit(duckdb::UpdateSetInfo& set);
  void visit(duckdb::MergeIntoAction& clause);
  void visit_parts(duckdb::TableRef& source);

  std::vector<const duckdb::TableRef*> sources_;
  std::vector<std::string> defined_;
  std::size_t height_ = 0;
  Use use_;
};

}  // namespace frazil::engine::dialect
