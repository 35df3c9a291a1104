#include "table/commit/new_files.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/parallel.h"

namespace frazil::table {
namespace {

constexpr std::size_t kMaxStagedBytes = std::size_t{32} << 20;

}  // namespace

NewFiles::~NewFiles() {
  try {
    store_.remove_all(std::vector(locations_.begin(), locations_.end()));
  } catch (const std::exception&) {
    return;  // An unreferenced file harms no reader, and the failure that led here is the one to report.
  }
}

void NewFiles::stage(const std::string& location, std::string bytes) {
  staged_bytes_ += bytes.size();
  staged_.push_back({location, std::move(bytes)});
  if (staged_bytes_ > kMaxStagedBytes) write_staged();
}

const std::string* NewFiles::find_staged(const std::string& location) const {
  const auto found = std::ranges::find(staged_, location, &Staged::location);
  return found != staged_.end() ? &found->bytes : nullptr;
}

void NewFiles::write_staged() {
  const std::vector<Staged> files = std::exchange(staged_, {});
  staged_bytes_ = 0;
  for (const Staged& file : files) add(file.location);
  parallel_for(files.size(), [&](std::size_t index) { store_.put(files[index].location, files[index].bytes); });
}

}  // namespace frazil::table
