// The built plugins, loaded as bottega loads them.
#include <gtest/gtest.h>

#include "core/host/harness.hpp"
#include "core/host/services.hpp"
#include "core/process/command.hpp"
#include "core/system/clock.hpp"
#include "support/errors.hpp"

namespace bottega {
namespace {

fs::path Recordings() { return fs::path(BOTTEGA_SOURCE_DIR) / "tests/recordings"; }
fs::path BuiltPlugins() { return fs::path(BOTTEGA_BUILD_DIR) / "lib/bottega/plugins"; }

// `plugin check` reads all the recordings. This result depends on the day and the time zone.
TEST(CodexTest, AUsageLimitResetsAtTheClockTimeInItsText) {
  RecordingReporter reporter;
  const Plugin codex(SealedLibrary(BuiltPlugins() / "codex.so"), reporter);
  HarnessSession session = Harness(codex).Begin({});
  for (const std::string& line : Split(ReadBytes(Recordings() / "codex/usage-limit.jsonl"), '\n')) {
    session.ReadLine(line, [](std::string_view /*kind*/, std::string_view /*text*/) {});
  }
  const sdk::Failure failure = session.Finish({.exit_code = 1}).failure.value();
  EXPECT_PRED2(Contains, failure.message, LocalTime(failure.resets_at.value(), "at %-I:%M %p"));
}

sdk::Result ResultOfLines(const std::string& harness, const Strings& lines) {
  RecordingReporter reporter;
  const Plugin plugin(SealedLibrary(BuiltPlugins() / (harness + ".so")), reporter);
  HarnessSession session = Harness(plugin).Begin({});
  for (const std::string& line : lines) {
    session.ReadLine(line, [](std::string_view /*kind*/, std::string_view /*text*/) {});
  }
  return session.Finish({});
}

TEST(CodexTest, MoreCachedTokensThanInputIsNoNegativeCount) {
  const std::string line =
      R"({"type":"turn.completed","usage":{"input_tokens":5,"cached_input_tokens":9}})";
  EXPECT_EQ(ResultOfLines("codex", {line}).usage.value().input_tokens, 0);
}

TEST(ClaudeTest, ACostThatCannotBeIsUnknown) {
  for (const std::string cost : {"-1", "1e999"}) {
    const std::string line = R"({"type":"result","total_cost_usd":)" + cost + "}";
    EXPECT_FALSE(ResultOfLines("claude", {line}).cost_usd) << cost;
  }
}

TEST(ClaudeTest, ALongResultIsReadAfterManyLongLines) {
  const std::string text(100000, 'x');
  Strings lines(100, R"({"type":"user","text":")" + text + R"("})");
  lines.push_back(R"({"type":"result","subtype":"success","result":")" + text + R"("})");
  EXPECT_EQ(ResultOfLines("claude", lines).final_message.size(), text.size());
}

/// After each line of the recording: 'y' when the host has a result, else '-'.
std::string ResultsInOpencodes(const std::string& recording) {
  RecordingReporter reporter;
  const Plugin opencode(SealedLibrary(BuiltPlugins() / "opencode.so"), reporter);
  HarnessSession session = Harness(opencode).Begin({});
  std::string marks;
  for (const std::string& line : Split(ReadBytes(Recordings() / "opencode" / recording), '\n')) {
    session.ReadLine(line, [](std::string_view /*kind*/, std::string_view /*text*/) {});
    marks += session.has_result() ? 'y' : '-';
  }
  return marks;
}

TEST(OpencodeTest, ASummaryOfTheContextIsNoResult) {
  EXPECT_EQ(ResultsInOpencodes("compacted.jsonl"), "-----y---y");
  EXPECT_EQ(ResultsInOpencodes("compacted-after-answer.jsonl"), "--yyyyyyyy");
}

TEST(HostTest, TellsAPluginToStopOnceItsCallIsPastTheDeadline) {
  RecordingReporter reporter;
  const bottega_host host = LentServices(reporter);
  {
    const CallDeadline distant(60);
    EXPECT_EQ(host.should_stop(host.context), 0);
  }
  {
    const CallDeadline at_once(0.0001);
    EXPECT_NE(host.should_stop(host.context), 0);
  }
  EXPECT_EQ(host.should_stop(host.context), 0);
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
