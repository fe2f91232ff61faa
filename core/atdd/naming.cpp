#include "core/atdd/naming.hpp"

#include <fmt/format.h>

#include "core/atdd/folder.hpp"
#include "core/markdown/sections.hpp"
#include "core/node/session.hpp"

namespace bottega::atdd {
namespace {

/// "fill-cart" from "As a shopper, I want to fill a cart, so that ...".
std::string StemOf(const std::string& story) {
  constexpr std::size_t kStemBytes = 32;
  constexpr std::size_t kMostWords = 4;
  std::string text = Lowercase(Trim(markdown::WithoutFrontMatter(story)));
  const std::size_t wish = text.find("i want ");
  if (wish != std::string::npos) text.erase(0, wish + std::string_view("i want ").size());
  text = text.substr(0, std::min(text.find_first_of(",.\n"), text.find(" so that")));

  Strings words = Split(Slug(text, text.size()), '-');
  std::erase_if(words, [](const std::string& word) {
    return Has(Strings{"a", "an", "the", "to", "my"}, word);
  });
  words.resize(std::min(words.size(), kMostWords));
  const std::string stem = Slug(Join(words, " "), kStemBytes);
  return stem.empty() ? "story" : stem;
}

}  // namespace

std::string ProposeName(Context& context, const git::Repository& repository,
                        const std::string& story, const std::string& issue) {
  if (!issue.empty()) return Slug("issue " + issue, 40);
  RequireUtf8(story, "the story");
  const std::string told(Trim(Printable(Normalized(story))));
  // Mask secrets first: once lowercased or cut short, a secret would no longer be recognized.
  const std::string stem = StemOf(Session(context, repository).masker().Mask(told));
  for (int n = 1;; ++n) {
    std::string name = n == 1 ? stem : fmt::format("{}-{}", stem, n);
    const Folder folder(context, repository, StoryDirectory(context.paths, repository, name));
    const State& state = folder.state();
    if (!state.opened || (state.told.text == told && !state.is_removed)) return name;
  }
}

}  // namespace bottega::atdd
