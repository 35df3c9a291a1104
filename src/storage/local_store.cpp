#include "storage/local_store.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <format>
#include <utility>
#include <vector>

#include "base/error.h"
#include "storage/location.h"

namespace frazil::storage {
namespace {

namespace fs = std::filesystem;

ErrorKind kind_of(int code) {
  switch (code) {
    case ENOENT:
    case ENOTDIR:
      return ErrorKind::FileNotFound;
    case EACCES:
    case EPERM:
    case EROFS:
      return ErrorKind::PermissionDenied;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return ErrorKind::DiskFull;
    default:
      return ErrorKind::Io;
  }
}

[[noreturn]] void fail(std::string_view action, std::string_view location, int code = errno) {
  throw Error(kind_of(code),
              std::format("could not {} \"{}\": {}", action, location, std::generic_category().message(code)));
}

// Repeats a system call that a signal interrupted.
template <typename Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags)
      : number_(uninterrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); })) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) ::close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }
  bool sync() const {
    return uninterrupted([&] { return ::fsync(number_); }) == 0;
  }

 private:
  int number_;
};

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

// A name is durable once the folder that holds it is synced.
void sync_name(const fs::path& path) {
  const fs::path folder = folder_of(path);
  const Descriptor descriptor(folder, O_RDONLY | O_DIRECTORY);
  if (!descriptor.is_open() || !descriptor.sync()) fail("sync the folder", folder.native());
}

// Not so a mount point, nor a folder in one that is closed to this user.
bool may_have_made(const fs::path& folder) {
  const fs::path parent = folder_of(folder);
  struct stat own{};
  struct stat above{};
  return parent != folder && ::access(parent.c_str(), R_OK | W_OK) == 0 && ::stat(folder.c_str(), &own) == 0 &&
         ::stat(parent.c_str(), &above) == 0 && own.st_dev == above.st_dev;
}

class LocalInput final : public InputFile {
 public:
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  explicit LocalInput(const std::string& location)
      : location_(location), descriptor_(local_path(location), O_RDONLY | O_NONBLOCK) {
    struct stat status{};
    if (!descriptor_.is_open() || ::fstat(descriptor_.number(), &status) != 0) fail("open", location_);
    if (!S_ISREG(status.st_mode)) {
      throw Error(ErrorKind::Io, std::format("could not open \"{}\": it is not a file", location_));
    }
    size_ = status.st_size;
  }

  std::int64_t size() const override { return size_; }

  void read_at(std::int64_t offset, std::span<char> out) const override {
    if (offset < 0 || offset > size_ - std::ssize(out)) fail_past_end(offset, out.size());
    while (!out.empty()) {
      const auto count = uninterrupted([&] { return ::pread(descriptor_.number(), out.data(), out.size(), offset); });
      if (count < 0) fail("read", location_);
      if (count == 0) fail_past_end(offset, out.size());
      out = out.subspan(static_cast<std::size_t>(count));
      offset += count;
    }
  }

 private:
  [[noreturn]] void fail_past_end(std::int64_t offset, std::size_t count) const {
    throw Error(ErrorKind::Corrupt,
                std::format("\"{}\" is truncated: it has no {} bytes at offset {}", location_, count, offset));
  }

  std::string location_;
  Descriptor descriptor_;
  std::int64_t size_ = 0;
};

}  // namespace

class LocalStore::Output final : public OutputFile {
 public:
  Output(LocalStore& store, const std::string& location)
      : store_(store), location_(location), path_(local_path(location)), descriptor_(path_, kFlags) {
    if (!descriptor_.is_open() && errno == ENOENT) {
      note_folder(false);
      make_folders(folder_of(path_));
      descriptor_ = Descriptor(path_, kFlags);
    }
    if (!descriptor_.is_open()) fail("create", location_);
  }

  ~Output() override {
    if (descriptor_.is_open()) ::unlink(path_.c_str());
  }

  void write(std::string_view bytes) override {
    bytes_since_hint_ += bytes.size();
    while (!bytes.empty()) {
      const auto count = uninterrupted([&] { return ::write(descriptor_.number(), bytes.data(), bytes.size()); });
      if (count < 0) fail("write", location_);
      bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    if (bytes_since_hint_ < kBytesPerHint) return;
    // The disk starts now, and leaves little to wait for. If it fails, the fsync says so.
    ::sync_file_range(descriptor_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
    bytes_since_hint_ = 0;
  }

  void close() override {
    if (!descriptor_.sync()) fail("write", location_);
    if (is_folder_durable()) {
      sync_name(path_);
    } else {
      sync_names(path_);
      note_folder(true);
    }
    const Descriptor finished = std::move(descriptor_);
  }

 private:
  static constexpr int kFlags = O_WRONLY | O_CREAT | O_EXCL;
  static constexpr std::size_t kMaxKnownFolders = 10'000;
  static constexpr std::size_t kBytesPerHint = std::size_t{4} << 20;

  bool is_folder_durable() const {
    const std::scoped_lock lock(store_.mutex_);
    return store_.durable_folders_.contains(folder_of(path_));
  }

  void note_folder(bool is_durable) const {
    const std::scoped_lock lock(store_.mutex_);
    std::set<std::string>& folders = store_.durable_folders_;
    if (folders.size() == kMaxKnownFolders) folders.clear();
    if (is_durable) {
      folders.insert(folder_of(path_));
    } else {
      folders.erase(folder_of(path_));
    }
  }

  LocalStore& store_;
  std::string location_;
  fs::path path_;
  Descriptor descriptor_;  // open until the file is durable
  std::size_t bytes_since_hint_ = 0;
};

std::unique_ptr<InputFile> LocalStore::open(const std::string& location) {
  return std::make_unique<LocalInput>(location);
}

std::unique_ptr<OutputFile> LocalStore::create(const std::string& location) {
  return std::make_unique<Output>(*this, location);
}

void LocalStore::remove(const std::string& location) {
  if (::unlink(local_path(location).c_str()) != 0 && errno != ENOENT) fail("remove", location);
}

// Others may be removing files meanwhile, so whatever vanishes is passed over.
void LocalStore::list(const std::string& folder, const std::function<bool(const ObjectInfo&)>& visit) {
  std::vector<std::string> pending{folder.ends_with('/') ? folder : folder + '/'};
  while (!pending.empty()) {
    const std::string prefix = std::move(pending.back());
    pending.pop_back();
    std::error_code error;
    for (fs::directory_iterator entry(local_path(prefix), error), end; entry != end; entry.increment(error)) {
      const std::string location = prefix + entry->path().filename().native();
      struct stat status{};
      if (::lstat(entry->path().c_str(), &status) != 0) {
        if (errno != ENOENT) fail("examine", location);
      } else if (S_ISDIR(status.st_mode)) {
        pending.push_back(location + '/');
      } else if (!visit(
                     {location, status.st_size, status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000})) {
        return;
      }
    }
    if (error && error.value() != ENOENT) fail("list", prefix, error.value());
  }
}

void make_folders(const std::string& path) {
  const auto make = [&] { return ::mkdir(path.c_str(), 0777) == 0 || errno == EEXIST; };
  if (!make()) {
    if (errno != ENOENT || folder_of(path) == path) fail("make the folder", path);
    make_folders(folder_of(path));
    if (!make()) fail("make the folder", path);
  }
}

void sync_names(const std::string& path) {
  sync_name(path);
  for (fs::path folder = folder_of(path); may_have_made(folder); folder = folder_of(folder)) sync_name(folder);
}

}  // namespace frazil::storage
