// Finding what a force-push removed, and moving work off it.
#include "core/git/move.hpp"

#include <gmock/gmock.h>

#include "core/git/commits.hpp"
#include "core/git/removed.hpp"

namespace bottega::git {
namespace {

/// main is at `old`, which adds a password. `clean` is main as a person rewrote it.
constexpr const char* kPurgedHistory = R"(
  git init -q -b main; git config user.name Test; git config user.email test@example.invalid
  git config commit.gpgSign false
  printf 'host\nport\n' > config; save First; git branch clean
  echo hunter2 > passwords; printf 'host\nhunter2\nport\n' > config; save Oops; git branch old
  git switch -q clean; echo new > news; save Clean; git switch -qc work old
)";

class MoveTest : public testing::Test {
 protected:
  void SetUp() override { Shell(kPurgedHistory); }

  void Shell(const std::string& lines) const {
    const std::string save = R"(save() { git add -A; git commit -qm "$@"; }; )";
    const Completed done = RunCommand({.argv = {"/bin/sh", "-ec", save + lines}, .cwd = top()});
    ASSERT_TRUE(done.ok()) << done.err;
  }

  const fs::path& top() const { return scratch_.path(); }
  std::string Id(const std::string& name) const { return git_.FindCommit(name).value(); }
  Work At(const std::string& name) const { return {Id(name), git_.TreeOf(name)}; }
  MovedWork Moved() const { return MoveWork(git_, At("work"), {Id("old")}, At("clean")); }
  std::string Files(const std::string& tree) const {
    return git_.Run({"ls-tree", "--name-only", tree});
  }
  std::string Log(const std::string& head, const std::string& format) const {
    return git_.Run({"log", "--format=" + format, head, "^clean"});
  }
  bool HasPassword(const std::string& tree) const {
    return git_.Ask({"grep", "--quiet", "hunter2", tree}).has_value();
  }

  TemporaryDirectory scratch_;
  Git git_{top()};
};

TEST_F(MoveTest, OnlyCommitsThatTheBranchLostAndTheWorkHoldsAreForks) {
  Shell("echo a > a; save A; git switch -q main; echo b > b; save Later");
  const std::string gone(Id("old").size(), '1');
  for (const Git& git : {git_, Git::OfRepository(top(), top() / ".git")}) {
    const Strings fork{Id("old")};
    EXPECT_EQ(RemovedForks(git, {Id("old"), Id("main")}, Id("clean"), Id("work")), fork);
    EXPECT_EQ(RemovedForks(git, {"", gone, Id("main")}, Id("clean"), Id("work")), fork);
    EXPECT_EQ(RemovedForks(git, {Id("old")}, Id("main"), Id("work")), Strings{});
    EXPECT_EQ(RemovedForks(git, {Id("main")}, Id("old"), Id("work")), Strings{});
  }
}

TEST_F(MoveTest, EachCommitKeepsItsAuthorAndMessage) {
  Shell(
      "echo a > a; save A --author='Ann <ann@example.invalid>' --date='@1000000000 +0200';"
      "echo b > b; save \"B, on $(git rev-parse old)\"");
  const MovedWork moved = Moved();
  EXPECT_EQ(Log(moved.head, "%an: %s"), "Test: B, on " + Id("clean") + "\nAnn: A");
  EXPECT_EQ(Log(moved.head + "^", "%ai"), "2001-09-09 03:46:40 +0200");
  EXPECT_EQ(Files(moved.head), "a\nb\nconfig\nnews");
  EXPECT_FALSE(HasPassword(moved.tree));
}

TEST_F(MoveTest, WhatIsNotCommittedStaysSo) {
  Shell("echo a > a; save A; echo b > b; save B");
  const MovedWork moved = MoveWork(git_, {Id("work^"), At("work").tree}, {Id("old")}, At("clean"));
  EXPECT_EQ(Files(moved.head), "a\nconfig\nnews");
  EXPECT_EQ(Files(moved.tree), "a\nb\nconfig\nnews");
}

TEST_F(MoveTest, MergesOfTheOldAndTheNewBaseAreLeftBehind) {
  Shell(
      "git reset -q --hard old^; echo a > a; save A; git merge -q --no-edit old;"
      "git merge -q --no-edit clean; git switch -q clean; echo newer > news; save Newer");
  const MovedWork moved = Moved();
  EXPECT_EQ(Log(moved.head, "%s"), "A");
  EXPECT_EQ(FileIn(git_, moved.tree, "news"), "newer\n");
  EXPECT_FALSE(HasPassword(moved.tree));
}

TEST_F(MoveTest, WhatAMergeChangedIsKeptInOneCommit) {
  Shell(
      "git reset -q --hard old^; echo a > a; save A; git merge -q --no-commit old;"
      "echo resolved > a; save Merge");
  const MovedWork moved = Moved();
  EXPECT_EQ(Log(moved.head, "%s"), "A");
  EXPECT_EQ(FileIn(git_, moved.head, "a"), "resolved\n");
}

TEST_F(MoveTest, TheNewBaseMayShareNoHistory) {
  Shell(
      "echo a > a; save A; git checkout -q --orphan fresh clean; save Fresh; git branch -M clean");
  EXPECT_EQ(Files(Moved().head), "a\nconfig\nnews");
}

TEST_F(MoveTest, ConflictsShowTheWorksLinesAndNotTheRemovedOnes) {
  Shell("echo mine >> passwords; printf 'host\\nhunter2\\nuser\\nport\\n' > config; save Mine");
  const MovedWork moved = Moved();
  EXPECT_EQ(moved.conflicts, (Strings{"config", "passwords"}));
  EXPECT_EQ(moved.head, Id("clean"));
  EXPECT_EQ(FileIn(git_, moved.tree, "passwords"), "mine\n");
  EXPECT_THAT(*FileIn(git_, moved.tree, "config"), testing::HasSubstr("=======\nuser\n>>>>>>>"));
  EXPECT_FALSE(HasPassword(moved.tree));
}

TEST_F(MoveTest, ALineThatTheWorkAddedStaysThoughARemovedOneReadsTheSame) {
  Shell(
      "printf 'login\\nreturn\\nhunter2\\n' >> config; save More; git branch -f old;"
      "printf 'greet\\nreturn\\n' >> config; save Mine");
  EXPECT_THAT(*FileIn(git_, Moved().tree, "config"),
              testing::HasSubstr("=======\ngreet\nreturn\n>>>>>>>"));
}

TEST_F(MoveTest, ARemovedFileDoesNotComeBackRenamedOrAsBinary) {
  Shell("git mv passwords renamed; save Renamed");
  EXPECT_FALSE(HasPassword(Moved().tree));
  Shell("git mv renamed passwords; printf '\\0' >> passwords; save Binary");
  EXPECT_EQ(Files(Moved().tree), "config\nnews");
}

TEST(IdsAfterTest, TakesOnlyWholeIdsThatNameSomething) {
  const std::string id(40, 'a');
  const std::string text = Join({"x " + id + " -->\r", "x abc", " x " + id, "x " + id + "a", "x ",
                                 "x " + std::string(40, '0'), "x --all"},
                                "\n");
  EXPECT_EQ(IdsAfter("x ", text), Strings{id});
}

}  // namespace
}  // namespace bottega::git
