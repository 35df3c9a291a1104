#pragma once

#include <set>
#include <string>
#include <vector>

#include "storage/object_store.h"

namespace frazil::table {

// Files that no snapshot refers to yet. They are removed with this object, unless they were kept.
class NewFiles {
 public:
  explicit NewFiles(storage::ObjectStore& store) : store_(store) {}
  ~NewFiles();
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;

  // Takes over a file that is already written.
  void add(const std::string& location) { locations_.insert(location); }
  // The file is in the store once `write_staged` returns, which writes all at once, so that they share one wait.
  void stage(const std::string& location, std::string bytes);
  void write_staged();
  // The bytes of a file that is still to be written, or null.
  const std::string* find_staged(const std::string& location) const;

  void keep(const std::string& location) { locations_.erase(location); }
  void keep_all() { locations_.clear(); }

 private:
  struct Staged {
    std::string location;
    std::string bytes;
  };

  storage::ObjectStore& store_;
  std::set<std::string> locations_;
  std::vector<Staged> staged_;
  std::size_t staged_bytes_ = 0;
};

}  // namespace frazil::table
