#pragma once

#include <duckdb/common/types/variant.hpp>

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/dialect/call.h"
#include "engine/errors.h"
#include "engine/hugeint.h"
#include "iceberg/value.h"

// Makes a vectorised function of a kernel: a C++ function of one row's values, whose signature says the SQL types.
// A null argument gives null, and so does an empty optional. Each thread has its own copy, which may keep a cache.
namespace frazil::engine::dialect {

using iceberg::Int128;

// A decimal of any width, without its point. Its type is the caller's to settle.
struct Unscaled {
  Int128 value = 0;
};

template <typename Text>
struct Binary {
  Text bytes;
};

// A super value, or one that is nested in it.
struct Super {
  const duckdb::UnifiedVariantVectorData& values;
  idx_t row = 0;
  std::uint32_t index = 0;

  duckdb::VariantLogicalType type() const { return values.GetTypeId(row, index); }
};

template <typename T>
constexpr LogicalTypeId kSqlType = LogicalTypeId::INVALID;
// clang-format off
template <> inline constexpr LogicalTypeId kSqlType<bool> = LogicalTypeId::BOOLEAN;
template <> inline constexpr LogicalTypeId kSqlType<std::int32_t> = LogicalTypeId::INTEGER;
template <> inline constexpr LogicalTypeId kSqlType<std::int64_t> = LogicalTypeId::BIGINT;
template <> inline constexpr LogicalTypeId kSqlType<double> = LogicalTypeId::DOUBLE;
template <> inline constexpr LogicalTypeId kSqlType<std::string> = LogicalTypeId::VARCHAR;
template <> inline constexpr LogicalTypeId kSqlType<std::string_view> = LogicalTypeId::VARCHAR;
template <> inline constexpr LogicalTypeId kSqlType<duckdb::date_t> = LogicalTypeId::DATE;
template <> inline constexpr LogicalTypeId kSqlType<duckdb::dtime_t> = LogicalTypeId::TIME;
template <> inline constexpr LogicalTypeId kSqlType<duckdb::timestamp_t> = LogicalTypeId::TIMESTAMP;
template <> inline constexpr LogicalTypeId kSqlType<duckdb::timestamp_tz_t> = LogicalTypeId::TIMESTAMP_TZ;
template <typename T> inline constexpr LogicalTypeId kSqlType<Binary<T>> = LogicalTypeId::BLOB;
template <typename T> inline constexpr LogicalTypeId kSqlType<std::optional<T>> = kSqlType<T>;
// clang-format on

// The values of one argument, whatever form its vector has.
class Argument {
 public:
  Argument(Vector& vector, idx_t count);
  Argument(const Argument&) = delete;
  Argument& operator=(const Argument&) = delete;
  ~Argument();

  bool has(idx_t row) const;
  bool may_have_nulls() const { return variants_ || !format_.unified.validity.AllValid(); }

  template <typename T>
  T get(idx_t row) const {
    if constexpr (kSqlType<T> == LogicalTypeId::VARCHAR || kSqlType<T> == LogicalTypeId::BLOB) {
      const auto& text = at<duckdb::string_t>(row);
      return T{std::string_view(text.GetData(), text.GetSize())};
    } else if constexpr (std::is_same_v<T, Super>) {
      return {.values = *variants_, .row = row};
    } else if constexpr (std::is_same_v<T, Unscaled>) {
      if (stored_ == duckdb::PhysicalType::INT64) return {at<std::int64_t>(row)};
      if (stored_ == duckdb::PhysicalType::INT32) return {at<std::int32_t>(row)};
      if (stored_ == duckdb::PhysicalType::INT16) return {at<std::int16_t>(row)};
      return {from_hugeint(at<duckdb::hugeint_t>(row))};
    } else {
      return at<T>(row);
    }
  }

 private:
  template <typename Stored>
  const Stored& at(idx_t row) const {
    return duckdb::UnifiedVectorFormat::GetDataUnsafe<Stored>(format_.unified)[format_.unified.sel->get_index(row)];
  }

  duckdb::PhysicalType stored_;
  duckdb::RecursiveUnifiedVectorFormat format_;
  std::unique_ptr<duckdb::UnifiedVariantVectorData> variants_;  // of a super argument; points into the format
};

template <typename T>
void store_result(Vector& result, idx_t row, const T& value) {
  const auto put = [&]<typename Stored>(Stored stored) {
    duckdb::FlatVector::GetDataUnsafe<Stored>(result)[row] = stored;
  };
  if constexpr (requires { value.has_value(); }) {
    value ? store_result(result, row, *value) : duckdb::FlatVector::SetNull(result, row, true);
  } else if constexpr (kSqlType<T> == LogicalTypeId::BLOB) {
    store_result(result, row, value.bytes);
  } else if constexpr (kSqlType<T> == LogicalTypeId::VARCHAR) {
    put(duckdb::StringVector::AddStringOrBlob(result, value.data(), value.size()));
  } else if constexpr (std::is_same_v<T, Unscaled>) {
    const duckdb::PhysicalType stored = result.GetType().InternalType();
    if (stored == duckdb::PhysicalType::INT64) return put(static_cast<std::int64_t>(value.value));
    if (stored == duckdb::PhysicalType::INT32) return put(static_cast<std::int32_t>(value.value));
    if (stored == duckdb::PhysicalType::INT16) return put(static_cast<std::int16_t>(value.value));
    put(to_hugeint(value.value));
  } else {
    put(value);
  }
}

// All that is compiled once for each kernel.
class RowLoop {
 public:
  virtual ~RowLoop() = default;

  virtual std::unique_ptr<RowLoop> copy() const = 0;
  // Computes the rows of `result` that are not null already.
  virtual void run(const std::deque<Argument>& arguments, idx_t count, Vector& result) = 0;
};

// An argument whose type is INVALID is left as it is.
ExpressionPtr run_rows(Call& call, std::unique_ptr<RowLoop> loop, std::span<const LogicalTypeId> types,
                       const LogicalType& result);

template <typename Kernel, typename Signature = decltype(std::function(std::declval<Kernel>()))>
class KernelLoop;

template <typename Kernel, typename Result, typename... Values>
class KernelLoop<Kernel, std::function<Result(Values...)>> final : public RowLoop {
 public:
  static constexpr LogicalTypeId kResult = kSqlType<Result>;
  static constexpr std::array<LogicalTypeId, sizeof...(Values)> kArguments{kSqlType<Values>...};

  // Not make_unique, which would add a smart pointer's worth of templates for each kernel.
  static std::unique_ptr<RowLoop> of(Kernel kernel) {
    return std::unique_ptr<RowLoop>(new KernelLoop(std::move(kernel)));
  }

  std::unique_ptr<RowLoop> copy() const override { return of(kernel_); }

  void run(const std::deque<Argument>& arguments, idx_t count, Vector& result) override {
    [&]<std::size_t... Index>(std::index_sequence<Index...> /*indexes*/) {
      run_on(count, result, arguments[Index]...);
    }(std::index_sequence_for<Values...>());
  }

 private:
  explicit KernelLoop(Kernel kernel) : kernel_(std::move(kernel)) {}

  void run_on(idx_t count, Vector& result, const auto&... arguments) {
    const duckdb::ValidityMask& wanted = duckdb::FlatVector::Validity(result);
    for (idx_t row = 0; row < count; ++row) {
      if (wanted.RowIsValid(row)) store_result(result, row, kernel_(arguments.template get<Values>(row)...));
    }
  }

  Kernel kernel_;
};

// Casts the call's arguments to the kernel's, and gives the expression that runs it on them. That must be the whole
// of what the rule returns: DuckDB copies a plan by resolving each call again, by its name and its arguments.
template <typename Kernel>
ExpressionPtr run_kernel(Call& call, Kernel kernel, const LogicalType& result = KernelLoop<Kernel>::kResult) {
  return run_rows(call, KernelLoop<Kernel>::of(std::move(kernel)), KernelLoop<Kernel>::kArguments, result);
}

// The rule of a function that is a kernel and nothing more.
template <auto Kernel>
ExpressionPtr kernel_rule(Call& call) {
  return run_kernel(call, Kernel);
}

// Remembers what was made of the last text, since a pattern, a format or a zone is mostly the same for all rows.
template <typename T>
class Memo {
 public:
  const T& of(std::string_view text) {
    if (!made_ || text != text_) {
      made_ = std::make_shared<const T>(text);
      text_ = text;
    }
    return *made_;
  }

 private:
  std::string text_;
  std::shared_ptr<const T> made_;
};

}  // namespace frazil::engine::dialect
