#include "core/git/remote.hpp"
#include "core/system/hash.hpp"
#include "core/system/interrupt.hpp"
#include "support/fake_node.hpp"

namespace bottega::git {
namespace {

using GitTest = RunTest;

TEST_F(GitTest, OnlyTheExitThatMeansNoIsAnAnswer) {
  const Git& git = repository_.git();
  EXPECT_EQ(git.Ask({"config", "--get", "no.such"}), std::nullopt);
  AppendToFile(repository_.common_dir() / "config", "[broken\n");
  EXPECT_THROW(git.Ask({"rev-parse", "--quiet", "--verify", "HEAD"}), Error);
}

TEST_F(GitTest, GitsMessagesAreNeverTranslated) {
  EXPECT_EQ(
      repository_.git().Run({"language"}, {.settings = {{"alias.language", "!echo $LANGUAGE"}}}),
      "C");
}

TEST_F(GitTest, AStopEndsTheWaitForAnotherFetch) {
  const fs::path fetches = repository_.private_dir() / "fetches";
  fs::create_directories(fetches);
  const PatientLock other_fetch(fetches / Sha256(TrackingRef("origin", "main")), 0);
  Interruption stop;
  const InterruptScope scope(&stop);
  stop.Raise();
  EXPECT_THROW(FetchBranch(repository_, "origin", "main"), Cancelled);
}

}  // namespace
}  // namespace bottega::git
