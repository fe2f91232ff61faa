#include "core/system/heap.hpp"

#include <malloc.h>

namespace bottega {

void KeepSpareHeap() {
  constexpr int kSpareBytes = 16 << 20;
  mallopt(M_TOP_PAD, kSpareBytes);
}

void ReturnLargeBlocks() {
  constexpr int kLargeBytes = 4 << 20;
  ::mallopt(M_MMAP_THRESHOLD, kLargeBytes);
  ::mallopt(M_TRIM_THRESHOLD, 2 * kLargeBytes);
}

void ShareHeapAmongThreads() { ::mallopt(M_ARENA_MAX, 1); }

}  // namespace bottega
