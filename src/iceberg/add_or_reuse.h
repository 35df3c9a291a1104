#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "iceberg/next_number.h"

namespace frazil::iceberg {

// Adds `item` under the next id from `first_id` up, unless one differs from it only in its id. Returns the id.
template <typename Item, typename Equal = std::equal_to<>>
int add_or_reuse(std::vector<Item>& items, Item item, int Item::* id, int first_id, Equal equal = {}) {
  int last_id = first_id - 1;
  for (const Item& other : items) {
    item.*id = other.*id;
    if (equal(item, other)) return other.*id;
    last_id = std::max(last_id, other.*id);
  }
  item.*id = next_number(last_id, "ids");
  return items.emplace_back(std::move(item)).*id;
}

}  // namespace frazil::iceberg
