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
  std::string goal;  ///< The section's first line.
  std::string goal_text;
  std::string user_story;
  std::string rules;
  std::string milestone;
  Strings missing;  ///< What it needs and lacks.
};

/// The headings that context.md may have.
const Strings& ContextTitles();
/// One of those, or the heading of questions.
bool IsContextTitle(const std::string& title);
StoryContext ReadContext(std::string_view text);

bool IsFeatureFile(const fs::path& file);
/// Those directly in `folder`.
Features ReadFeatures(const fs::path& folder);
void RequireNoFeatureBelow(const fs::path& folder);
/// Of the context and the features, however their lines end; empty if there are none.
std::string DigestOfSpecIn(const fs::path& folder);
/// Also refuses a story with no scenario, or too many.
std::vector<Scenario> CheckedScenarios(const Features& features, const fs::path& profiles);

struct Spec {
  std::string context_text;
  StoryContext context;
  std::vector<Scenario> scenarios;
  std::string review;  ///< Empty when there is none.
  std::string sha256;
};

/// Refuses one that is not whole, naming what is wrong.
Spec ReadSpec(const fs::path& folder, const fs::path& profiles);

/// Empty when the file is missing.
std::string TextIn(const fs::path& file);

}  // namespace bottega::atdd
