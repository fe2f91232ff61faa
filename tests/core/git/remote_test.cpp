#include "core/git/remote.hpp"

#include <gtest/gtest.h>

namespace bottega::git {
namespace {

std::string Parsed(const std::string& text) {
  const Url url = ParseUrl(text);
  return (url.over_ssh ? "ssh " : "") + url.host + " " + url.path;
}

TEST(ParseUrlTest, FindsTheHostAndRepositoryInEachSpelling) {
  EXPECT_EQ(Parsed("https://Forge.Example/team/tool.git/"), "forge.example team/tool");
  EXPECT_EQ(Parsed("https://forge.example:8443/a/b/tool"), "forge.example:8443 a/b/tool");
  EXPECT_EQ(Parsed("git@forge.example:team/tool.git"), "ssh forge.example team/tool");
  EXPECT_EQ(Parsed("ssh://git@forge.example:2222/team/tool"), "ssh forge.example team/tool");
  EXPECT_EQ(Parsed("work:team/tool"), "ssh work team/tool");
}

TEST(ParseUrlTest, APathHasNoHost) {
  for (const char* path : {"/srv/tool.git", "../tool", "./a:b", "tool", "file:///srv/tool.git"}) {
    EXPECT_EQ(ParseUrl(path).host, "") << path;
  }
}

TEST(ParseUrlTest, CredentialsAreDropped) {
  const std::string text = "https://user:token@forge.example/team/tool";
  EXPECT_EQ(ParseUrl(text).text, "https://forge.example/team/tool");
  EXPECT_EQ(Parsed(text), "forge.example team/tool");
}

}  // namespace
}  // namespace bottega::git
