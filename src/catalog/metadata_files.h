#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "catalog/catalog.h"
#include "storage/object_store.h"

namespace frazil::catalog {

// Where a version of the table or view at `location` is to be written.
std::string new_metadata_file(std::string_view location, const iceberg::Properties& properties, std::int64_t version);

// Reads, writes and removes tables' metadata files. They never change, so those used last are kept parsed.
// Safe on any thread.
class MetadataFiles {
 public:
  using Metadata = std::shared_ptr<const iceberg::TableMetadata>;

  explicit MetadataFiles(storage::ObjectStore& store) : store_(store) {}

  Metadata read(const std::string& location);
  // Durably writes the version that follows `base_location`, which is empty for a new table. Returns its location.
  std::string write(const Metadata& metadata, const std::string& base_location);

  // Drops the parsed copy.
  void forget(const std::string& location);
  // Removes a file that nothing refers to. One that cannot be removed is left as an orphan.
  void discard(const std::string& location);
  // After a commit: discards the files that it pushed out of the metadata log, if the table asks for that.
  void retire(const Table& base, const iceberg::TableMetadata& committed);

 private:
  struct Parsed {
    std::string location;
    Metadata metadata;
    std::size_t file_size = 0;
  };

  Metadata recall(const std::string& location);
  void remember(Parsed parsed);
  void erase(std::list<Parsed>::iterator parsed);

  storage::ObjectStore& store_;
  std::mutex mutex_;        // guards all below
  std::list<Parsed> kept_;  // the last used first
  std::unordered_map<std::string, std::list<Parsed>::iterator> by_location_;
  std::size_t kept_size_ = 0;
};

}  // namespace frazil::catalog
