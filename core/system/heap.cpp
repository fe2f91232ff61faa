#include "core/system/heap.hpp"

#include <malloc.h>

namespace bottega {

void KeepSpareHeap() {
  constexpr int kSpareBytes = 16 << 20;
  mallopt(M_TOP_PAD, kSpareBytes);
}

}  // namespace bottega
