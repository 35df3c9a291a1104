#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace arrow::io {
class InputStream;
class ReadableFile;
}  // namespace arrow::io

namespace arrow::util {
class Codec;
}

namespace frazil::stream {

// What the file system says of a file.
struct FileStatus {
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;  // renaming counts, and nobody can set it back

  Key key() const { return {device, inode}; }
  std::int64_t modified_ms() const { return modified_ns / 1'000'000; }
  std::int64_t changed_ms() const { return changed_ns / 1'000'000; }
  // A hash of all the above.
  std::uint64_t stamp() const;
};

// Nothing unless the path leads to a regular file.
std::optional<FileStatus> status_of(const std::string& path);
// A folder, a pipe or a device.
bool is_special_file(const std::string& path);

// A file's content, inflated if its name ends in .gz or .zst. It stays the same file when it is renamed or deleted.
// An archive is read as it was when it was opened. Errors name the file. A damaged archive is Corrupt.
class OpenFile {
 public:
  explicit OpenFile(std::string path);
  ~OpenFile();

  const std::string& path() const { return path_; }
  void rename(std::string path) { path_ = std::move(path); }
  bool is_archive() const { return codec_ != nullptr; }
  FileStatus status() const;

  // Fills `out` unless the content ends first. An archive can only be read in order, so this inflates no more than
  // fits in `out`, and gives nothing if that did not reach the offset yet: call it again.
  std::optional<std::string_view> read(std::int64_t offset, std::span<char> out);
  // How far into the file on disk reading has come.
  std::int64_t disk_offset() const;

 private:
  std::string path_;
  std::shared_ptr<arrow::io::ReadableFile> file_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::int64_t packed_size_;
  std::shared_ptr<arrow::io::InputStream> packed_;
  std::shared_ptr<arrow::io::InputStream> inflated_;
  std::int64_t offset_ = 0;  // in the content
};

}  // namespace frazil::stream
