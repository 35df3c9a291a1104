#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace frazil::storage {

// A file open for reading. Many threads may read at once.
class InputFile {
 public:
  virtual ~InputFile() = default;

  virtual std::int64_t size() const = 0;
  // Differs between two files that have had the same name, where the store can tell them apart.
  virtual std::string version() const { return std::to_string(size()); }
  // Fills all of `out`, or throws: Corrupt if the file ends first.
  virtual void read_at(std::int64_t offset, std::span<char> out) const = 0;
};

// A new file being written, by one thread at a time. Destroying it before `close` abandons it and leaves nothing.
class OutputFile {
 public:
  virtual ~OutputFile() = default;

  virtual void write(std::string_view bytes) = 0;
  // Once this returns, the file and its name survive a power cut.
  virtual void close() = 0;
};

struct ObjectInfo {
  std::string location;
  std::int64_t size = 0;
  std::int64_t modified_ms = 0;
};

// The one seam for all file I/O. Files are named by URI, written once and never changed. Safe on any thread.
// Failures are FileNotFound, PermissionDenied, DiskFull or Io, and name the location.
class ObjectStore {
 public:
  using Visitor = std::function<bool(const ObjectInfo&)>;

  virtual ~ObjectStore() = default;

  virtual std::unique_ptr<InputFile> open(const std::string& location) = 0;
  // Makes the folders above it. Fails if the file exists.
  virtual std::unique_ptr<OutputFile> create(const std::string& location) = 0;
  // A file that is already gone is no error.
  virtual void remove(const std::string& location) = 0;
  // In as few requests as the store can. After a failure, some may be gone.
  virtual void remove_all(std::span<const std::string> locations);
  // Visits every file below a folder, in no order, until `visit` returns false. A missing folder is empty.
  virtual void list(const std::string& folder, const Visitor& visit) = 0;
  // Only those whose path below the folder begins with `start`.
  virtual void list_named(const std::string& folder, std::string_view start, const Visitor& visit);
  // A hint that the file will soon be opened. It returns at once.
  virtual void prefetch(const std::string& /*location*/) {}

  // A whole file at once.
  virtual std::string get(const std::string& location);
  void put(const std::string& location, std::string_view bytes);

  // As of now, whatever the store may have cached.
  bool exists(const std::string& location);

  // For the files that users import and export, which unlike those of tables may be replaced.
  virtual std::unique_ptr<InputFile> open_latest(const std::string& location) { return open(location); }
  virtual std::unique_ptr<OutputFile> replace(const std::string& location);
};

}  // namespace frazil::storage
