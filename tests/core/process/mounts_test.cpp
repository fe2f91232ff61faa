#include "core/process/mounts.hpp"

#include <gmock/gmock.h>

namespace bottega {
namespace {

using testing::ElementsAre;

TEST(NeededMounts, TheOutermostComeFirst) {
  EXPECT_THAT(Needed({{"/a/b/c", false}, {"/a/b", true}, {"/a", false}}),
              ElementsAre(Mount{"/a", false}, Mount{"/a/b", true}, Mount{"/a/b/c", false}));
}

TEST(NeededMounts, OneThatChangesNothingIsLeftOut) {
  EXPECT_THAT(Needed({{"/tmp", true}, {"/a", false}, {"/a/.git", false}}),
              ElementsAre(Mount{"/a", false}));
}

TEST(NeededMounts, AFolderDoesNotHoldOneWhoseNameOnlyBeginsAlike) {
  EXPECT_THAT(
      Needed({{"/a", false}, {"/a-worktrees", false}, {"/a/cache", true}}),
      ElementsAre(Mount{"/a", false}, Mount{"/a/cache", true}, Mount{"/a-worktrees", false}));
}

TEST(NeededMounts, TheLastWordOnAPathWins) {
  EXPECT_THAT(Needed({{"/a", true}, {"/a", false}}), ElementsAre(Mount{"/a", false}));
}

}  // namespace
}  // namespace bottega
