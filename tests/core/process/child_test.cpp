#include "core/process/child.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <gtest/gtest.h>

#include "core/system/error.hpp"

namespace bottega {
namespace {

/// Exits with 0 if the start fails, and leaves no child.
void StartWithNoDescriptorLeft() {
  const rlimit three{3, 3};
  ::setrlimit(RLIMIT_NOFILE, &three);
  try {
    const Child child({.program = "/bin/sleep", .argv = {"sleep", "60"}});
  } catch (const Error& error) {
    const bool had_started = Contains(error.what(), "watch sleep");
    std::_Exit(had_started && ::waitpid(-1, nullptr, WNOHANG) == -1 ? 0 : 1);
  }
}

TEST(ChildDeathTest, AChildThatCannotBeWatchedIsEnded) {
  EXPECT_EXIT(StartWithNoDescriptorLeft(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace bottega
