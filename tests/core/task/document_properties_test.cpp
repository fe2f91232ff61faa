// Whatever an agent writes, and however the user has laid out task.md, the text stays in its
// section.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "support/insertion.hpp"

namespace bottega::task {
namespace {

std::string OneOf(const Strings& choices) { return *rc::gen::elementOf(choices); }

/// Random bytes alone would almost never open a block, so most of it is pieces of Markdown.
std::string AnyAgentText() {
  static const Strings pieces{"\n",
                              "\n",
                              "\n",
                              "\n\n",
                              "\n\n",
                              "\r",
                              "\r\n",
                              " ",
                              "  ",
                              "    ",
                              "\t",
                              "words",
                              "?",  //
                              "# ",
                              "## ",
                              "### ",
                              "###### ",
                              "Verdict",
                              "Overview",
                              "\n## Verdict\n",
                              "\n---",
                              "\n===",
                              "\n## Review Findings\n",
                              "\n## Questions for you\n",
                              "\n## Original Request\n",  //
                              "```",
                              "\n```",
                              "````",
                              "\n~~~",
                              std::string(300, '`'),
                              std::string(300, '~'),  //
                              "\n- ",
                              "\n1. ",
                              "\n> ",
                              "\n- [ ] [T1] item",
                              "\n- [x] ",
                              "\n[a]: /b",
                              "\"",
                              "\\",  //
                              "\n<!--",
                              "-->",
                              "\n<script>",
                              "</script>",
                              "\n<pre",
                              "\n<?",
                              "\n<![CDATA[",
                              "\n<!A",
                              "<div>",
                              "\x1b[0m",
                              "\x1b",
                              "\xff",
                              "\xEF\xBB\xBF",
                              "\xE2\x80\xAE",
                              "\f",
                              std::string(1, '\0')};
  const auto piece = rc::gen::weightedOneOf<std::string>(
      {{20, rc::gen::elementOf(pieces)}, {1, rc::gen::scale(0.1, rc::gen::string<std::string>())}});
  return Join(*rc::gen::scale(0.3, rc::gen::container<Strings>(piece)), "");
}

std::string AnySection(const std::string& title) {
  const std::string heading = OneOf({"## T", "## T", "# T", "## T ##", "T\n---", "   ## T"});
  return ReplaceAll(heading, "T", title) + "\n\n" +
         OneOf({"", "Words.\n\n", "- [ ] One\n- [x] Two\n\nWords.\n\n", "```\n## Verdict\n```\n"});
}

/// A part may be missing, and a section of the user's own may follow any.
Document AnyDocument() {
  std::string text = "# Task Flag\n\n";
  for (int part = 0; part <= static_cast<int>(Part::kVerdict); ++part) {
    if (*rc::gen::inRange(0, 5) != 1) text += AnySection(TitleOf(static_cast<Part>(part)));
    if (*rc::gen::inRange(0, 5) == 1) text += AnySection("Notes");
  }
  if (*rc::gen::arbitrary<bool>()) text = TrimEnd(text);
  RC_LOG() << text;
  return Document(OneOf({"", "\xEF\xBB\xBF"}) + ReplaceAll(text, "\n", OneOf({"\n", "\r\n"})));
}

TEST(DocumentProperty, AReviewOrVerdictLeavesEveryOtherSectionAndThePlanHash) {
  EXPECT_TRUE(rc::check([] {
    const Document document = AnyDocument();
    const std::string text = AnyAgentText();
    RC_ASSERT(HarmOfInserting(document, Part::kFindings, text) == "");
    RC_ASSERT(HarmOfInserting(document, Part::kVerdict, text) == "");
  }));
}

TEST(DocumentProperty, TextInAnyPartLeavesEveryOtherSection) {
  EXPECT_TRUE(rc::check([] {
    const Document document = AnyDocument();
    const int part =
        *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(Part::kFindings)));
    RC_ASSERT(HarmOfInserting(document, static_cast<Part>(part), AnyAgentText()) == "");
  }));
}

TEST(DocumentProperty, AnEditedDocumentIsAsItWouldBeReadAgain) {
  EXPECT_TRUE(rc::check([] {
    Document document = AnyDocument();
    const auto any_part = rc::gen::map(
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(Part::kVerdict))),
        [](int part) { return static_cast<Part>(part); });
    document.Set(*any_part, OneOf({"", "- [] One\n- [x] Two", "Words."}));
    document.Remove(*any_part);
    document.AssignIds(0);
    const Document again(document.Saved());
    RC_ASSERT(document.IsSavedAs(again.Saved()));
    RC_ASSERT(document.Plan() == again.Plan());
    RC_ASSERT(document.Items().size() == again.Items().size());
    for (const Part part : again.Parts()) RC_ASSERT(document.Body(part) == again.Body(part));
  }));
}

TEST(DocumentProperty, APlannersAnswerChangesOnlyThePlanAndTheQuestions) {
  int plans = 0;
  EXPECT_TRUE(rc::check([&] {
    const Document document = AnyDocument();
    std::string answer;
    for (const Part part : {Part::kOverview, Part::kImplementation, Part::kTesting, Part::kToDo}) {
      answer += "\n\n## " + TitleOf(part) + "\n\nWords." + AnyAgentText();
    }
    if (!ReadPlannerAnswer(answer).plan.empty()) ++plans;
    RC_ASSERT(HarmOfPlanning(document, answer) == "");
  }));
  EXPECT_GT(plans, 20) << "the answers are hardly ever plans";
}

}  // namespace
}  // namespace bottega::task
