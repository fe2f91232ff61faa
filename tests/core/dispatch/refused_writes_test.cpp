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

TEST(WriteErrors, OnlyWhatTheRulesExplainIsCalledARefusedWrite) {
  using testing::HasSubstr;
  const TemporaryDirectory directory;
  const std::string top = directory.path();
  for (const char* folder : {"/open/closed", "/open/worktree"})
    fs::create_directories(top + folder);
  const PathRules rules{{top + "/open", Access::kWrite}, {top + "/open/closed", Access::kRead}};
  const auto by_mounts = [&](const std::string& output) {
    return NoticeOfRefusedWrite(WriteErrorsIn(output), rules, false, "config.json");
  };
  const auto by_landlock = [&](const std::string& output) {
    return NoticeOfRefusedWrite(WriteErrorsIn(output), rules, true, "config.json");
  };
  const std::string denied = "mkdir " + top + "/.tool/state: permission denied";
  EXPECT_THAT(by_landlock(denied), HasSubstr("to " + top + "/.tool/state, which is outside"));
  EXPECT_EQ(by_mounts(denied), "");
  EXPECT_EQ(by_landlock("sh: " + top + "/open/worktree/run.sh: Permission denied"), "");
  EXPECT_EQ(by_landlock("git@host: Permission denied (publickey)."), "");
  EXPECT_THAT(by_landlock("mkdir " + top + "/open/new: permission denied"),
              HasSubstr("nothing new can be made"));
  EXPECT_THAT(by_mounts("touch: cannot touch '.x': Read-only file system"),
              HasSubstr("cannot touch '.x'"));
}

}  // namespace
}  // namespace bottega
