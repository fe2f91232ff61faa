#include "core/task/plan.hpp"

#include <set>

#include <fmt/core.h>

#include "core/markdown/embed.hpp"
#include "core/markdown/sections.hpp"
#include "core/node/questions.hpp"
#include "core/system/lines.hpp"

namespace bottega::task {
namespace {

constexpr std::string_view kManualQa = "manualqa";
constexpr std::string_view kNotNeeded = "notneeded";

bool IsPlanPart(Part part) { return part >= Part::kOverview && part <= Part::kCommit; }

bool SaysNoChange(const std::string& title) {
  return Has(Strings{"nochangeneeded", "nochangesneeded", "nochangeisneeded"},
             markdown::KeyOf(title));
}

/// The planner has no verdict but that nothing needs changing, so that stands for it here.
std::optional<Part> PartMeantBy(const std::string& title) {
  if (HeadsQuestions(title)) return Part::kQuestions;
  if (SaysNoChange(title)) return Part::kVerdict;
  const std::optional<Part> part = PartTitled(title);
  return part == Part::kVerdict ? Part::kFindings : part;
}

std::map<Part, std::string> PartsOf(std::string_view message) {
  const auto is_part = [](const std::string& title) { return PartMeantBy(title).has_value(); };
  const auto is_wanted = [](const std::string& title) {
    return PartMeantBy(title) != Part::kRequest && PartMeantBy(title) != Part::kFindings;
  };
  std::map<Part, std::string> parts;
  for (const markdown::Section& section : markdown::SectionsOf(message, is_part, is_wanted)) {
    parts[*PartMeantBy(section.title)] += section.body;
  }
  for (auto& [part, body] : parts) body = markdown::Contained(body);
  return parts;
}

/// "Not needed" counts only with a reason.
bool SaysSomething(std::string_view text) {
  const std::string key = markdown::KeyOf(markdown::Visible(text));
  return !markdown::Visible(text).empty() && key != kNotNeeded;
}

bool HasManualQa(const std::string& testing) {
  const auto is_manual_qa = [](const std::string& title) {
    return markdown::KeyOf(title).starts_with(kManualQa);
  };
  for (const markdown::Heading& bold : markdown::BoldLinesIn(testing, is_manual_qa)) {
    if (SaysSomething(testing.substr(bold.body))) return true;
  }
  const std::vector<markdown::Heading> headings = markdown::ReadOutline(testing).headings;
  for (auto heading = headings.begin(); heading != headings.end(); ++heading) {
    if (!is_manual_qa(heading->title)) continue;
    const auto next = std::find_if(heading + 1, headings.end(), [&](const auto& other) {
      return other.level <= heading->level;
    });
    const std::size_t end = next == headings.end() ? testing.size() : next->begin;
    if (SaysSomething(testing.substr(heading->body, end - heading->body))) return true;
  }
  const std::string visible = markdown::Visible(testing);
  for (std::string_view rest = visible; !rest.empty();) {
    std::string key = markdown::KeyOf(TakeLine(rest));
    if (key.starts_with(kManualQa)) key.erase(0, kManualQa.size());
    if (key.starts_with("is")) key.erase(0, 2);
    if (key.starts_with(kNotNeeded) && key.size() > kNotNeeded.size()) return true;
  }
  return false;
}

void CheckLayout(const Document& document, Strings& problems) {
  std::set<Part> seen;
  for (const Part part : document.Parts()) {
    const bool is_below = seen.contains(Part::kFindings) || seen.contains(Part::kVerdict);
    if (!seen.insert(part).second) {
      problems.push_back(fmt::format("it has \"## {}\" twice", TitleOf(part)));
    } else if (is_below && part < Part::kFindings) {
      problems.push_back(fmt::format("\"## {}\" must be above the findings", TitleOf(part)));
    }
  }
}

void CheckItems(const Document& document, bool needs_open_item, Strings& problems) {
  const std::vector<Item> items = document.Items();
  if (items.empty() || (needs_open_item && std::ranges::all_of(items, &Item::ticked))) {
    problems.emplace_back("its To-Do List has no unchecked item (\"- [ ] ...\")");
  }
  // Pasted from a web page, such a line looks like an item, but Markdown takes it for text.
  const std::string list = document.Body(Part::kToDo);
  if (Contains(list, "\u00A0[ ]") || Contains(list, "[ ]\u00A0")) {
    problems.emplace_back("a to-do item has a no-break space beside its box; type a plain one");
  }
  std::set<std::string> ids;
  for (const Item& item : items) {
    if (item.id.empty() || ids.insert(item.id).second) continue;
    problems.push_back(fmt::format("two to-do items have the id [{}]; delete one's id", item.id));
  }
}

}  // namespace

PlannerAnswer ReadPlannerAnswer(std::string_view message) {
  std::map<Part, std::string> parts = PartsOf(message);
  if (parts.empty()) parts[Part::kQuestions] = QuestionsIn(message, false);
  Strings missing;
  for (const Part part : {Part::kOverview, Part::kImplementation, Part::kTesting, Part::kToDo}) {
    if (parts[part].empty()) missing.push_back("## " + TitleOf(part));
  }
  // A whole plan followed by "Questions for you: none" asks nothing.
  const std::string questions = parts[Part::kQuestions];
  const bool asks = markdown::AsksAnything(questions);
  if (!questions.empty() && (asks || !missing.empty())) return {.questions = questions};
  if (!missing.empty() && !parts[Part::kVerdict].empty())
    return {.no_change = parts[Part::kVerdict]};
  if (!missing.empty()) return {.missing = missing};

  if (parts[Part::kDocs].empty()) parts[Part::kDocs] = "None.";
  std::erase_if(parts, [](const auto& entry) { return !IsPlanPart(entry.first); });
  return {.plan = parts};
}

void ApplyPlannerAnswer(const PlannerAnswer& answer, Document& document) {
  if (!answer.plan.empty()) {
    document.Remove(Part::kQuestions);
    document.Remove(Part::kCommit);
    for (const auto& [part, body] : answer.plan) document.Set(part, body);
    return;
  }
  const std::string earlier = document.Body(Part::kQuestions);
  if (earlier.ends_with(answer.questions)) return;
  const std::string all = earlier.empty() ? answer.questions : earlier + "\n\n" + answer.questions;
  document.Set(Part::kQuestions, markdown::Contained(all));
}

Strings ProblemsWithPlan(const Document& document, bool needs_open_item) {
  Strings problems;
  if (!markdown::Visible(document.Body(Part::kQuestions)).empty()) {
    problems.emplace_back("it still has \"## Questions for you\"");
  }
  if (markdown::Visible(document.Body(Part::kOverview)).empty()) {
    problems.emplace_back("it has no Overview");
  }
  if (!HasManualQa(document.Body(Part::kTesting))) {
    problems.emplace_back(
        "its Testing Strategy has no \"### Manual QA\" scenario, nor \"Not needed\" and why");
  }
  CheckItems(document, needs_open_item, problems);
  CheckLayout(document, problems);
  return problems;
}

void WritePlanFromRequest(Document& document) {
  document.Set(Part::kOverview, "The Original Request is the whole plan.");
  document.Set(Part::kImplementation, "The smallest change that meets the request.");
  document.Set(Part::kTesting,
               "A test for each behaviour that changes, where the project has such tests.\n\n"
               "### Manual QA\n\nTry what the request asks for, as a user would.");
  document.Set(Part::kToDo, "- [ ] Do all that the Original Request asks");
  document.Set(Part::kDocs, "Whatever the change makes untrue.");
}

}  // namespace bottega::task
