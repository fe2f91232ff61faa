#include "core/atdd/spec.hpp"

#include <fmt/core.h>

#include "core/markdown/outline.hpp"
#include "core/markdown/sections.hpp"
#include "core/node/questions.hpp"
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

/// The milestone's name without list or heading markers. Empty if the section names none.
std::string MilestoneIn(std::string_view body) {
  std::string name = FirstLineOf(body);
  const std::size_t marks = name.find_first_not_of("-*+#");
  if (marks == std::string::npos) return "";
  if (name[marks] == ' ') name.erase(0, marks + 1);
  const std::string word = Lowercase(name.substr(0, name.find_last_not_of('.') + 1));
  return Has(Strings{"", "—", "–", "none", "(none)", "_none_", "*none*", "n/a", "na", "tbd"}, word)
             ? ""
             : name;
}

bool IsHidden(const fs::path& file) { return file.filename().string().starts_with('.'); }

}  // namespace

const Strings& ContextTitles() {
  static const Strings titles{"Actor",          "Goal",      "Action",   "User story",
                              "Business rules", "Non-goals", "Milestone"};
  return titles;
}

bool IsContextTitle(const std::string& title) {
  return HeadsQuestions(title) ||
         std::ranges::count(ContextTitles(), markdown::KeyOf(title), markdown::KeyOf) > 0;
}

StoryContext ReadContext(std::string_view text) {
  std::map<std::string, std::string> bodies;
  for (const markdown::Section& section : markdown::SectionsOf(text, IsContextTitle)) {
    bodies[markdown::KeyOf(section.title)] = Trim(section.body);
  }
  StoryContext context{.goal = FirstLineOf(bodies["goal"]),
                       .goal_text = bodies["goal"],
                       .user_story = bodies["userstory"],
                       .rules = bodies["businessrules"],
                       .milestone = MilestoneIn(bodies["milestone"])};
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
    if (!IsFeatureFile(file) || IsHidden(file) || !fs::is_regular_file(file)) continue;
    RequireUtf8(file.filename().string(), "the name of a feature file");
    features[file.filename()] = ReadText(file, kSpecFileBytes);
  }
  return features;
}

void RequireNoFeatureBelow(const fs::path& folder) {
  for (const fs::path& inner : ListDirectory(folder)) {
    if (IsHidden(inner) || !fs::is_directory(fs::symlink_status(inner))) continue;
    for (const fs::path& file : fs::recursive_directory_iterator(inner)) {
      if (!IsFeatureFile(file) || IsHidden(file)) continue;
      throw Refused(file.string() + " is in a subfolder, where it would not be read",
                    "move it to " + folder.string());
    }
  }
}

std::string DigestOfSpecIn(const fs::path& folder) {
  std::string digests;
  for (const fs::path& file : ListDirectory(folder)) {
    const bool is_spec =
        file.filename() == kContextFile || (IsFeatureFile(file) && !IsHidden(file));
    if (is_spec && fs::is_regular_file(file))
      digests += Sha256(file.filename().string()) + Sha256(TrimEnd(Normalized(ReadBytes(file))));
  }
  return digests.empty() ? "" : Sha256(digests);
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
  RequireNoFeatureBelow(folder);
  const Features features = ReadFeatures(folder);
  try {
    spec.scenarios = CheckedScenarios(features, profiles);
  } catch (const Error& error) {
    throw Refused(fmt::format("in {}, {}", folder.string(), error.what()), error.hint());
  }
  spec.sha256 = DigestOfSpecIn(folder);
  return spec;
}

std::string TextIn(const fs::path& file) {
  return fs::exists(file) ? ReadText(file, kSpecFileBytes) : "";
}

}  // namespace bottega::atdd
