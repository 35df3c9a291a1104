#pragma once

#include <mutex>
#include <set>
#include <string>

#include "storage/object_store.h"

namespace frazil::storage {

// Files on this machine's disks. Any other location is Unsupported.
class LocalStore final : public ObjectStore {
 public:
  std::unique_ptr<InputFile> open(const std::string& location) override;
  std::unique_ptr<OutputFile> create(const std::string& location) override;
  void remove(const std::string& location) override;
  // Locations are spelled as `folder` is. Links to folders are not followed.
  void list(const std::string& folder, const std::function<bool(const ObjectInfo&)>& visit) override;

 private:
  class Output;

  std::mutex mutex_;
  // Those whose names are known to be durable. That a folder exists proves nothing: whoever made it may have failed or
  // died before syncing it.
  std::set<std::string> durable_folders_;
};

// Makes a folder and those above it.
void make_folders(const std::string& path);
// Makes a file's name, and those of the folders above it, survive a power cut.
void sync_names(const std::string& path);

}  // namespace frazil::storage
