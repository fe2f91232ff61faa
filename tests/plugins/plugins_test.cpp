// The built plugins, loaded as bottega loads them.
#include <set>

#include <bottega/json.hpp>
#include <gtest/gtest.h>

#include "core/dispatch/assess.hpp"
#include "core/host/harness.hpp"
#include "core/system/clock.hpp"
#include "core/system/process.hpp"
#include "support/errors.hpp"

namespace bottega {
namespace {

fs::path Recordings() { return fs::path(BOTTEGA_SOURCE_DIR) / "tests/recordings"; }
fs::path BuiltPlugins() { return fs::path(BOTTEGA_BUILD_DIR) / "lib/bottega/plugins"; }

/// A row of index.tsv.
struct Recording {
  std::string harness;
  std::string name;  ///< "claude/success"
  int exit_code = 0;
  std::string outcome;
  std::string final_message;
  std::string reading;
};

std::vector<Recording> ReadIndex() {
  const Strings lines = Split(ReadText(Recordings() / "index.tsv"), '\n');
  std::vector<Recording> index;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const Strings cells = Split(lines[i], '\t');
    index.push_back({.harness = cells.at(0),
                     .name = cells.at(0) + "/" + cells.at(1),
                     .exit_code = std::stoi(cells.at(2)),
                     .outcome = cells.at(3),
                     .final_message = cells.at(4) == "-" ? "" : cells.at(4),
                     .reading = cells.at(5)});
  }
  return index;
}

Profile ProfileFor(const Recording& recording) {
  return {.harness = recording.harness,
          .model = recording.harness == "claude" ? "claude-opus-5-5" : "gpt-6.2-sol",
          .effort = "high"};
}

/// The index has one word for the stops that a broken or limited harness causes.
std::string OutcomeOf(const std::optional<engine::Stop>& stopped) {
  if (!stopped) return "ok";
  const bool failed =
      stopped->reason == stop::kDispatchFailed || stopped->reason == stop::kRateLimited;
  return failed ? "failed" : stopped->reason;
}

/// The kind of failure that the row's reading opens with.
std::string ExpectedFailure(const Recording& recording) {
  if (recording.outcome == "interrupted") return "interrupted";
  if (recording.reading.starts_with("subtype error_max_budget_usd")) return "budget";
  if (recording.outcome != "failed" || recording.reading.starts_with("no final message")) return "";
  const std::string words = recording.reading.substr(0, recording.reading.find_first_of(";("));
  return Slug(words, words.size());
}

class RecordingsTest : public testing::Test {
 protected:
  sdk::Result Replay(const Recording& recording) {
    const Profile profile = ProfileFor(recording);
    const TemporaryDirectory scratch;
    const std::string home = scratch.path();
    const fs::path library = BuiltPlugins() / (recording.harness + ".so");
    auto& plugin = plugins_[recording.harness];
    if (!plugin) plugin = std::make_unique<Plugin>(SealedLibrary(library), reporter_);
    HarnessSession session = Harness(*plugin).Begin(
        {.profile = {.model = profile.model,
                     .effort = profile.effort,
                     .env = {{"HOME", home}, {"CLAUDE_CONFIG_DIR", home}, {"CODEX_HOME", home}}},
         .worktree = home,
         .private_dir = home});
    const std::string stream = ReadBytes(Recordings() / (recording.name + ".jsonl"));
    for (const std::string& line : Split(stream, '\n')) {
      session.ReadLine(line, [](std::string_view /*kind*/, std::string_view /*text*/) {});
    }
    return session.Finish({.exit_code = recording.exit_code});
  }

  sdk::Result Replay(const std::string& name) {
    for (const Recording& recording : ReadIndex()) {
      if (recording.name == name) return Replay(recording);
    }
    throw std::runtime_error("the index lacks " + name);
  }

 private:
  RecordingReporter reporter_;
  std::map<std::string, std::unique_ptr<Plugin>> plugins_;
};

TEST_F(RecordingsTest, TheIndexListsExactlyTheRecordings) {
  std::set<fs::path> listed{Recordings() / "index.tsv"};
  for (const Recording& row : ReadIndex()) listed.insert(Recordings() / (row.name + ".jsonl"));
  std::set<fs::path> found;
  for (const auto& entry : fs::recursive_directory_iterator(Recordings())) {
    if (entry.is_regular_file() && entry.path().extension() != ".md") found.insert(entry.path());
  }
  EXPECT_EQ(found, listed);
}

TEST_F(RecordingsTest, EachIsReadAsTheIndexSays) {
  for (const Recording& recording : ReadIndex()) {
    SCOPED_TRACE(recording.name);
    const sdk::Result result = Replay(recording);
    const auto stopped =
        AssessRun(ProfileFor(recording), {.exit_code = recording.exit_code}, result, "");
    EXPECT_EQ(OutcomeOf(stopped), recording.outcome);
    EXPECT_EQ(result.final_message, recording.final_message);

    const std::string kind = ExpectedFailure(recording);
    EXPECT_EQ(result.failure ? sdk::NameOf(result.failure->kind) : "", kind);
    EXPECT_EQ(stopped && stopped->reason == stop::kRateLimited, kind.ends_with("-limit"));
    EXPECT_EQ(stopped && stopped->resets_at, kind == "usage-limit");
  }
}

TEST_F(RecordingsTest, ClaudeReportsItsModelTokensAndCost) {
  const sdk::Result result = Replay("claude/success");
  EXPECT_EQ(result.models, Strings{"claude-opus-5-5"});
  EXPECT_EQ(result.usage.value().input_tokens, 3000);
  EXPECT_EQ(result.usage.value().cached_input_tokens, 600);
  EXPECT_EQ(result.usage.value().output_tokens, 150);
  EXPECT_NEAR(result.cost_usd.value(), 0.01512, 1e-9);
}

TEST_F(RecordingsTest, CodexReportsTokensButNoModelOrCost) {
  const sdk::Result result = Replay("codex/success");
  EXPECT_EQ(result.models, Strings{});
  EXPECT_EQ(result.usage.value().input_tokens, 2400);
  EXPECT_EQ(result.usage.value().cached_input_tokens, 600);
  EXPECT_EQ(result.usage.value().output_tokens, 150);
  EXPECT_FALSE(result.cost_usd);
}

TEST_F(RecordingsTest, TheLastOfTwoResultsGivesTheCost) {
  const Strings lines = Split(ReadBytes(Recordings() / "claude/two-results.jsonl"), '\n');
  const auto last = sdk::json::parse(lines.back()).at("total_cost_usd").to_number<double>();
  EXPECT_NEAR(Replay("claude/two-results").cost_usd.value(), last, 1e-9);
}

TEST_F(RecordingsTest, AUsageLimitGivesItsResetTime) {
  EXPECT_EQ(Replay("claude/usage-limit").failure.value().resets_at, 1798220582);
  const sdk::Failure failure = Replay("codex/usage-limit").failure.value();
  const std::string clock_time = LocalTime(failure.resets_at.value(), "at %-I:%M %p");
  EXPECT_PRED2(Contains, failure.message, clock_time);
}

TEST_F(RecordingsTest, DenialsNameTheirTool) {
  const auto tools = [&](const std::string& name) {
    Strings denied = Replay(name).denials;
    for (std::string& denial : denied) denial.erase(denial.find(':'));
    return denied;
  };
  EXPECT_EQ(tools("claude/denied-tool"), (Strings{"Bash", "Bash", "Bash"}));
  EXPECT_EQ(tools("claude/hook-denied"), Strings{"Write"});
  EXPECT_EQ(tools("codex/denied-tool"), Strings{});
}

TEST_F(RecordingsTest, OnlyModelsThatAnsweredAreReported) {
  EXPECT_EQ(Replay("claude/model-mismatch").models, Strings{"claude-haiku-4-5"});
  EXPECT_EQ(Replay("codex/model-mismatch").models, Strings{"gpt-other"});
  EXPECT_EQ(Replay("claude/auth-error").models, Strings{});
}

class LoaderTest : public testing::Test {
 protected:
  fs::path CopyAs(const std::string& name) const {
    fs::copy_file(BuiltPlugins() / "command.so", scratch_.path() / name);
    return scratch_.path() / name;
  }

  static std::string Refusal(const fs::path& file) {
    return RefusalOf([&] { SealedLibrary(file).Load(); });
  }

  TemporaryDirectory scratch_;
};

TEST_F(LoaderTest, RefusesAFileThatIsNotALibrary) {
  WriteFile(scratch_.path() / "notes.so", "not a library");
  EXPECT_PRED2(Contains, Refusal(scratch_.path() / "notes.so"), "notes.so) cannot be used");
}

TEST_F(LoaderTest, RefusesAFileThatEveryoneMayWrite) {
  const fs::path file = CopyAs("command.so");
  fs::permissions(file, fs::perms::others_write, fs::perm_options::add);
  EXPECT_PRED2(Contains, Refusal(file), "chmod o-w");
}

TEST_F(LoaderTest, RefusesAPluginUnderAnotherName) {
  EXPECT_PRED2(Contains, Refusal(CopyAs("other.so")), "it calls itself command");
}

TEST_F(LoaderTest, RunsTheBytesThatItHashed) {
  const fs::path file = CopyAs("command.so");
  SealedLibrary library(file);
  fs::resize_file(file, 0);
  EXPECT_STREQ(library.Load().name, "command");
}

TEST_F(LoaderTest, AForgeIsNotAHarness) {
  RecordingReporter reporter;
  const Plugin forge(SealedLibrary(BuiltPlugins() / "gh.so"), reporter);
  EXPECT_PRED2(Contains, RefusalOf([&] { const Harness harness(forge); }), "does not offer");
}

TEST(BuiltPluginsTest, EachExportsOnlyItsEntry) {
  const std::vector<fs::path> libraries = ListDirectory(BuiltPlugins());
  ASSERT_FALSE(libraries.empty());
  for (const fs::path& library : libraries) {
    const Completed symbols =
        RunCommand({.argv = {BOTTEGA_NM, "--dynamic", "--defined-only", "-j", library}});
    EXPECT_EQ(symbols.out, "bottega_plugin_entry\n") << library << symbols.err;
  }
}

}  // namespace
}  // namespace bottega
