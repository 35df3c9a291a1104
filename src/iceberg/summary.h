#pragma once

#include <initializer_list>
#include <memory>
#include <string>

#include "iceberg/properties.h"

namespace frazil::iceberg {

// What a snapshot says that it did, "operation" included. Every commit copies and writes the table's whole history,
// which is mostly these. So one never changes: its copies share their entries, and its JSON is made once.
class Summary {
 public:
  using value_type = Properties::value_type;
  using const_iterator = Properties::const_iterator;

  Summary();
  Summary(Properties entries);
  Summary(std::initializer_list<value_type> entries);

  const Properties& entries() const;
  const std::string& json() const;

  const_iterator begin() const { return entries().begin(); }
  const_iterator end() const { return entries().end(); }
  const_iterator find(std::string_view key) const;
  bool contains(std::string_view key) const { return entries().contains(key); }
  const std::string& at(const std::string& key) const;
  bool empty() const { return entries().empty(); }

  bool operator==(const Summary& other) const;

 private:
  struct Shared;

  std::shared_ptr<const Shared> shared_;  // null if there are no entries
};

}  // namespace frazil::iceberg
