#pragma once

#include <string>
#include <vector>

#include "engine/copy/copy_from.h"
#include "engine/duck.h"

namespace frazil::engine {

struct FoundFiles {
  std::vector<std::string> paths;  // empty only for a manifest that is
  bool by_prefix = false;
};

// The files that a COPY's path stands for: itself, a glob's matches, a manifest's entries, or those that it is a
// prefix of. Throws FileNotFound.
FoundFiles find_files(duckdb::FileSystem& files, const std::string& path, const CopyOptions& options);

// The files of one folder whose paths begin with `prefix`, in order.
std::vector<std::string> files_with_prefix(duckdb::FileSystem& files, const std::string& prefix);

// Whether UNLOAD gives a data file such a name, after its prefix.
bool is_unloaded_name(std::string_view name);

}  // namespace frazil::engine
