#include "engine/copy/byte_streams.h"

#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <format>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace frazil::engine {
namespace {

constexpr std::size_t kPieceSize = 1 << 18;
constexpr std::size_t kSignatureBytes = 4;

void check(const arrow::Status& status) {
  if (!status.ok()) throw Error(ErrorKind::BadCopyData, "the compressed data is corrupt: " + status.message());
}

template <typename T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

class Decompression {
 public:
  Decompression(CopyInput input, arrow::Compression::type type)
      : input_(std::move(input)),
        decompressor_(checked(checked(arrow::util::Codec::Create(type))->MakeDecompressor())) {}

  std::string operator()() {
    std::string out(kPieceSize, '\0');
    while (true) {
      if (used_ == piece_.size() && !ended_) {
        piece_ = input_();
        used_ = 0;
        ended_ = piece_.empty();
      }
      if (ended_ && !within_stream_) return {};
      const auto step =
          checked(decompressor_->Decompress(static_cast<std::int64_t>(piece_.size() - used_),
                                            reinterpret_cast<const std::uint8_t*>(piece_.data() + used_),
                                            std::ssize(out), reinterpret_cast<std::uint8_t*>(out.data())));
      used_ += static_cast<std::size_t>(step.bytes_read);
      within_stream_ = !decompressor_->IsFinished();
      if (!within_stream_) check(decompressor_->Reset());  // a file may hold several streams
      if (step.bytes_written > 0) return std::move(out.erase(static_cast<std::size_t>(step.bytes_written)));
      if (ended_ && within_stream_) throw Error(ErrorKind::BadCopyData, "the compressed data is cut short");
    }
  }

 private:
  CopyInput input_;
  std::shared_ptr<arrow::util::Decompressor> decompressor_;
  std::string piece_;
  std::size_t used_ = 0;
  bool within_stream_ = false;
  bool ended_ = false;
};

// iconv's name for what PostgreSQL or Redshift calls `encoding`.
std::string iconv_name(const std::string& encoding) {
  std::string name = to_lower(encoding);
  if (name.starts_with("utf") && !name.starts_with("utf-")) return name.insert(3, "-");
  if (name.starts_with("win") && !name.starts_with("windows")) return name.replace(0, 3, "cp");
  return name;
}

class Transcoding {
 public:
  Transcoding(CopyInput input, std::string encoding) : input_(std::move(input)), encoding_(std::move(encoding)) {
    iconv_t opened = iconv_open("UTF-8", iconv_name(encoding_).c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
      throw Error(ErrorKind::InvalidArgument, std::format("the encoding '{}' is not known", encoding_),
                  "Use a name such as UTF8, UTF16, LATIN1 or WIN1252.");
    }
    converter_.reset(opened, iconv_close);
  }

  std::string operator()() {
    std::string out;
    while (out.empty()) {
      const std::string piece = input_();
      if (piece.empty() && pending_.empty()) break;
      pending_ += piece;
      out.resize(4 * pending_.size());
      char* from = pending_.data();
      char* to = out.data();
      std::size_t unread = pending_.size();
      std::size_t room = out.size();
      const bool stopped = iconv(converter_.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
      // EINVAL is a character that goes on in the next piece.
      if (stopped && (errno != EINVAL || piece.empty())) {
        throw Error(ErrorKind::BadCopyData, std::format("the text is not valid {}", encoding_));
      }
      pending_.erase(0, pending_.size() - unread);
      out.resize(out.size() - room);
    }
    return out;
  }

 private:
  CopyInput input_;
  std::string encoding_;
  std::shared_ptr<void> converter_;
  std::string pending_;
};

// The input's first pieces, enough to hold a byte-order mark or a signature unless the input is shorter.
std::string read_head(const CopyInput& input) {
  std::string head;
  while (head.size() < kSignatureBytes) {
    const std::string piece = input();
    if (piece.empty()) break;
    head += piece;
  }
  return head;
}

// Their first bytes are no text, and the error for those would speak of encodings.
void check_is_no_container(std::string_view head) {
  const auto refuse = [&](std::string_view signature, const std::string& what, const char* hint) {
    if (head.starts_with(signature)) throw Error(ErrorKind::BadCopyData, "it is " + what, hint);
  };
  refuse("\x1F\x8B", "compressed with gzip", "Add GZIP.");
  refuse("\x28\xB5\x2F\xFD", "compressed with zstd", "Add ZSTD.");
  refuse("PAR1\x15", "a Parquet file", "Add PARQUET.");
  refuse("PK\x03\x04", "a zip archive or an Excel workbook", "Unpack it, or save the sheet as CSV.");
}

CopyInput put_back(std::string head, CopyInput input) {
  return [head = std::move(head), input = std::move(input)]() mutable {
    return head.empty() ? input() : std::exchange(head, {});
  };
}

}  // namespace

CopyInput decompressed(CopyInput input, CopyCompression compression) {
  return Decompression(std::move(input),
                       compression == CopyCompression::Gzip ? arrow::Compression::GZIP : arrow::Compression::ZSTD);
}

bool is_utf8_name(std::string_view encoding) {
  // Some drivers send the name in quotes.
  constexpr auto kNames = std::to_array<std::string_view>({"utf8", "utf-8", "utf_8", "unicode", "'utf-8'"});
  return std::ranges::contains(kNames, to_lower(encoding));
}

CopyInput as_utf8(CopyInput input, const std::optional<std::string>& encoding) {
  std::string head = read_head(input);
  check_is_no_container(head);
  const bool marked_utf16 = head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
  const std::string name = encoding.value_or(marked_utf16 ? "UTF16" : "UTF8");
  if (!is_utf8_name(name)) {
    if (head.starts_with(kUtf8Mark)) {
      throw Error(ErrorKind::BadCopyData, "it begins with the byte-order mark of UTF-8", "Leave ENCODING out.");
    }
    input = Transcoding(put_back(std::move(head), std::move(input)), name);
    head = read_head(input);
  }
  if (head.starts_with(kUtf8Mark)) head.erase(0, kUtf8Mark.size());
  return put_back(std::move(head), std::move(input));
}

}  // namespace frazil::engine
