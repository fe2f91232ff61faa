#include "core/atdd/spec.hpp"

#include <fmt/core.h>

#include "core/markdown/outline.hpp"
#include "core/markdown/sections.hpp"
#include "core/system/error.hpp"
#include "core/system/hash.hpp"

namespace bottega::atdd {
namespace {

constexpr std::size_t kRequiredTitles = 5;
constexpr std::size_t kSpecFileBytes = 4 * kMebibyte;

std::string FirstLineOf(std::string_view body) {
  const Strings lines = Split(markdown::Visible(body), '\n');
  return lines.empty() ? "" : OneLine(lines.front());
}

}  // namespace

const Strings& ContextTitles() {
  static const Strings titles{"Actor",          "Goal",      "Action",   "User story",
                              "Business rules", "Non-goals", "Milestone"};
  return titles;
}

StoryContext ReadContext(std::string_view text) {
  const auto is_known = [](const std::string& title) {
    const std::string key = markdown::KeyOf(title);
    return key == "questionsforyou" ||
           std::ranges::count(ContextTitles(), key, markdown::KeyOf) > 0;
  };
  std::map<std::string, std::string> bodies;
  for (const markdown::Section& section : markdown::SectionsOf(text, is_known)) {
    bodies[markdown::KeyOf(section.title)] = Trim(section.body);
  }
  StoryContext context{.goal = FirstLineOf(bodies["goal"]),
                       .goal_text = bodies["goal"],
                       .user_story = bodies["userstory"],
                       .rules = bodies["businessrules"],
                       .milestone = FirstLineOf(bodies["milestone"])};
  if (Has(Strings{"", "none", "na", "tbd"}, markdown::KeyOf(context.milestone)) &&
      context.milestone.find_first_of("0123456789") == std::string::npos) {
    context.milestone.clear();
  }
  for (std::size_t i = 0; i < kRequiredTitles; ++i) {
    const std::string& title = ContextTitles()[i];
    if (FirstLineOf(bodies[markdown::KeyOf(title)]).empty())
      context.missing.push_back("## " + title);
  }
  return context;
}

bool IsFeatureFile(const fs::path& file) {
  return Lowercase(file.extension().string()) == ".feature";
}

Features ReadFeatures(const fs::path& folder) {
  Features features;
  for (const fs::path& file : ListDirectory(folder)) {
    // Editors and file managers keep hidden files of their own beside the real ones.
    const bool is_hidden = file.filename().string().starts_with('.');
    if (!IsFeatureFile(file) || is_hidden || !fs::is_regular_file(file)) continue;
    RequireUtf8(file.filename().string(), "the name of a feature file");
    features[file.filename()] = ReadText(file, kSpecFileBytes);
  }
  return features;
}

std::vector<Scenario> CheckedScenarios(const Features& features, const fs::path& profiles) {
  std::vector<Scenario> scenarios = ScenariosOf(features, profiles);
  if (scenarios.empty()) throw Refused("there is no scenario in any *.feature file", "write one");
  if (scenarios.size() > kMostScenarios) {
    throw Refused(fmt::format("there are {} scenarios, and a story holds at most {}",
                              scenarios.size(), kMostScenarios),
                  "split the story");
  }
  return scenarios;
}

Spec ReadSpec(const fs::path& folder, const fs::path& profiles) {
  Spec spec{.context_text = TextIn(folder / kContextFile), .review = TextIn(folder / kReviewFile)};
  spec.context = ReadContext(spec.context_text);
  if (!spec.context.missing.empty()) {
    throw Refused(fmt::format("{} lacks {}", (folder / kContextFile).string(),
                              Join(spec.context.missing, ", ")),
                  "add that, or delete the file to have it written again");
  }
  const Features features = ReadFeatures(folder);
  try {
    spec.scenarios = CheckedScenarios(features, profiles);
  } catch (const Error& error) {
    throw Refused(fmt::format("in {}, {}", folder.string(), error.what()), error.hint());
  }
  std::string digests = Sha256(TrimEnd(spec.context_text));
  for (const auto& [name, text] : features) digests += Sha256(name) + Sha256(TrimEnd(text));
  spec.sha256 = Sha256(digests);
  return spec;
}

std::string TextIn(const fs::path& file) {
  return fs::exists(file) ? ReadText(file, kSpecFileBytes) : "";
}

}  // namespace bottega::atdd
