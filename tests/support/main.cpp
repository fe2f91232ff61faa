#include <cstdlib>
#include <string_view>

#include <gtest/gtest.h>

#include "core/process/keeper.hpp"

int main(int argc, char** argv) {
  // A supervised job's keeper is the running program, which here is this one.
  if (argc == 1 && std::string_view(argv[0]) == bottega::kKeeperName) return bottega::KeeperMain();
  // Properties try the same cases every time, unless RC_PARAMS asks for others.
  ::setenv("RC_PARAMS", "seed=1 max_success=500", /*replace=*/0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
