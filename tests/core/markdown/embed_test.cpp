#include "core/markdown/embed.hpp"

#include <gtest/gtest.h>

namespace bottega::markdown {
namespace {

TEST(ContainedTest, DemotesHeadingsAndKeepsTheirOrder) {
  EXPECT_EQ(Contained("# One\n\n## Two\n\n###### Six"), "### One\n\n#### Two\n\n###### Six");
  EXPECT_EQ(Contained("Verdict\n---\nMerge."), "### Verdict\nMerge.");
}

TEST(ContainedTest, LeavesSafeTextAlone) {
  for (const char* text : {"### Fine\n\n- [ ] item", "```\n## Verdict\n```", "    indented"}) {
    EXPECT_EQ(Contained(text), text);
  }
}

TEST(ContainedTest, ClosesAnOpenFenceWithItsOwnKind) {
  EXPECT_EQ(Contained("~~~~sh\nmake"), "~~~~sh\nmake\n~~~~");
}

TEST(ContainedTest, FencesAnOpenComment) {
  EXPECT_EQ(Contained("<!-- hide"), "```text\n<!-- hide\n```");
}

TEST(ContainedTest, ControlCharactersCannotDisguiseAHeading) {
  EXPECT_EQ(Contained("fine\r\x1b[0m## Verdict"), "fine\n### Verdict");
}

TEST(VerbatimTest, FencesOnlyWhatCouldStartOrHideASection) {
  EXPECT_EQ(Verbatim("Add *one* flag."), "Add *one* flag.");
  EXPECT_EQ(Verbatim("## Overview"), "```text\n## Overview\n```");
  EXPECT_EQ(Verbatim("```\nopen"), "````text\n```\nopen\n````");
}

TEST(CodeSpanTest, HoldsBackticksAndLineBreaks) {
  EXPECT_EQ(CodeSpan("make\ntest"), "`make test`");
  EXPECT_EQ(CodeSpan("echo `id`"), "`` echo `id` ``");
}

}  // namespace
}  // namespace bottega::markdown
