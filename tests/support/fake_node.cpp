#include "support/fake_node.hpp"

namespace bottega {

std::string RunTest::Shell(const std::string& line) const {
  const Completed done =
      RunCommand({.argv = {"/bin/sh", "-ec", line}, .cwd = scratch_.path() / "repo"});
  EXPECT_TRUE(done.ok()) << line << ": " << done.err;
  return std::string(Trim(done.out));
}

git::Repository RunTest::MakeRepository() const {
  fs::create_directory(scratch_.path() / "repo");
  Shell(
      R"(git init -q -b main; git init -q --bare -b main ../origin; git remote add origin "$PWD/../origin"
           git config user.name Test; git config user.email test@example.invalid
           git config commit.gpgSign false; git config core.hooksPath "$PWD/.git/hooks"
           git commit -q --allow-empty -m First; git push -q origin main main:shop)");
  return git::Repository::Discover(scratch_.path() / "repo");
}

Paths RunTest::MakePaths() const {
  Paths paths;
  paths.config = paths.data = scratch_.path() / "home";
  paths.profiles = BOTTEGA_SOURCE_DIR "/profiles";
  paths.plugins = {{BOTTEGA_BUILD_DIR "/lib/bottega/plugins"}};
  return paths;
}

FakeProcess::FakeProcess(Session& session, const fs::path& directory)
    : lock_(NodeLock::Acquire(directory / "lock", session.context().reporter).value()),
      node_(
          session,
          {.name = "fake", .lineage = {directory / "node"}, .base_branch = "shop", .lock = &lock_},
          *this, *this) {
  progress_.base_commit = session.repository().git().Run({"rev-parse", "main"});
}

Placement FakeProcess::placement() {
  return {.path = node_.repository().worktrees_dir() / "fake",
          .branch = "fake",
          .start = progress_.base_commit,
          .refs = "refs/bottega/fake/",
          .node_dir = node_.directory()};
}

}  // namespace bottega
