#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "faults/fault_plan.h"

namespace frazil::faults {

// Each path with its bytes, or with none if it is a folder. A folder comes before what it holds.
using Image = std::map<std::string, std::optional<std::string>>;

// The disk below one folder, with no more than POSIX promises: a file's bytes are durable as of its last fsync, and a
// name as of the last fsync of its folder. This program defines `write`, `pwrite64`, `mkdir` and `fsync` itself, so the
// disk sees the very calls that the local store and SQLite make. There is one at a time.
class Disk {
 public:
  enum class Names : std::uint8_t {
    AsSynced,  // new files vanish, and removed ones come back
    AsNow,     // the folders happened to be written out, so a file that was never synced is there, and empty
  };

  Disk(std::filesystem::path root, FaultPlan& plan);
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  ~Disk();

  Image contents() const;
  Image after_power_cut(Names names) const;
  // Replaces all that it holds, durably. No file may be open.
  void restore(const Image& image);

  // Called before each fsync takes effect, on the thread that asked for it.
  std::function<void()> before_sync;

  // For the system calls.
  bool has_room_for(const std::filesystem::path& path);
  bool sync(const std::filesystem::path& path);

 private:
  bool holds(const std::filesystem::path& path) const;
  void add_survivors(const std::filesystem::path& folder, Names names, Image& image) const;

  std::filesystem::path root_;
  FaultPlan& plan_;
  mutable std::recursive_mutex mutex_;  // guards all below
  std::map<std::string, std::string> synced_bytes_;
  // By folder, the paths in it. Those of folders end in a slash.
  std::map<std::string, std::set<std::string>> synced_names_;
};

}  // namespace frazil::faults
