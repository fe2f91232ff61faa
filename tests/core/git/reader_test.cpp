// The same questions go to libgit2 and to git, in repositories of each kind.
#include "core/git/reader.hpp"

#include <gtest/gtest.h>

#include "core/git/commits.hpp"
#include "core/git/refs.hpp"

namespace bottega::git {
namespace {

struct RepositoryKind {
  const char* name;
  const char* init;
  const char* change;
  bool is_read_in_process;
};

constexpr const char* kHistory = R"(
  git config user.name Test; git config user.email test@example.invalid; git config commit.gpgSign false
  mkdir a same; echo 1 > a/b; echo 1 > a.txt; echo 1 > a0; echo 1 > same/x; echo 1 > link; echo 1 > file
  git add -A; git commit -qm First; git branch first
  git rm -qr a file link; mkdir file; echo 2 > a; echo 2 > file/in; ln -s a link; echo 2 > 'é ü'
  chmod +x a0; git add -A; git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),inner"
  git commit -qm Second; git tag -am Tag v1; git switch -qc side first; echo 3 > side; git add side
  git commit -qm Side; git switch -qc both; git merge -q --no-edit main; git switch -q main
  git update-ref refs/remotes/origin/main main
  git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main
  git worktree add -q ../other side
)";

class ReaderTest : public testing::TestWithParam<RepositoryKind> {
 protected:
  void SetUp() override {
    fs::create_directory(top_);
    Shell(std::string("git init -q -b main ") + GetParam().init + kHistory + GetParam().change);
  }

  void Shell(const std::string& lines) const {
    const Completed done = RunCommand({.argv = {"/bin/sh", "-ec", lines}, .cwd = top_});
    ASSERT_TRUE(done.ok()) << done.err;
  }

  TemporaryDirectory scratch_;
  fs::path top_ = scratch_.path() / "repo";
  Git plain_{top_};
  Git quick_ = Git::OfRepository(top_, top_ / ".git");
  Strings commits_{"refs/heads/first", "refs/heads/main", "refs/heads/side", "refs/heads/both",
                   "refs/tags/v1"};
};

TEST_P(ReaderTest, OnlyWhatItReadsRightlyIsReadInProcess) {
  Reader& reader = *quick_.reader();
  const bool is_read = GetParam().is_read_in_process;
  EXPECT_EQ(reader.Resolve("refs/heads/main").has_value(), is_read);
  EXPECT_EQ(reader.RefsUnder("refs/heads/").has_value(), is_read);
  EXPECT_EQ(reader.MergeBases(commits_[1], commits_[2]).has_value(), is_read);
  EXPECT_EQ(reader.ChangesBetween(commits_[0], commits_[1]).has_value(), is_read);
  EXPECT_EQ(reader.ChangesInCommits({commits_[1], "^" + commits_[0]}).has_value(), is_read);
  EXPECT_EQ(reader.Blob("refs/heads/main:a", 10).has_value(), is_read);
}

TEST_P(ReaderTest, RevisionsAndFilesAgree) {
  for (const std::string& revision : Strings{
           "refs/heads/main", "refs/heads/both^2", "refs/heads/main^2", "refs/tags/v1", "side",
           "refs/heads/none", "refs/heads/", "refs/remotes/origin/HEAD", std::string(40, '1')}) {
    EXPECT_EQ(quick_.FindCommit(revision), plain_.FindCommit(revision)) << revision;
    EXPECT_EQ(quick_.HasObject(revision + ":a0"), plain_.HasObject(revision + ":a0")) << revision;
    for (const char* path : {"a", "link", "same", "é ü"})
      EXPECT_EQ(FileIn(quick_, revision, path), FileIn(plain_, revision, path)) << revision << path;
  }
}

TEST_P(ReaderTest, AncestryAndChangesAgree) {
  for (const std::string& one : commits_) {
    EXPECT_EQ(quick_.TreeOf(one), plain_.TreeOf(one));
    for (const std::string& other : commits_) {
      SCOPED_TRACE(testing::Message() << one << " " << other);
      EXPECT_EQ(quick_.IsAncestor(one, other), plain_.IsAncestor(one, other));
      EXPECT_EQ(quick_.MergeBase(one, other), plain_.MergeBase(one, other));
      EXPECT_EQ(ChangesBetween(quick_, one, other), ChangesBetween(plain_, one, other));
      EXPECT_EQ(ChangesInCommits(quick_, {one, "^" + other}),
                ChangesInCommits(plain_, {one, "^" + other}));
    }
  }
}

TEST_P(ReaderTest, WhatGitDoesMeanwhileIsSeen) {
  const Strings prefixes{"refs/heads/", "refs/remotes/", "refs/tags/"};
  const fs::path other = scratch_.path() / "other";
  const Git worktree = quick_.In(other, top_ / ".git/worktrees/other");
  for (const char* change :
       {":", "git -C ../other commit -q --allow-empty -m More; git gc -q", "git branch -qD first",
        "git -C ../other merge -q --no-commit main; git config bottega.baseRemote upstream"}) {
    Shell(change);
    EXPECT_EQ(ListRefs(quick_, prefixes), ListRefs(plain_, prefixes)) << change;
    EXPECT_EQ(quick_.ConfigValue("bottega.baseRemote"), plain_.ConfigValue("bottega.baseRemote"));
    for (const char* own : {"HEAD", "MERGE_HEAD"})
      EXPECT_EQ(worktree.FindCommit(own), Git(other).FindCommit(own)) << change;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, ReaderTest,
    testing::Values(RepositoryKind{"loose", "", "", true},
                    RepositoryKind{"packed", "", "git gc -q", true},
                    RepositoryKind{"sha256", "--object-format=sha256", "", false},
                    RepositoryKind{"shallow", "", "git rev-parse first > .git/shallow", false},
                    RepositoryKind{"replaced", "", "git replace --graft both first", false}),
    [](const auto& kind) { return kind.param.name; });

}  // namespace
}  // namespace bottega::git
