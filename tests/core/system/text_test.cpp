// Text on its way in and out: cleaning it, masking it and cutting it into lines.
#include "core/system/text.hpp"

#include <gtest/gtest.h>

#include "core/system/line_splitter.hpp"
#include "core/system/masker.hpp"
#include "support/errors.hpp"

namespace bottega {
namespace {

TEST(TextTest, PrintableLeavesNothingThatATerminalObeys) {
  EXPECT_EQ(Printable("\x1b[1;31mred\x1b[0m\a\r\tü\n"), "red\tü\n");
  EXPECT_EQ(Printable("\x1b]0;title\a\xC2\x9B"), "]0;title");
  EXPECT_EQ(Printable("bad\xFF"), "bad\uFFFD");
  EXPECT_EQ(OneLine(" one\n\ttwo  three "), "one two three");
}

TEST(TextTest, ClippingNeverSplitsACharacter) {
  EXPECT_EQ(Clipped("aüb", 2), "a…");
  EXPECT_EQ(Clipped("aüb", 4), "aüb");
}

TEST(TextTest, ASlugIsAsciiAndEndsOnAWord) {
  EXPECT_EQ(Slug("  Crème brûlée: --dry-run!", 40), "creme-brulee-dry-run");
  EXPECT_EQ(Slug("add a dry run", 8), "add-a");
  EXPECT_EQ(Slug("unbreakable", 4), "unbr");
  EXPECT_EQ(Slug("日本語", 40), "");
}

TEST(TextTest, AnotherEncodingIsRefusedByLine) {
  EXPECT_PRED2(Contains, RefusalOf([] { RequireUtf8("ok\ncaf\xE9", "task.md"); }), "(line 2)");
}

TEST(MaskerTest, MasksTheLongestSecretAndItsJsonSpelling) {
  Masker masker;
  for (const char* secret : {"secr3t", "secr3t-key", "pass\"word", "true"}) masker.Add(secret);
  EXPECT_EQ(masker.Mask(R"(secr3t-key secr3t pass\"word true)"), "[masked] [masked] [masked] true");
}

TEST(MaskerTest, MasksAStreamWhereverItIsCut) {
  Masker masker;
  masker.Add("secr3t");
  masker.Add("secr3t-key");
  const TemporaryDirectory scratch;
  const std::string text = "a secr3t-key, sesecr3t, secr";
  for (std::size_t cut = 0; cut <= text.size(); ++cut) {
    MaskedFile file(scratch.path() / "log", masker);
    file.Write(text.substr(0, cut));
    file.Write(text.substr(cut));
    file.Finish();
    EXPECT_EQ(ReadBytes(scratch.path() / "log"), "a [masked], se[masked], secr") << cut;
  }
}

TEST(LineSplitterTest, DropsOnlyTheLongLineWhereverTheStreamIsCut) {
  const std::string text = "four\n\nlonger\nend";
  for (std::size_t cut = 0; cut <= text.size(); ++cut) {
    Strings lines;
    LineSplitter splitter([&](std::string_view line) { lines.emplace_back(line); }, 4);
    splitter.Write(text.substr(0, cut));
    splitter.Write(text.substr(cut));
    splitter.Finish();
    EXPECT_EQ(lines, (Strings{"four", "", "end"})) << cut;
    EXPECT_EQ(splitter.dropped(), 1) << cut;
  }
}

}  // namespace
}  // namespace bottega
