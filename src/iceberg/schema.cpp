#include "iceberg/schema.h"

#include <algorithm>

#include "base/text.h"
#include "iceberg/next_number.h"

namespace frazil::iceberg {
namespace {

const Field* find_in(const std::vector<Field>& fields, int field_id) {
  for (const Field& field : fields) {
    if (field.id == field_id) return &field;
    if (const Field* nested = find_in(field.type.fields, field_id)) return nested;
  }
  return nullptr;
}

std::vector<const Field*> path_in(const std::vector<Field>& fields, int field_id) {
  for (const Field& field : fields) {
    if (field.id == field_id) return {&field};
    if (auto path = path_in(field.type.fields, field_id); !path.empty()) {
      path.insert(path.begin(), &field);
      return path;
    }
  }
  return {};
}

}  // namespace

const Field* Schema::find(int field_id) const { return find_in(fields, field_id); }

const Field* Schema::find(std::string_view name) const {
  auto found = std::ranges::find(fields, name, &Field::name);
  if (found == fields.end()) {
    found = std::ranges::find_if(fields, [&](const Field& field) { return equals_ignoring_case(field.name, name); });
  }
  return found == fields.end() ? nullptr : &*found;
}

std::vector<const Field*> Schema::path_to(int field_id) const { return path_in(fields, field_id); }

std::vector<const Field*> all_fields(const std::vector<Field>& fields) {
  std::vector<const Field*> all;
  all.reserve(fields.size());
  for (const Field& field : fields) all.push_back(&field);
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Field& nested : all[i]->type.fields) all.push_back(&nested);
  }
  return all;
}

int assign_field_ids(std::vector<Field>& fields, int last_id) {
  for (Field& field : fields) field.id = last_id = next_number(last_id, "field ids");
  for (Field& field : fields) last_id = assign_field_ids(field.type.fields, last_id);
  return last_id;
}

}  // namespace frazil::iceberg
