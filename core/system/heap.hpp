#pragma once

namespace bottega {

/// For work that makes and frees a few megabytes over and over. From now on the process keeps that
/// much, instead of giving it to the kernel each time and faulting it in again.
void KeepSpareHeap();

/// Gives a freed block of some megabytes back to the kernel at once. Left to itself, the allocator
/// keeps them, and the copies of one large text take twice the memory that is ever in use.
void ReturnLargeBlocks();

/// For many threads that mostly wait. The allocator would keep the freed memory of each apart.
void ShareHeapAmongThreads();

}  // namespace bottega
