#include "core/process/path_rules.hpp"

#include <gmock/gmock.h>

#include "core/process/landlock.hpp"

namespace bottega {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

PathRule Open(const fs::path& path) { return {path, Access::kWrite}; }
PathRule Closed(const fs::path& path) { return {path, Access::kRead}; }

TEST(NeededRules, TheOutermostComeFirst) {
  EXPECT_THAT(Needed({Open("/a/b/c"), Closed("/a/b"), Open("/a")}),
              ElementsAre(Open("/a"), Closed("/a/b"), Open("/a/b/c")));
}

TEST(NeededRules, OneThatChangesNothingIsLeftOut) {
  EXPECT_THAT(Needed({Closed("/home"), Open("/a"), Open("/a/b"), {"/c", Access::kReadIfPossible}}),
              ElementsAre(Open("/a")));
}

TEST(NeededRules, AFolderDoesNotHoldOneWhoseNameOnlyBeginsAlike) {
  EXPECT_THAT(Needed({Open("/a"), Open("/a-worktrees"), Closed("/a/cache")}),
              ElementsAre(Open("/a"), Closed("/a/cache"), Open("/a-worktrees")));
}

TEST(NeededRules, TheLastWordOnAPathWins) {
  EXPECT_THAT(Needed({Closed("/a"), Open("/a")}), ElementsAre(Open("/a")));
}

TEST(PathRules, TheInnermostDecidesAndAllElseIsReadOnly) {
  const PathRules rules{Open("/tmp/home/.cache"), Closed("/tmp/home"), Open("/tmp")};
  EXPECT_TRUE(AllowsWriting(rules, "/tmp/file"));
  EXPECT_FALSE(AllowsWriting(rules, "/tmp/home/file"));
  EXPECT_TRUE(AllowsWriting(rules, "/tmp/home/.cache/file"));
  EXPECT_FALSE(AllowsWriting(rules, "/srv/file"));
}

TEST(LandlockPaths, AFolderThatHoldsAProtectedOneGivesWayToItsOtherEntries) {
  const TemporaryDirectory directory;
  const fs::path& top = directory.path();
  for (const char* folder : {"other", "mine/home/.cache", "mine/stage"})
    fs::create_directories(top / folder);
  fs::create_directory_symlink(top / "mine/home", top / "link");
  EXPECT_THAT(PathsToAllow({Open(top), Closed(top / "mine/home"), Open(top / "mine/home/.cache")}),
              UnorderedElementsAre(top / "other", top / "mine/stage", top / "mine/home/.cache"));
}

TEST(LandlockPaths, AWorktreeStaysWholeThoughMountsWouldProtectAFileInIt) {
  EXPECT_THAT(PathsToAllow({Open("/work"), {"/work/.git", Access::kReadIfPossible}}),
              ElementsAre("/work"));
}

}  // namespace
}  // namespace bottega
