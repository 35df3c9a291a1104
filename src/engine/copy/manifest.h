#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/duck.h"
#include "engine/result.h"

// The list of data files that UNLOAD writes and COPY reads, in Redshift's layout.
namespace frazil::engine {

inline constexpr const char* kManifestName = "manifest";

struct UnloadedFile {
  std::string path;
  std::int64_t records = 0;
  std::int64_t bytes = 0;
};

// The listed files that exist. Throws FileNotFound if a mandatory one does not, or none of them does.
std::vector<std::string> manifest_entries(duckdb::FileSystem& files, const std::string& path);

std::string manifest_text(const std::vector<UnloadedFile>& files);
std::string verbose_manifest_text(const std::vector<UnloadedFile>& files, const std::vector<Column>& columns);

}  // namespace frazil::engine
