#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "stream/decode/record_splitter.h"
#include "stream/source/batch.h"
#include "stream/source/files/trail.h"

namespace frazil::stream {

// How much of a file or pipe is read at once.
inline constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;

// Gathers a batch whose records are located by a file's name and a line.
class LineBatch {
 public:
  bool empty() const { return batch_.records.empty(); }
  bool full() const;

  // The trail is of the content that the records were cut from.
  void add(const std::string& name, std::span<const SplitRecord> records, Trail& trail, std::int64_t now_ms);
  SourceBatch finish() &&;

 private:
  SourceBatch batch_;
  std::vector<std::int64_t> lines_;
  std::vector<std::pair<std::size_t, std::string>> names_;  // each with the index of its first record
};

inline std::string open_array_warning(const std::string& name) {
  return name + " ends within its JSON array, so it may be cut short";
}

}  // namespace frazil::stream
