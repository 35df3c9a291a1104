#include "iceberg/condition.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace frazil::iceberg {
namespace {

using Op = Predicate::Op;
using Kind = Transform::Kind;

// The hour is an int, which wraps around for the timestamps that are furthest from 1970. They land beyond this.
constexpr std::int64_t kLastSureHour = 1'700'000'000;

bool less(const Value& a, const Value& b) { return compare(a, b) < 0; }

// The next value in a direction, for types that have one; else the value itself.
Value step(const Value& value, int direction) {
  if (const auto* unscaled = std::get_if<Int128>(&value)) return *unscaled + direction;
  std::int64_t next = 0;
  const auto* number = std::get_if<std::int64_t>(&value);
  return number == nullptr || __builtin_add_overflow(*number, direction, &next) ? value : Value(next);
}

}  // namespace

Condition::Condition(Op op, std::vector<Value> values) : op_(op), values_(std::move(values)) {
  for (Value& value : values_) value = in_sql_order(value);
  std::ranges::sort(values_, less);
  const Value nan = std::numeric_limits<double>::quiet_NaN();
  passes_nan_ = might_hold_between(nan, nan);
}

bool Condition::might_hold(const ValueRange& range) const {
  if (op_ == Op::IsNull) return range.may_hold_null;
  return (range.may_hold_nan && passes_nan_) || (range.may_hold_other && might_hold_between(range.lower, range.upper));
}

bool Condition::might_hold_between(const std::optional<Value>& lower, const std::optional<Value>& upper) const {
  switch (op_) {
    case Op::Lt:
      return !lower || less(*lower, values_.front());
    case Op::LtEq:
      return !lower || !less(values_.front(), *lower);
    case Op::Gt:
      return !upper || less(values_.front(), *upper);
    case Op::GtEq:
      return !upper || !less(*upper, values_.front());
    case Op::In: {
      const auto first = lower ? std::ranges::lower_bound(values_, *lower, less) : values_.begin();
      return first != values_.end() && (!upper || !less(*upper, *first));
    }
    case Op::NotIn:
      return !lower || !upper || less(*lower, *upper) || !std::ranges::binary_search(values_, *lower, less);
    default:
      return op_ != Op::IsNull;
  }
}

Condition Condition::negation() const {
  Condition negated = *this;
  negated.passes_nan_ = !passes_nan_;
  for (const auto& [one, other] : {std::pair(Op::IsNull, Op::NotNull), std::pair(Op::Lt, Op::GtEq),
                                   std::pair(Op::Gt, Op::LtEq), std::pair(Op::In, Op::NotIn)}) {
    if (op_ == one) negated.op_ = other;
    if (op_ == other) negated.op_ = one;
  }
  return negated;
}

std::vector<Condition> Condition::project(const Transform& transform, const Type& source) const {
  const bool keeps_value =
      transform.kind == Kind::Identity || (transform.kind == Kind::Day && source.id == TypeId::Date);
  if (keeps_value || op_ == Op::IsNull || op_ == Op::NotNull) return {*this};
  if (op_ == Op::NotIn) return {Condition(Op::NotNull)};
  if (transform.kind == Kind::Truncate) return project_truncate(transform, source);
  if (op_ == Op::In) return {project_list(transform, source)};
  if (transform.kind == Kind::Bucket) return {Condition(Op::NotNull)};
  return project_time(transform, source);
}

// Iceberg up to 0.10 filed times before 1970 one period late, so those may lie in either of two partitions.
Condition Condition::project_list(const Transform& transform, const Type& source) const {
  std::vector<Value> partitions;
  for (const Value& value : values_) {
    const Value& partition = partitions.emplace_back(apply(transform, source, value));
    if (transform.is_time() && std::get<std::int64_t>(partition) < 0) {
      partitions.push_back(step(partition, 1));
    }
  }
  return Condition(Op::In, std::move(partitions));
}

std::vector<Condition> Condition::project_time(const Transform& transform, const Type& source) const {
  const int inward = op_ == Op::Lt ? -1 : static_cast<int>(op_ == Op::Gt);
  const Value limit = step(values_.front(), inward);
  const auto period = std::get<std::int64_t>(apply(transform, source, limit));
  // The one period more is for the same fault as in a list.
  std::vector<Condition> projected = {is_below() ? Condition(Op::LtEq, {period < 0 ? period + 1 : period})
                                                 : Condition(Op::GtEq, {period})};
  if (transform.kind == Kind::Hour) {
    if (period < -kLastSureHour || period > kLastSureHour) return {Condition(Op::NotNull)};
    projected.push_back(is_below() ? Condition(Op::Gt, {kLastSureHour}) : Condition(Op::Lt, {-kLastSureHour}));
  }
  return projected;
}

std::vector<Condition> Condition::project_truncate(const Transform& transform, const Type& source) const {
  std::vector<Condition> projected;
  if (op_ == Op::In) {
    projected.push_back(project_list(transform, source));
  } else if (is_below()) {
    projected.push_back(*this);  // truncation never raises a value
  } else {
    const Value limit = step(values_.front(), static_cast<int>(op_ == Op::Gt));
    projected.push_back(Condition(Op::GtEq, {std::min(apply(transform, source, limit), limit, less)}));
  }
  if (source.id != TypeId::Int && source.id != TypeId::Long) return projected;

  // The exception: the lowest few values wrap around to one large partition. A long may once have been an int.
  for (const auto& [type, lowest] : {std::pair<TypeId, std::int64_t>(TypeId::Int, std::numeric_limits<int>::min()),
                                     std::pair(TypeId::Long, std::numeric_limits<std::int64_t>::min())}) {
    if (might_hold_between(lowest, lowest + transform.argument)) {
      projected.push_back(Condition(Op::In, {apply(transform, {type}, lowest)}));
    }
  }
  return projected;
}

}  // namespace frazil::iceberg
