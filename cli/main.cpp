#include "cli/program.hpp"

int main(int argc, char** argv) {
  bottega::SystemClock clock;
  return bottega::cli::Main(argc, argv, clock);
}
