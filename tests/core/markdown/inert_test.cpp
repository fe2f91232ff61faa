#include "core/markdown/inert.hpp"

#include <gtest/gtest.h>

#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

/// In `expected`, "^" stands for the joiner.
void ExpectJoiners(std::string (*make_inert)(std::string_view), const std::string& expected) {
  const std::string text = ReplaceAll(expected, "^", "");
  const std::string inert = make_inert(text);
  EXPECT_EQ(ReplaceAll(inert, "\u2060", "^"), expected);
  EXPECT_EQ(make_inert(inert), inert);
  EXPECT_EQ(WithoutJoiners(inert), text);
}

TEST(InertTest, AKeywordIsPartedFromItsReferenceEvenInCode) {
  for (const char* text :
       {"It does not fix ^#7.", "CLOSES: ^a/b#7", "**Resolves** ^GH-7", "fixes\n^#7", "`fix ^#7`",
        "Fixed ^https://a.test/a/b/issues/7", "Fixes ^[#7](x)", "Closing ^issue #7", "fix:^#7"})
    ExpectJoiners(Inert, text);
}

TEST(InertTest, AMentionIsBrokenExceptInMarkdownsCode) {
  for (const char* text : {"@^ann and (@^org/team)", "` @^ann",
                           "`@a` @^b\n\n```\n@c\n```\n\n    @d\n\n> @^e", "<p>\n`@^ann`\n</p>"})
    ExpectJoiners(Inert, text);
  ExpectJoiners(InertPlainText, "Use `@^cache`\n\n    @^cache");
}

TEST(InertTest, OtherTextStaysAsItIs) {
  for (const char* text : {"", "@", "fix", "See #7; prefix #7; fix the #7 bug; fix #x",
                           "a@b.test https://a.test/@ann @ 5"})
    ExpectJoiners(Inert, text);
}

}  // namespace
}  // namespace bottega::markdown
