#include <malloc.h>

#include "cli/command_line.h"

namespace {

// Writers free and take megabytes for every batch. By default malloc gives those back to the kernel at once, and then
// faults them in again page by page.
void keep_freed_memory() {
  constexpr int kMegabyte = 1 << 20;
  mallopt(M_TOP_PAD, 16 * kMegabyte);
  mallopt(M_MMAP_THRESHOLD, 16 * kMegabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * kMegabyte);
}

}  // namespace

int main(int argc, char** argv) {
  keep_freed_memory();
  return frazil::cli::run_command_line(argc, argv);
}
