// A repository's .atdd-pipeline.json.
#pragma once

#include "core/config/merge_rules.hpp"
#include "core/system/text.hpp"

namespace bottega::atdd {

BOOST_DEFINE_ENUM_CLASS(Mode, kSequential, kWorkflow)
BOOST_DEFINE_ENUM_CLASS(ReviewerMode, kParallel, kSequential)

struct TrackerChoice {
  std::string kind;
  std::string repo;
};
BOOST_DESCRIBE_STRUCT(TrackerChoice, (), (kind, repo))

/// Paths relative to the repository's root.
struct Places {
  std::string specs = "specs/";
  std::map<std::string, std::string> tests{
      {"use-case", "tests/use-case/"}, {"e2e", "tests/e2e/"}, {"ui", "tests/ui/"}};
  std::string context = "CONTEXT.md";
  std::string adr = "docs/adr/";
};
BOOST_DESCRIBE_STRUCT(Places, (), (specs, tests, context, adr))

struct Reviewers {
  ReviewerMode mode = ReviewerMode::kParallel;
};
BOOST_DESCRIBE_STRUCT(Reviewers, (), (mode))

struct Pipeline {
  int version = 1;
  TrackerChoice tracker;
  Places paths;
  std::string commits = "conventional";
  Reviewers reviewers;
  Mode stage3_mode = Mode::kSequential;
  std::string trunk_branch;
  std::string integration_branch_pattern = "atdd/{us_slug}/integration";
  std::optional<MergeRules> auto_merge;  ///< If unset, the rules in bottega.json apply.

  std::string SpecFolderOf(const std::string& slug) const;
  std::string IntegrationBranchOf(const std::string& slug) const;
  Strings TestFolders() const;
};
BOOST_DESCRIBE_STRUCT(Pipeline, (),
                      (version, tracker, paths, commits, reviewers, stage3_mode, trunk_branch,
                       integration_branch_pattern, auto_merge))

/// Returns the defaults if the checkout has no .atdd-pipeline.json.
Pipeline LoadPipeline(const fs::path& checkout);

}  // namespace bottega::atdd
