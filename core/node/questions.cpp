#include "core/node/questions.hpp"

#include "core/markdown/embed.hpp"
#include "core/markdown/outline.hpp"
#include "core/markdown/sections.hpp"

namespace bottega {
namespace {

void AddSection(const fs::path& file, const std::string& section) {
  const std::string earlier(fs::exists(file) ? TrimEnd(ReadText(file)) : "");
  if (earlier.ends_with(TrimEnd(section))) return;
  WriteFile(file, (earlier.empty() ? "" : earlier + "\n\n") + std::string(TrimEnd(section)) + "\n",
            Durability::kSynced);
}

bool EndsInQuestionMark(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t*_") + 1);
  return line.ends_with('?') || line.ends_with("？") || line.ends_with("؟");
}

}  // namespace

bool HeadsQuestions(const std::string& title) {
  const std::string key = markdown::KeyOf(title);
  return key.ends_with("questionsforyou") || key == "questionforyou" || key == "questions" ||
         key == "clarifyingquestions";
}

bool HasOwnHeadings(std::string_view message) {
  const std::vector<markdown::Heading> headings = markdown::ReadOutline(message).headings;
  const auto asks = [](const markdown::Heading& one) {
    return HeadsQuestions(one.title) || EndsInQuestionMark(one.title);
  };
  // A title above the questions makes no document, nor do the headings of single questions.
  const auto first = std::ranges::find_if(headings, asks);
  if (first == headings.end()) return !headings.empty();
  const auto is_own = [&](const auto& one) {
    return one.level <= first->level && !asks(one) && one.level > 1;
  };
  return std::ranges::any_of(headings, is_own);
}

std::string QuestionsIn(std::string_view message, bool has_product, const Strings& titles) {
  const auto is_known = [&](const std::string& title) {
    return HeadsQuestions(title) ||
           std::ranges::count(titles, markdown::KeyOf(title), markdown::KeyOf) > 0;
  };
  const std::vector<markdown::Section> sections = markdown::SectionsOf(message, is_known);
  for (const markdown::Section& section : sections) {
    if (!HeadsQuestions(section.title)) continue;
    if (!has_product || markdown::AsksAnything(section.body))
      return markdown::Contained(section.body);
  }
  if (has_product || !sections.empty()) return {};
  return std::ranges::any_of(Split(message, '\n'), EndsInQuestionMark)
             ? markdown::Contained(message)
             : "";
}

void AddQuestions(const fs::path& file, const std::string& questions) {
  AddSection(file, "## Questions for you\n\n" + questions);
}

void AddAnswers(const fs::path& file, const std::string& answers) {
  RequireUtf8(answers, "the answer");
  AddSection(file, "## Answers\n\n" + markdown::Verbatim(answers));
}

}  // namespace bottega
