// task.md: editing it, reading a planner's answer into it, and approving it.
#include "core/task/document.hpp"

#include <gtest/gtest.h>

#include "core/system/files.hpp"
#include "core/task/plan.hpp"
#include "support/errors.hpp"

namespace bottega::task {
namespace {

constexpr const char* kPlan =
    "## Overview\n\nAdd a flag.\n\n"
    "## Implementation Plan\n\nEdit export.sh.\n\n"
    "## Testing Strategy\n\n### Manual QA\n\nRun it.\n\n"
    "## To-Do List\n\n- [ ] Parse\n- [ ] Test\n\n"
    "## Project Docs Update\n\nNone.\n";

std::string TaskText() {
  return std::string("# Task Flag\n\n## Original Request\n\nPlease.\n\n") + kPlan +
         "\n## Review Findings\n\n## Verdict\n";
}

Document Edited(std::string_view from, std::string_view to) {
  return Document(ReplaceAll(TaskText(), from, to));
}

/// "T1+ T2-": each item's id, and whether it is ticked.
std::string ItemsOf(const Document& document) {
  Strings items;
  for (const Item& item : document.Items()) items.push_back(item.id + (item.ticked ? "+" : "-"));
  return Join(items, " ");
}

std::string ProblemsOf(const Document& document, bool needs_open_item = true) {
  return Join(ProblemsWithPlan(document, needs_open_item), "; ");
}

TEST(DocumentTest, SettingAPartLeavesAllElseAsItWas) {
  Document document(TaskText());
  document.Set(Part::kOverview, "Add two.");
  EXPECT_EQ(document.Saved(), ReplaceAll(TaskText(), "Add a flag.", "Add two."));
}

TEST(DocumentTest, ANewPartGoesInItsPlace) {
  Document document(TaskText());
  document.Set(Part::kQuestions, "1. Why?");
  EXPECT_PRED2(Contains, document.text(),
               "Please.\n\n## Questions for you\n\n1. Why?\n\n## Overview");
  document.Remove(Part::kQuestions);
  EXPECT_EQ(document.Saved(), TaskText());
}

TEST(DocumentTest, AListDoesNotSwallowAnIndentedHeadingAfterIt) {
  Document document = Edited("## Verdict\n", "  ## Verdict\n\nMerge.\n");
  document.Set(Part::kFindings, "- One");
  EXPECT_EQ(document.Body(Part::kVerdict), "Merge.");

  document = Edited("Please.\n\n", "- Please.\n\n## Questions for you\n\n  ");
  document.Remove(Part::kQuestions);
  EXPECT_EQ(document.Body(Part::kOverview), "Add a flag.");
}

TEST(DocumentTest, EditsKeepTheLineEndsAndTheByteOrderMark) {
  const std::string saved = std::string(kByteOrderMark) + ReplaceAll(TaskText(), "\n", "\r\n");
  Document document(saved);
  document.Set(Part::kVerdict, "One.\nTwo.");
  EXPECT_EQ(document.Saved(), saved + "\r\nOne.\r\nTwo.\r\n");
}

TEST(DocumentTest, HeadingsAndBoxesInsideAFenceAreText) {
  const Document document = Edited("- [ ] Test", "```\n## Verdict\n- [ ] Sample\n```");
  EXPECT_EQ(document.Items().size(), 1U);
  EXPECT_PRED2(Contains, document.Body(Part::kToDo), "Sample");
}

TEST(DocumentTest, AFenceThatHidesThePartIsRefused) {
  Document document = Edited("None.", "```");
  EXPECT_PRED2(Contains, RefusalOf([&] { document.Set(Part::kVerdict, "Merge."); }),
               "never closed");
}

TEST(DocumentTest, IdsAreKeptAndNeverGivenTwice) {
  Document document = Edited("[ ] Test", "[x] [T2] Test\n  - [ ] Nested");
  EXPECT_EQ(document.AssignIds(5), 7);
  EXPECT_EQ(ItemsOf(document), "T6- T2+ T7-");
  EXPECT_EQ(document.AssignIds(0), 7);
  EXPECT_EQ(ItemsOf(document), "T6- T2+ T7-");
}

TEST(DocumentTest, TickingGoesByTheWholeId) {
  Document document = Edited("Parse\n- [ ] Test", "[T1] Parse\n- [ ] [T10] Test");
  document.Tick({"T1", "T10"}, true);
  document.Tick({"T1"}, false);
  EXPECT_EQ(ItemsOf(document), "T1- T10+");
}

TEST(PlanHashTest, IgnoresTicksFindingsLineEndsAndTrailingSpace) {
  const std::string plan = Document(TaskText()).Plan();
  EXPECT_EQ(Edited("[ ]", "[x]").Plan(), plan);
  EXPECT_EQ(Edited("## Verdict\n", "Looks fine.\n\n## Verdict\n\nMerge.\n").Plan(), plan);
  EXPECT_EQ(Edited("\n", "\r\n").Plan(), plan);
  EXPECT_EQ(Edited("flag.", "flag.  \t").Plan(), plan);
}

TEST(PlanHashTest, CoversEverySectionAboveTheFindings) {
  const std::string plan = Document(TaskText()).Plan();
  for (const char* words :
       {"Task Flag", "Please.", "a flag", "export", "Run it", "Parse", "None"}) {
    EXPECT_NE(Edited(words, "changed").Plan(), plan) << words;
  }
}

TEST(PlanHashTest, CoversABoxInsideAFence) {
  EXPECT_NE(Edited("None.", "```\n- [ ] a\n```").Plan(),
            Edited("None.", "```\n- [x] a\n```").Plan());
}

TEST(PlannerAnswerTest, APlanIsFoundHoweverItIsDressed) {
  const std::string plan = kPlan;
  for (const std::string& answer :
       {"Here it is.\n\n" + plan, "```markdown\n" + plan + "```",
        ReplaceAll(plan, "## Overview", "## 1. overview:"), ReplaceAll(plan, "## ", "### "),
        plan + "\n## Questions for you\n\nNone.\n"}) {
    EXPECT_EQ(ReadPlannerAnswer(answer).plan[Part::kOverview], "Add a flag.") << answer;
  }
}

TEST(PlannerAnswerTest, MissingSectionsAreNamed) {
  const PlannerAnswer answer = ReadPlannerAnswer(ReplaceAll(kPlan, "To-Do List", "Chores"));
  EXPECT_EQ(answer.missing, Strings{"## To-Do List"});
  EXPECT_TRUE(answer.plan.empty());
}

TEST(PlannerAnswerTest, ARealQuestionOutweighsAPlan) {
  const auto answer = ReadPlannerAnswer(std::string(kPlan) + "\n## Questions for you\n\nWhich?");
  EXPECT_EQ(answer.questions, "Which?");
  EXPECT_TRUE(answer.plan.empty());
}

TEST(PlannerAnswerTest, ThePlannerCannotWriteTheRequestOrTheVerdict) {
  Document document(TaskText());
  const std::string answer = std::string(kPlan) + "## Original Request\nNo.\n## Verdict\nMerge.\n";
  ApplyPlannerAnswer(ReadPlannerAnswer(answer), document);
  EXPECT_EQ(document.Saved(), TaskText());
}

TEST(PlannerAnswerTest, AnswersAreKeptUntilAPlanEndsTheQuestions) {
  Document document = Edited("## Overview", "## Questions for you\n\nRows? Yes.\n\n## Overview");
  ApplyPlannerAnswer(ReadPlannerAnswer("## Questions for you\n\nSorted?"), document);
  EXPECT_EQ(document.Body(Part::kQuestions), "Rows? Yes.\n\nSorted?");
  ApplyPlannerAnswer(ReadPlannerAnswer(kPlan), document);
  EXPECT_EQ(document.Saved(), TaskText());
}

TEST(ApprovalTest, TheTemplatesGuidanceIsNotAPlan) {
  const Document blank(ReadText(fs::path(BOTTEGA_SOURCE_DIR) / "profiles/templates/task.md"));
  for (const char* problem : {"no Overview", "Manual QA", "no unchecked item"}) {
    EXPECT_PRED2(Contains, ProblemsOf(blank), problem);
  }
  EXPECT_EQ(ProblemsOf(Document(TaskText())), "");
}

TEST(ApprovalTest, ManualQaIsWaivedOnlyWithAReason) {
  EXPECT_PRED2(Contains, ProblemsOf(Edited("Run it.", "Not needed.")), "Manual QA");
  EXPECT_EQ(ProblemsOf(Edited("Run it.", "Not needed: only comments change.")), "");
  EXPECT_EQ(ProblemsOf(Edited("### Manual QA\n\nRun it.", "Manual QA: not needed, it is prose.")),
            "");
}

TEST(ApprovalTest, AnUncheckedItemIsNeededOnlyTheFirstTime) {
  EXPECT_PRED2(Contains, ProblemsOf(Edited("[ ]", "[x]")), "no unchecked item");
  EXPECT_EQ(ProblemsOf(Edited("[ ]", "[x]"), false), "");
}

TEST(ApprovalTest, RefusesWhatWouldMakeThePlanAmbiguous) {
  EXPECT_PRED2(Contains, ProblemsOf(Edited("[ ]", "[ ] [T1]")), "have the id [T1]");
  EXPECT_PRED2(Contains, ProblemsOf(Edited("None.", "## Overview")), "twice");
  EXPECT_PRED2(Contains, ProblemsOf(Edited("Please.", "## Questions for you\nWhy?")), "still has");
  EXPECT_PRED2(Contains, ProblemsOf(Edited("Please.", "## Verdict")), "above the findings");
}

TEST(NarrowBoxTest, ABoxWithoutItsSpaceIsAnItemOfTheToDoList) {
  const std::string request = "## Original Request\n\n- [] as typed\n\n";
  Document document(request + "## To-Do List\n\n- [] One\n- [](link)\n- [] Two\n");
  EXPECT_EQ(document.AssignIds(0), 2);
  document.Tick({"T2"}, true);
  EXPECT_EQ(document.Saved(),
            request + "## To-Do List\n\n- [ ] [T1] One\n- [](link)\n- [x] [T2] Two\n");
}

}  // namespace
}  // namespace bottega::task
