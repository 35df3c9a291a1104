#include "faults/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <utility>

namespace frazil::faults {
namespace {

namespace fs = std::filesystem;

std::atomic<Disk*> the_disk = nullptr;

std::string bytes_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return std::move(bytes).str();
}

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    names.insert(entry.path().native() + (entry.is_directory() ? "/" : ""));
  }
  return names;
}

fs::path path_of(int descriptor) {
  std::error_code closed;
  return fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), closed);
}

bool is_full_at(const fs::path& path) {
  Disk* disk = the_disk;
  if (disk == nullptr || disk->has_room_for(path)) return false;
  errno = ENOSPC;
  return true;
}

}  // namespace

Disk::Disk(fs::path root, FaultPlan& plan) : root_(std::move(root)), plan_(plan) {
  fs::create_directory(root_);
  the_disk = this;
}

Disk::~Disk() { the_disk = nullptr; }

Image Disk::contents() const {
  Image image;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_)) {
    image[entry.path()] = entry.is_directory() ? std::nullopt : std::optional(bytes_of(entry.path()));
  }
  return image;
}

Image Disk::after_power_cut(Names names) const {
  const std::scoped_lock lock(mutex_);
  Image image;
  add_survivors(root_, names, image);
  return image;
}

void Disk::add_survivors(const fs::path& folder, Names names, Image& image) const {
  const auto synced = synced_names_.find(folder);
  if (names == Names::AsSynced && synced == synced_names_.end()) return;
  for (std::string path : names == Names::AsSynced ? synced->second : names_in(folder)) {
    if (path.ends_with('/')) {
      path.pop_back();
      image[path] = std::nullopt;
      add_survivors(path, names, image);
    } else {
      const auto bytes = synced_bytes_.find(path);
      image[path] = bytes == synced_bytes_.end() ? "" : bytes->second;
    }
  }
}

void Disk::restore(const Image& image) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& path : names_in(root_)) fs::remove_all(path);
  synced_bytes_.clear();
  synced_names_.clear();
  for (const auto& [path, bytes] : image) {
    synced_names_[fs::path(path).parent_path()].insert(bytes ? path : path + "/");
    if (bytes) {
      std::ofstream(path) << *bytes;
      synced_bytes_[path] = *bytes;
    } else {
      fs::create_directory(path);
    }
  }
}

bool Disk::holds(const fs::path& path) const { return path.native().starts_with(root_.native()); }

bool Disk::has_room_for(const fs::path& path) {
  return !holds(path) || plan_.judge(Call::DiskGrowth) == FaultPlan::Verdict::Pass;
}

bool Disk::sync(const fs::path& path) {
  if (!holds(path)) return true;
  if (plan_.judge(Call::DiskSync) != FaultPlan::Verdict::Pass) return false;
  const std::scoped_lock lock(mutex_);
  if (before_sync) before_sync();
  if (fs::is_directory(path)) {
    synced_names_[path] = names_in(path);
  } else {
    synced_bytes_[path] = bytes_of(path);
  }
  return true;
}

// These take the place of the C library's, in the shared libraries too.

extern "C" ssize_t write(int descriptor, const void* bytes, size_t size) {
  return is_full_at(path_of(descriptor)) ? -1 : ::syscall(SYS_write, descriptor, bytes, size);
}

extern "C" ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off64_t offset) {
  return is_full_at(path_of(descriptor)) ? -1 : ::syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

extern "C" int mkdir(const char* path, mode_t mode) noexcept {
  return ::access(path, F_OK) != 0 && is_full_at(path) ? -1 : ::mkdirat(AT_FDCWD, path, mode);
}

// The real disk is never asked: what is durable is what this one remembers.
extern "C" int fsync(int descriptor) {
  Disk* disk = the_disk;
  if (disk == nullptr || disk->sync(path_of(descriptor))) return 0;
  errno = EIO;
  return -1;
}

extern "C" int fdatasync(int descriptor) { return fsync(descriptor); }

}  // namespace frazil::faults
