#include "core/process/supervise.hpp"

#include <gtest/gtest.h>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

/// Prints the id of a grandchild once that is in a session of its own.
constexpr const char* kEscape = "echo $(setsid sh -c 'echo $$; exec sleep 60 >&- 2>&-' &)";

class SuperviseTest : public testing::Test {
 protected:
  Ending Shell(const std::string& script, double timeout_seconds = 30) {
    return Supervise({.argv = {"sh", "-c", script},
                      .cwd = scratch_.path(),
                      .environment = {{"PATH", GetVariable("PATH").value()}},
                      .timeout_seconds = timeout_seconds},
                     supervision_);
  }

  bool GrandchildLives() const { return fs::exists("/proc/" + std::to_string(std::stoi(out_))); }

  TemporaryDirectory scratch_;
  std::string out_;
  Supervision supervision_{.on_output = [this](std::string_view bytes) { out_ += bytes; }};
};

TEST_F(SuperviseTest, PassesOnInputOutputErrorsAndTheExitCode) {
  const std::string input(kMebibyte, 'x');
  std::string errors;
  supervision_.input = input;
  supervision_.on_error = [&](std::string_view bytes) { errors += bytes; };
  const Ending ending = Shell("cat; echo ${HOME-no home} >&2; exit 7");
  EXPECT_EQ(ending.cause, EndCause::kExited);
  EXPECT_EQ(ending.exit_code, 7);
  EXPECT_EQ(out_.size(), input.size());
  EXPECT_EQ(errors, "no home\n");
}

TEST_F(SuperviseTest, DeathByASignalIsAnExitCode) {
  EXPECT_EQ(Shell("kill -KILL $$").exit_code, 137);
}

TEST_F(SuperviseTest, EndsAJobThatRunsOutOfTime) {
  EXPECT_EQ(Shell("while :; do echo busy; sleep 0.02; done", 0.1).cause, EndCause::kTimedOut);
}

TEST_F(SuperviseTest, EndsAJobThatFallsSilent) {
  supervision_.idle_seconds = 0.1;
  EXPECT_EQ(Shell("sleep 60").cause, EndCause::kIdle);
}

TEST_F(SuperviseTest, EndsAJobThatLingersAndAllThatItStarted) {
  supervision_.has_finished = [&] { return out_.ends_with('\n'); };
  supervision_.linger_seconds = 0.05;
  EXPECT_EQ(Shell(std::string(kEscape) + "; sleep 60").cause, EndCause::kLingered);
  EXPECT_FALSE(GrandchildLives());
}

TEST_F(SuperviseTest, AJobThatTakesItsResultBackRunsOn) {
  int times_asked = 0;
  supervision_.has_finished = [&] { return ++times_asked == 1; };
  supervision_.linger_seconds = 0.05;
  EXPECT_EQ(Shell("echo summary; sleep 0.3").cause, EndCause::kExited);
}

TEST_F(SuperviseTest, AGrandchildInItsOwnSessionEndsWithTheJob) {
  EXPECT_EQ(Shell(kEscape).cause, EndCause::kExited);
  EXPECT_FALSE(GrandchildLives());
}

TEST_F(SuperviseTest, AProgramThatCannotStartIsNamed) {
  const std::string program = scratch_.path() / "missing";
  const Ending ending = Supervise({.argv = {program}, .cwd = scratch_.path()}, supervision_);
  EXPECT_EQ(ending.cause, EndCause::kNotStarted);
  EXPECT_PRED2(Contains, ending.detail, program);
}

}  // namespace
}  // namespace bottega
