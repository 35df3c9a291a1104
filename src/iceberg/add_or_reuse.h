#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace frazil::iceberg {

// Adds `item` under the next id from `first_id` up, unless one differs from it only in its id. Returns the id.
template <typename Item, typename Equal = std::equal_to<>>
int add_or_reuse(std::vector<Item>& items, Item item, int Item::* id, int first_id, Equal equal = {}) {
  int next_id = first_id;
  for (const Item& other : items) {
    item.*id = other.*id;
    if (equal(item, other)) return other.*id;
    next_id = std::max(next_id, other.*id + 1);
  }
  item.*id = next_id;
  items.push_back(std::move(item));
  return next_id;
}

}  // namespace frazil::iceberg
