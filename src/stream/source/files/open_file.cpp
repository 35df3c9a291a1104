#include "stream/source/files/open_file.h"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <arrow/util/io_util.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/text.h"
#include "stream/source/files/trail.h"

namespace frazil::stream {
namespace {

using StatBuffer = struct stat;

std::int64_t nanoseconds_of(const timespec& time) {
  constexpr std::int64_t kMaxSeconds = 9'000'000'000;
  return (std::clamp<std::int64_t>(time.tv_sec, 0, kMaxSeconds) * 1'000'000'000) + time.tv_nsec;
}

FileStatus file_status(const StatBuffer& status) {
  return {.device = status.st_dev,
          .inode = status.st_ino,
          .size = status.st_size,
          .modified_ns = nanoseconds_of(status.st_mtim),
          .changed_ns = nanoseconds_of(status.st_ctim)};
}

Error read_failure(const std::string& path, int code) {
  ErrorKind kind = ErrorKind::Io;
  if (code == ENOENT || code == ENOTDIR) kind = ErrorKind::FileNotFound;
  if (code == EACCES) kind = ErrorKind::PermissionDenied;
  return {kind, "could not read \"" + path + "\": " + std::generic_category().message(code)};
}

template <typename T>
T value_of(arrow::Result<T> result, const std::string& path, bool inflating = false) {
  if (result.ok()) return std::move(result).ValueUnsafe();
  if (const int code = arrow::internal::ErrnoFromStatus(result.status())) throw read_failure(path, code);
  if (!inflating) throw Error(ErrorKind::Io, "could not read \"" + path + "\": " + result.status().message());
  throw Error(ErrorKind::Corrupt, "the archive \"" + path + "\" is damaged or truncated: " + result.status().message());
}

arrow::Compression::type compression_of(const std::string& path) {
  const std::string extension = to_lower(path.substr(path.rfind('.') + 1));
  if (extension == "gz" || extension == "gzip") return arrow::Compression::GZIP;
  if (extension == "zst" || extension == "zstd") return arrow::Compression::ZSTD;
  return arrow::Compression::UNCOMPRESSED;
}

}  // namespace

std::uint64_t FileStatus::stamp() const {
  static_assert(std::has_unique_object_representations_v<FileStatus>);
  return hash_bytes({reinterpret_cast<const char*>(this), sizeof(*this)});
}

std::optional<FileStatus> status_of(const std::string& path) {
  StatBuffer status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return file_status(status);
}

bool is_special_file(const std::string& path) {
  StatBuffer status{};
  return ::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}

OpenFile::OpenFile(std::string path)
    : path_(std::move(path)),
      file_(value_of(arrow::io::ReadableFile::Open(path_), path_)),
      codec_(value_of(arrow::util::Codec::Create(compression_of(path_)), path_)),
      packed_size_(status().size) {}

OpenFile::~OpenFile() = default;

FileStatus OpenFile::status() const {
  StatBuffer status{};
  if (::fstat(file_->file_descriptor(), &status) != 0) throw read_failure(path_, errno);
  return file_status(status);
}

std::optional<std::string_view> OpenFile::read(std::int64_t offset, std::span<char> out) {
  std::int64_t size = 0;
  if (!is_archive()) {
    size = value_of(file_->ReadAt(offset, std::ssize(out), /*allow_short_read=*/true, out.data()), path_);
    offset_ = offset + size;
    return std::string_view(out.data(), static_cast<std::size_t>(size));
  }
  if (offset == 0 || offset < offset_ || !inflated_) {
    packed_ = value_of(arrow::io::RandomAccessFile::GetStream(file_, 0, packed_size_), path_);
    inflated_ = value_of(arrow::io::CompressedInputStream::Make(codec_.get(), packed_), path_);
    offset_ = 0;
  }
  const bool skips = offset > offset_;
  size = value_of(inflated_->Read(skips ? std::min(offset - offset_, std::ssize(out)) : std::ssize(out), out.data()),
                  path_, true);
  offset_ += size;
  if (skips && size > 0) return std::nullopt;
  return std::string_view(out.data(), static_cast<std::size_t>(size));
}

std::int64_t OpenFile::disk_offset() const { return packed_ ? value_of(packed_->Tell(), path_) : offset_; }

}  // namespace frazil::stream
