#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/dialect/rules.h"

namespace frazil::engine::dialect {

ExpressionPtr bound_constant(duckdb::Value value);

// As a cast that the user wrote: a super value that is not of the type becomes null.
ExpressionPtr lax_cast(ClientContext& context, ExpressionPtr value, const LogicalType& type);

// Whether a cast between these types is one by which DuckDB makes two decimals fit in 38 digits: it gives up places.
bool may_be_rounded_to_fit(const LogicalType& from, const LogicalType& to);

// A call of one of DuckDB's scalar functions, or of `function_of` a rule.
ExpressionPtr bound_call(ClientContext& context, const std::string& function, Expressions arguments);

// A call of a rule, with its bound arguments. Each can be taken once: one that holds a subquery cannot be copied.
class Call {
 public:
  Call(ClientContext& context, std::string_view name, Expressions arguments)
      : context_(context), name_(name), arguments_(std::move(arguments)) {}

  ClientContext& context() const { return context_; }
  std::string_view name() const { return name_; }
  std::size_t size() const { return arguments_.size(); }

  ExpressionPtr& operator[](std::size_t index) { return arguments_[index]; }
  const LogicalType& type(std::size_t index) const { return arguments_[index]->return_type; }
  bool is(std::size_t index, LogicalTypeId id) const { return type(index).id() == id; }
  // Gives up binding, to be tried again, if the argument is a parameter whose type is not known yet.
  void need_type(std::size_t index) const;

  void convert(std::size_t index, const LogicalType& type);
  ExpressionPtr take(std::size_t index) { return std::move(arguments_[index]); }
  ExpressionPtr take(std::size_t index, const LogicalType& type);
  void insert(std::size_t index, duckdb::Value value);
  // Supplies the optional arguments that were left out. `defaults` are those from `first` on.
  void complete(std::size_t first, std::initializer_list<duckdb::Value> defaults);

  // The argument's value, if that is the same for all rows and can be worked out.
  std::optional<duckdb::Value> constant(std::size_t index) const;
  // The argument's value, if it is a text in quotes or a parameter that is sent as one.
  std::optional<duckdb::Value> quoted(std::size_t index) const;
  // Gives a constant text the type that it would have without its quotes.
  void read_as_decimal(std::size_t index);
  // Makes a super value the double that it holds, or null. Any other argument stays as it is.
  void read_super_as_number(std::size_t index);
  // For an argument that decides the result's type or how it is computed. Nothing stands for null.
  std::optional<std::string> constant_text(std::size_t index);

  template <typename... Arguments>
  ExpressionPtr apply(const std::string& function, Arguments... arguments) const {
    Expressions list;
    (list.push_back(std::move(arguments)), ...);
    return bound_call(context_, function, std::move(list));
  }
  // Passes all arguments on.
  ExpressionPtr forward(const std::string& function) { return bound_call(context_, function, std::move(arguments_)); }
  ExpressionPtr cast(ExpressionPtr value, const LogicalType& type) const {
    return lax_cast(context_, std::move(value), type);
  }
  // What kernel.h makes a call of.
  ExpressionPtr compute(const LogicalType& result, duckdb::scalar_function_t callback,
                        duckdb::init_local_state_t make_state);

  // No form of the function takes these arguments.
  [[noreturn]] void refuse(std::string_view hint = {}) const;

 private:
  ClientContext& context_;
  std::string_view name_;
  Expressions arguments_;
};

}  // namespace frazil::engine::dialect
