// specs/<slug>/: the files that a person approves.
#pragma once

#include "core/atdd/scenarios.hpp"

namespace bottega::atdd {

inline constexpr const char* kContextFile = "context.md";
inline constexpr const char* kReviewFile = "review.md";
inline constexpr const char* kQuestionsFile = "questions.md";
inline constexpr std::size_t kMostScenarios = 500;

/// What bottega reads in context.md.
struct StoryContext {
  std::string goal;  ///< The first line of the Goal section.
  std::string goal_text;
  std::string user_story;
  std::string rules;
  std::string milestone;
  Strings missing;  ///< The required headings that are absent or have no text.
};

/// The headings that context.md may have.
const Strings& ContextTitles();
/// Whether `title` is one of ContextTitles(), or heads a list of questions.
bool IsContextTitle(const std::string& title);
StoryContext ReadContext(std::string_view text);

bool IsFeatureFile(const fs::path& file);
/// Reads the feature files directly in `folder`.
Features ReadFeatures(const fs::path& folder);
void RequireNoFeatureBelow(const fs::path& folder);
/// A hash of context.md and the feature files that ignores line endings. Empty if there are none.
std::string DigestOfSpecIn(const fs::path& folder);
/// As ScenariosOf, but also refuses a story with no scenario, or too many.
std::vector<Scenario> CheckedScenarios(const Features& features, const fs::path& profiles);

struct Spec {
  std::string context_text;
  StoryContext context;
  std::vector<Scenario> scenarios;
  std::string review;  ///< The text of review.md. Empty if there is none.
  std::string sha256;
};

/// Refuses an incomplete or invalid spec, saying what is wrong.
Spec ReadSpec(const fs::path& folder, const fs::path& profiles);

/// The file's text, or "" if the file is missing.
std::string TextIn(const fs::path& file);

}  // namespace bottega::atdd
