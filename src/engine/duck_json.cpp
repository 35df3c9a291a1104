#include "engine/duck_json.h"

#include <duckdb/function/scalar/variant_utils.hpp>

#include "engine/duck_column.h"
#include "engine/text_form.h"
#include "engine/variant/builder.h"

namespace frazil::engine {
namespace {

using duckdb::ClientContext;
using duckdb::idx_t;
using duckdb::LogicalTypeId;
using duckdb::Vector;

// The values one level down, converted all at once.
class Children {
 public:
  Children(ClientContext& context, Vector& vector, idx_t count)
      : type_(to_sql_type(vector.GetType())), values_(to_column_values(context, vector, count)) {}

  void append(std::string& out, idx_t index) const { append_json(out, type_, values_, index); }

  void append_as_key(std::string& out, idx_t index) const {
    std::string key;
    append(key, index);
    if (key.starts_with('"')) {
      out += key;
    } else {
      append_json_string(out, key);
    }
  }

 private:
  SqlType type_;
  ColumnValues values_;
};

// Calls `append` for each row of a flat vector that is not null, in order.
template <typename Append>
ColumnValues each_row(Vector& vector, idx_t count, const Append& append) {
  std::vector<bool> nulls(count);
  std::vector<std::string> texts(count);
  for (idx_t row = 0; row < count; ++row) {
    nulls[row] = duckdb::FlatVector::IsNull(vector, row);
    if (!nulls[row]) append(texts[row], row);
  }
  return {std::move(nulls), std::move(texts)};
}

template <typename Append>
void append_joined(std::string& out, bool is_object, idx_t count, const Append& append) {
  out += is_object ? '{' : '[';
  for (idx_t index = 0; index < count; ++index) {
    if (index > 0) out += ',';
    append(index);
  }
  out += is_object ? '}' : ']';
}

// Fields with no name are called as PostgreSQL calls them.
ColumnValues structs(ClientContext& context, Vector& vector, idx_t count) {
  std::vector<std::string> keys;
  for (const auto& [name, type] : duckdb::StructType::GetChildTypes(vector.GetType())) {
    const std::string key = name.empty() ? std::format("f{}", keys.size() + 1) : name;
    append_json_string(keys.emplace_back(), key);
  }
  std::vector<Children> fields;
  for (const auto& field : duckdb::StructVector::GetEntries(vector)) fields.emplace_back(context, *field, count);
  return each_row(vector, count, [&](std::string& out, idx_t row) {
    append_joined(out, true, fields.size(), [&](idx_t field) { fields[field].append(out += keys[field] + ':', row); });
  });
}

duckdb::list_entry_t extent(Vector& vector, idx_t row) {
  if (duckdb::FlatVector::IsNull(vector, row)) return {0, 0};
  if (vector.GetType().id() != LogicalTypeId::ARRAY)
    return duckdb::FlatVector::GetData<duckdb::list_entry_t>(vector)[row];
  const idx_t size = duckdb::ArrayType::GetSize(vector.GetType());
  return {row * size, size};
}

// The elements of the rows, end to end. The child vector may hold many more, which no row refers to.
Children elements(ClientContext& context, Vector& vector, idx_t count, Vector& child) {
  std::vector<duckdb::sel_t> indexes;
  for (idx_t row = 0; row < count; ++row) {
    const auto [offset, length] = extent(vector, row);
    for (idx_t index = offset; index < offset + length; ++index) indexes.push_back(static_cast<duckdb::sel_t>(index));
  }
  Vector picked(child.GetType(), std::max<idx_t>(indexes.size(), 1));
  duckdb::VectorOperations::Copy(child, picked, duckdb::SelectionVector(indexes.data()), indexes.size(), 0, 0);
  return {context, picked, indexes.size()};
}

ColumnValues lists(ClientContext& context, Vector& vector, idx_t count, Vector& child) {
  const Children items = elements(context, vector, count, child);
  idx_t next = 0;
  return each_row(vector, count, [&](std::string& out, idx_t row) {
    append_joined(out, false, extent(vector, row).length, [&](idx_t) { items.append(out, next++); });
  });
}

ColumnValues maps(ClientContext& context, Vector& vector, idx_t count) {
  const Children keys = elements(context, vector, count, duckdb::MapVector::GetKeys(vector));
  const Children values = elements(context, vector, count, duckdb::MapVector::GetValues(vector));
  idx_t next = 0;
  return each_row(vector, count, [&](std::string& out, idx_t row) {
    append_joined(out, true, extent(vector, row).length, [&](idx_t) {
      keys.append_as_key(out, next);
      values.append(out += ':', next++);
    });
  });
}

// One row of a variant vector, whose values form a tree and each have a type of their own.
struct VariantRow {
  ClientContext& context;
  const duckdb::UnifiedVariantVectorData& data;
  idx_t row;

  void append(std::string& out, std::uint32_t node, int depth) const {
    using enum duckdb::VariantLogicalType;
    check_variant_depth(depth);
    const auto type = data.GetTypeId(row, node);
    if (type != OBJECT && type != ARRAY) {
      Vector leaf(duckdb::VariantUtils::ConvertVariantToValue(data, row, node));
      return Children(context, leaf, 1).append(out, 0);
    }
    const duckdb::VariantNestedData children = duckdb::VariantUtils::DecodeNestedData(data, row, node);
    append_joined(out, type == OBJECT, children.child_count, [&](idx_t index) {
      const idx_t child = children.children_idx + index;
      if (type == OBJECT) {
        append_json_string(out, data.GetKey(row, data.GetKeysIndex(row, child)).GetString());
        out += ':';
      }
      append(out, data.GetValuesIndex(row, child), depth + 1);
    });
  }
};

ColumnValues variants(ClientContext& context, Vector& vector, idx_t count) {
  duckdb::RecursiveUnifiedVectorFormat format;
  Vector::RecursiveToUnifiedFormat(vector, count, format);
  const duckdb::UnifiedVariantVectorData data(format);
  return each_row(vector, count,
                  [&](std::string& out, idx_t row) { VariantRow{context, data, row}.append(out, 0, 0); });
}

}  // namespace

ColumnValues to_json_values(ClientContext& context, Vector& vector, idx_t count) {
  vector.Flatten(count);
  switch (vector.GetType().id()) {
    case LogicalTypeId::STRUCT:
      return structs(context, vector, count);
    case LogicalTypeId::LIST:
      return lists(context, vector, count, duckdb::ListVector::GetEntry(vector));
    case LogicalTypeId::ARRAY:
      return lists(context, vector, count, duckdb::ArrayVector::GetEntry(vector));
    case LogicalTypeId::MAP:
      return maps(context, vector, count);
    default:
      return variants(context, vector, count);
  }
}

}  // namespace frazil::engine
