#include "cli/program.hpp"
#include "core/system/heap.hpp"

int main(int argc, char** argv) {
  bottega::ReturnLargeBlocks();
  bottega::SystemClock clock;
  return bottega::cli::Main(argc, argv, clock);
}
