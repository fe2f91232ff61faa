#include "core/dispatch/refused_writes.hpp"

#include <gmock/gmock.h>

#include "core/system/text.hpp"

namespace bottega {
namespace {

std::deque<WriteError> WriteErrorsIn(std::string_view output, std::size_t piece = 4096) {
  WriteErrorFinder finder;
  for (std::size_t at = 0; at < output.size(); at += piece) finder.Take(output.substr(at, piece));
  return finder.Finish();
}

TEST(WriteErrors, ThePathIsReadFromEachLanguagesMessage) {
  for (const char* message : {
           "/bin/sh: 1: cannot create /my home/x: Read-only file system",
           "mkdir: cannot create directory ‘/my home/x’: Permission denied",
           "OSError: [Errno 30] Read-only file system: '/my home/x'",
           "Error: EROFS: read-only file system, mkdir '/my home/x'",
           "    a_test.go:9: mkdir /my home/x: permission denied",
           "/a/b.rb:3:in `mkdir': Permission denied @ dir_s_mkdir - /my home/x (Errno::EACCES)",
           "java.io.FileNotFoundException: /my home/x (Read-only file system)",
           "java.nio.file.AccessDeniedException: /my home/x\r",
           "error: failed to create directory `/my home/x`\n\nCaused by:\n  Read-only file system",
           R"({"cwd":"/a","content":"ok\ntouch: cannot touch '/my home/x': Permission denied\n"})",
       }) {
    const auto errors = WriteErrorsIn(std::string("ran /a/b\n") + message + "\nsee /c/d\n");
    ASSERT_EQ(errors.size(), 1) << message;
    EXPECT_EQ(errors.front().path, "/my home/x") << message;
  }
}

TEST(WriteErrors, AMessageIsFoundOnceHoweverTheOutputIsCut) {
  for (const std::size_t piece : {1, 7, 599, 1201, 65536}) {
    for (const std::size_t before : {0, 590, 1190, 5000}) {
      const std::string output =
          std::string(before, '\n') + "Permission denied: '/x/y'\n" + std::string(3000, '.');
      const auto errors = WriteErrorsIn(output, piece);
      ASSERT_EQ(errors.size(), 1) << piece << " " << before;
      EXPECT_EQ(errors.front().path, "/x/y");
    }
  }
}

TEST(WriteErrors, OnlyAPathThatTheRulesForbidWasRefused) {
  const TemporaryDirectory directory;
  const std::string home = directory.path();
  const PathRules rules{{home + "/worktree", Access::kWrite}};
  const auto refused_in = [&](const std::string& output) {
    return RefusedWriteAmong(WriteErrorsIn(output), rules).value_or(WriteError{.path = "none"});
  };
  EXPECT_EQ(refused_in("mkdir " + home + "/.tool/state: permission denied").path,
            home + "/.tool/state");
  EXPECT_EQ(refused_in("sh: " + home + "/worktree/run.sh: Permission denied").path, "none");
  EXPECT_EQ(refused_in("git@host: Permission denied (publickey).").path, "none");
  const WriteError relative = refused_in("touch: cannot touch '.x': Read-only file system");
  EXPECT_THAT(NoticeOf(relative, "config.json"), testing::HasSubstr("cannot touch '.x'"));
}

}  // namespace
}  // namespace bottega
