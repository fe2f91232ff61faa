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

}  // namespace

std::string QuestionsIn(std::string_view message, bool has_product, const Strings& titles) {
  const auto is_known = [&](const std::string& title) {
    const std::string key = markdown::KeyOf(title);
    return key == kQuestionsKey || std::ranges::count(titles, key, markdown::KeyOf) > 0;
  };
  for (const markdown::Section& section : markdown::SectionsOf(message, is_known)) {
    if (markdown::KeyOf(section.title) != kQuestionsKey) continue;
    if (!has_product || markdown::AsksAnything(section.body))
      return markdown::Contained(section.body);
  }
  return {};
}

void AddQuestions(const fs::path& file, const std::string& questions) {
  AddSection(file, "## Questions for you\n\n" + questions);
}

void AddAnswers(const fs::path& file, const std::string& answers) {
  RequireUtf8(answers, "the answer");
  AddSection(file, "## Answers\n\n" + markdown::Verbatim(answers));
}

}  // namespace bottega
