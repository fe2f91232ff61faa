#include "core/system/heap.hpp"

#include <malloc.h>

namespace bottega {

void KeepSpareHeap() {
  constexpr int kSpareBytes = 16 << 20;
  mallopt(M_TOP_PAD, kSpareBytes);
}

void ShareHeapAmongThreads() { ::mallopt(M_ARENA_MAX, 1); }

}  // namespace bottega
