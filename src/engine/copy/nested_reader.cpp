#include "engine/copy/nested_reader.h"

#include <set>

#include "base/text.h"
#include "engine/copy/json_cells.h"
#include "engine/copy/variant_cells.h"

namespace frazil::engine {
namespace {

using duckdb::FlatVector;
using duckdb::ListVector;
using Kind = Cell::Kind;

// Makes each cell that has a value an array or an object, as `kind` says, and marks the others null.
std::optional<BadValue> unfold(std::span<Cell> cells, Kind kind, Vector& result, CellStore& store) {
  for (idx_t i = 0; i < cells.size(); ++i) {
    Cell& cell = cells[i];
    try {
      if (cell.kind == Kind::Text) cell = parse_json(cell.text, store);
    } catch (const Error&) {
      return BadValue{i, not_of_type(cell.text, result.GetType())};
    }
    if (!cell.has_value()) {
      FlatVector::SetNull(result, i, true);
    } else if (cell.kind != kind) {
      std::string shown;
      append_json_text(shown, cell);
      return BadValue{i, not_of_type(shown, result.GetType())};
    }
  }
  return std::nullopt;
}

BadValue bad_key(idx_t index, std::string_view key, std::string_view fault) {
  return {index, {ErrorKind::BadCopyData, std::format("the key \"{}\" {}", key, fault)}};
}

std::optional<BadValue> read_structs(const ValueReader& values, std::span<Cell> cells, Vector& result,
                                     CellStore& store) {
  const auto& members = duckdb::StructType::GetChildTypes(result.GetType());
  std::vector<std::vector<Cell>> columns(members.size(), std::vector<Cell>(cells.size()));
  for (idx_t i = 0; i < cells.size(); ++i) {
    for (std::size_t item = 0; item < cells[i].items.size(); item += 2) {
      const std::string_view key = cells[i].items[item].text;
      const auto member =
          std::ranges::find_if(members, [&](const auto& named) { return equals_ignoring_case(named.first, key); });
      if (member == members.end()) return bad_key(i, key, "is no member of the struct");
      Cell& slot = columns[member - members.begin()][i];
      if (slot.kind != Kind::Absent) return bad_key(i, key, "appears more than once");
      slot = cells[i].items[item + 1];
    }
  }
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (auto bad = read_cells(values, columns[member], *duckdb::StructVector::GetEntries(result)[member], store)) {
      return BadValue{bad->index, bad->error.in(std::format("member \"{}\"", members[member].first))};
    }
  }
  return std::nullopt;
}

std::optional<BadValue> find_repeated_key(std::span<const Cell> cells) {
  std::set<std::string_view> keys;
  for (idx_t i = 0; i < cells.size(); ++i) {
    keys.clear();
    for (std::size_t item = 0; item < cells[i].items.size(); item += 2) {
      const std::string_view key = cells[i].items[item].text;
      if (!keys.insert(key).second) return bad_key(i, key, "appears more than once");
    }
  }
  return std::nullopt;
}

// A list's item has one part, and a map's has two.
std::optional<BadValue> read_items(const ValueReader& values, std::span<Cell> cells, Vector& result, CellStore& store) {
  const bool is_map = result.GetType().id() == LogicalTypeId::MAP;
  std::vector<std::vector<Cell>> parts(is_map ? 2 : 1);
  std::vector<idx_t> owners;
  for (idx_t i = 0; i < cells.size(); ++i) {
    const std::span<const Cell> items = cells[i].items;
    FlatVector::GetData<duckdb::list_entry_t>(result)[i] = {owners.size(), items.size() / parts.size()};
    owners.insert(owners.end(), items.size() / parts.size(), i);
    for (std::size_t item = 0; item < items.size(); ++item) parts[item % parts.size()].push_back(items[item]);
  }
  ListVector::Reserve(result, owners.size());
  ListVector::SetListSize(result, owners.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    Vector& items = ListVector::GetEntry(result);
    if (auto bad =
            read_cells(values, parts[part], is_map ? *duckdb::StructVector::GetEntries(items)[part] : items, store)) {
      return BadValue{owners[bad->index], bad->error};
    }
  }
  return is_map ? find_repeated_key(cells) : std::nullopt;
}

}  // namespace

std::optional<BadValue> read_cells(const ValueReader& values, std::span<Cell> cells, Vector& result, CellStore& store) {
  const LogicalTypeId type = result.GetType().id();
  if (cells.empty()) return std::nullopt;
  if (type == LogicalTypeId::VARIANT) {
    read_variants(cells, result);
    return std::nullopt;
  }
  if (type != LogicalTypeId::STRUCT && type != LogicalTypeId::LIST && type != LogicalTypeId::MAP) {
    return values.read(cells, result, store);
  }
  if (auto bad = unfold(cells, type == LogicalTypeId::LIST ? Kind::Array : Kind::Object, result, store)) return bad;
  return (type == LogicalTypeId::STRUCT ? read_structs : read_items)(values, cells, result, store);
}

}  // namespace frazil::engine
