#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace frazil {
namespace {

// The work mostly waits on storage, so even a small machine gains from this many.
constexpr unsigned kMinThreads = 8;

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto run = [&] {
    try {
      for (std::size_t index = next++; index < count && !failed; index = next++) work(index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    static const std::size_t most_threads = std::max(kMinThreads, std::thread::hardware_concurrency());
    const std::size_t threads = std::min(count, most_threads);
    std::vector<std::jthread> others;
    while (others.size() + 1 < threads) others.emplace_back(run);
    run();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace frazil
