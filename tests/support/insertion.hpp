// What must hold when an agent's text goes into task.md. The properties and the fuzzer share it.
#pragma once

#include "core/markdown/embed.hpp"
#include "core/task/plan.hpp"

namespace bottega::task {

/// The title and text of each section, the user's own included, but for the parts from `first` to
/// `last`.
inline Strings SectionsOutside(const Document& document, Part first, Part last) {
  const std::string& text = document.text();
  std::vector<markdown::Heading> headings = markdown::ReadOutline(text).headings;
  std::erase_if(headings, [](const markdown::Heading& heading) { return heading.level > 2; });
  Strings sections;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const std::optional<Part> part = PartTitled(headings[i].title);
    if (part >= first && part <= last) continue;
    const std::size_t end = i + 1 < headings.size() ? headings[i + 1].begin : text.size();
    const std::string body = text.substr(headings[i].body, end - headings[i].body);
    sections.push_back(headings[i].title + "\n" + std::string(TrimEnd(body)));
  }
  return sections;
}

/// Puts `text` into `part`, saves and reads again. Says what that harmed; empty if nothing.
inline std::string HarmOfInserting(const Document& before, Part part, std::string_view text) {
  const std::string body = markdown::Contained(text);
  Document edited = before;
  edited.Set(part, body);
  Document after(edited.Saved());
  if (SectionsOutside(after, part, part) != SectionsOutside(before, part, part)) {
    return "another section changed";
  }
  if (part >= Part::kFindings && after.Plan() != before.Plan()) return "the plan changed";
  if (Trim(after.Body(part)) != Trim(body)) return "the text does not read back";
  after.Set(part, body);  // As after a crash.
  return after.Saved() == edited.Saved() ? "" : "inserting it again changed the document";
}

/// The same for a planner's whole answer, which may write the questions and the plan.
inline std::string HarmOfPlanning(const Document& before, std::string_view message) {
  const PlannerAnswer answer = ReadPlannerAnswer(message);
  if (!answer.missing.empty()) return "";
  Document after = before;
  ApplyPlannerAnswer(answer, after);
  // A document widens a to-do item's box that was typed as "[]".
  const auto widened = [](std::string_view body) { return ReplaceAll(Trim(body), "[]", "[ ]"); };
  for (const auto& [part, body] : answer.plan) {
    if (widened(after.Body(part)) != widened(body)) return TitleOf(part) + " does not read back";
  }
  const bool is_same = SectionsOutside(after, Part::kQuestions, Part::kCommit) ==
                       SectionsOutside(before, Part::kQuestions, Part::kCommit);
  return is_same ? "" : "a section outside the plan changed";
}

}  // namespace bottega::task
