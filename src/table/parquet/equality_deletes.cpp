#include "table/parquet/equality_deletes.h"

#include <algorithm>
#include <format>
#include <map>
#include <string_view>

#include "base/error.h"
#include "iceberg/absent_value.h"
#include "table/parquet/file_reader.h"
#include "table/parquet/value_key.h"

namespace frazil::table {
namespace {

const iceberg::Field& key_field(const iceberg::TableMetadata& table, int field_id, const iceberg::DataFile& file) {
  const iceberg::Field* field = table.find_field(field_id);
  if (field == nullptr || field->type.is_nested()) {
    throw Error(ErrorKind::Corrupt,
                std::format("{}: equality field id {} is no primitive field of the table", file.path, field_id));
  }
  return *field;
}

// Visits the key of each row, in order. `absent` gives the value of a field that the file does not store.
void scan_keys(const ParquetReader& reader, std::span<const iceberg::Field> fields,
               const std::map<int, iceberg::Value>& absent, const std::function<void(const std::string&)>& visit) {
  std::vector<iceberg::Field> stored;
  std::vector<const iceberg::Value*> constants;
  for (const iceberg::Field& field : fields) {
    const auto constant = absent.find(field.id);
    constants.push_back(constant == absent.end() ? nullptr : &constant->second);
    if (constants.back() == nullptr) stored.push_back(field);
  }
  std::string key;
  const auto visit_rows = [&](ParquetReader::Batch batch, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row) {
      key.clear();
      auto column = batch.begin();
      for (const iceberg::Value* constant : constants) append_key(constant ? *constant : (*column++)[row], key);
      visit(key);
    }
  };
  if (stored.empty()) {
    visit_rows({}, static_cast<std::size_t>(reader.row_count()));
  } else {
    reader.scan(stored, [&](ParquetReader::Batch batch) { visit_rows(batch, batch.front().size()); });
  }
}

// The keys of several delete files on the same fields. A streaming writer leaves hundreds of small ones, which are
// merged so that a row is looked up once; one that is larger than the data file is cheaper to search where it is.
class KeyUnion {
 public:
  void add(const DeletedKeys& deleted, std::int64_t data_rows) {
    if (large_.empty() || std::ssize(deleted.keys) > data_rows) {
      large_.push_back(&deleted);
    } else {
      merged_.insert(deleted.keys.begin(), deleted.keys.end());
    }
  }

  bool contains(const std::string& key) const {
    return merged_.contains(key) ||
           std::ranges::any_of(large_, [&](const DeletedKeys* deleted) { return deleted->keys.contains(key); });
  }

 private:
  std::unordered_set<std::string_view> merged_;
  std::vector<const DeletedKeys*> large_;
};

}  // namespace

DeletedKeys read_deleted_keys(storage::ObjectStore& store, const iceberg::TableMetadata& table,
                              const iceberg::DataFile& delete_file) {
  if (delete_file.equality_ids.empty()) {
    throw Error(ErrorKind::Corrupt, std::format("equality delete file {} lists no field ids", delete_file.path));
  }
  DeletedKeys deleted{.field_ids = delete_file.equality_ids};
  std::ranges::sort(deleted.field_ids);
  std::vector<iceberg::Field> fields;
  for (const int id : deleted.field_ids) fields.push_back(key_field(table, id, delete_file));
  const ParquetReader reader(store, delete_file.path, iceberg::name_mapping(table));
  scan_keys(reader, fields, {}, [&](const std::string& key) { deleted.keys.insert(key); });
  return deleted;
}

iceberg::PositionSet match_deleted_keys(storage::ObjectStore& store, const iceberg::TableMetadata& table,
                                        const iceberg::DataFile& data_file,
                                        std::span<const DeletedKeys* const> deletes) {
  const ParquetReader reader(store, data_file.path, iceberg::name_mapping(table));
  if (!reader.has_field_ids()) {
    throw Error(ErrorKind::Corrupt,
                std::format("data file {} has no field ids, and the table has no name mapping", data_file.path));
  }
  std::map<std::vector<int>, KeyUnion> by_fields;
  for (const DeletedKeys* deleted : deletes) by_fields[deleted->field_ids].add(*deleted, reader.row_count());

  iceberg::PositionSet matches;
  for (const auto& [ids, keys] : by_fields) {
    std::vector<iceberg::Field> fields;
    std::map<int, iceberg::Value> absent;
    for (const int id : ids) {
      fields.push_back(key_field(table, id, data_file));
      if (!reader.has_column(id)) absent[id] = iceberg::absent_value(table, data_file, fields.back());
    }
    std::uint64_t position = 0;
    scan_keys(reader, fields, absent, [&](const std::string& key) {
      if (keys.contains(key)) matches.insert(position);
      ++position;
    });
  }
  return matches;
}

}  // namespace frazil::table
