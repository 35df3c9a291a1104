#pragma once

#include "table/commit/new_files.h"

namespace frazil::table {

// A store as it will be once the staged files are written, so that one snapshot can be built on the one before it
// without waiting for that. Only `get` knows of them, which is how manifests and their lists are read.
class StagedStore final : public storage::ObjectStore {
 public:
  // Both outlive it.
  StagedStore(storage::ObjectStore& store, const NewFiles& files) : store_(store), files_(files) {}

  std::string get(const std::string& location) override {
    const std::string* bytes = files_.find_staged(location);
    return bytes != nullptr ? *bytes : store_.get(location);
  }
  void prefetch(const std::string& location) override {
    if (files_.find_staged(location) == nullptr) store_.prefetch(location);
  }

  std::unique_ptr<storage::InputFile> open(const std::string& location) override { return store_.open(location); }
  std::unique_ptr<storage::OutputFile> create(const std::string& location) override { return store_.create(location); }
  void remove(const std::string& location) override { store_.remove(location); }
  void list(const std::string& folder, const Visitor& visit) override { store_.list(folder, visit); }

 private:
  storage::ObjectStore& store_;
  const NewFiles& files_;
};

}  // namespace frazil::table
