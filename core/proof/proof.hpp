// What a floor is given, and what it answers.
#pragma once

#include <functional>

#include "core/config/settings.hpp"
#include "core/engine/history.hpp"
#include "core/git/view.hpp"
#include "core/host/context.hpp"
#include "core/proof/suite/testing.hpp"
#include "core/system/masker.hpp"

namespace bottega::proof {

using engine::Answer;
using engine::Finding;
using engine::Proof;

inline constexpr const char* kChange = "change";
inline constexpr const char* kConflicts = "conflicts";
inline constexpr const char* kContents = "contents";
inline constexpr const char* kTests = "tests";
inline constexpr const char* kQuickTests = "quick-tests";
inline constexpr const char* kKeptTests = "kept-tests";
inline constexpr const char* kNewTests = "new-tests";
inline constexpr const char* kChecks = "checks";
/// The suite on the base, before an agent edits. It informs, so no route names it.
inline constexpr const char* kBaseTests = "base-tests";
/// Refuses while a finding of another floor is not accepted.
inline constexpr const char* kFindings = "findings";

/// The label of a floor that can say nothing, since the suite does not pass.
inline constexpr const char* kNotTried = "not-tried";

/// The label of `tests` in a project that has none yet.
inline constexpr const char* kNoTests = "no-tests";
/// The reason to stop when the suite cannot pass on the base.
inline constexpr const char* kRedBase = "red-base";

/// Work that is to be proved, and all that proving it needs.
struct Trial {
  Context& context;
  Testing& testing;
  const Masker& masker;
  Settings settings;
  git::Tip base;
  std::string base_tree;
  std::string head;  ///< The work's last commit.
  std::string tree;  ///< The work, committed or not.
  fs::path log_dir;

  /// What the person asked for. Reading it may take the network.
  std::function<std::string()> request = [] { return std::string(); };
  Strings test_folders;             ///< Beside those that the settings know.
  Strings included;                 ///< The files that its worktree was given.
  std::string delivered;            ///< The commit in its pull request, if it has one.
  Strings unseen_conflicts;         ///< Of a merge that no agent has worked on yet.
  std::string way_past_red_base;    ///< For a hint, if the process has one.
  bool was_left_as_it_was = false;  ///< By the last agent that was to edit it.
  Strings edited_submodules;        ///< With changes that are not committed inside them.
  bool holds_foreign_code = false;  ///< Then setup_cmd gets no forge token for it.
  /// The task, story or campaign that the work belongs to. Empty if it ends with this command.
  std::string id;
  /// Whether a pass may rest on reuse, because a clean run decides later.
  bool may_reuse = false;

  std::vector<Finding> findings;
  bool findings_were_seen = true;  ///< By a reviewer.

  const std::string& owner() const { return id.empty() ? testing.id() : id; }
  const git::Git& git() const { return testing.repository().git(); }
  std::vector<git::Change> Changes() const { return testing.ChangesBetween(base_tree, tree); }
  Reporter& reporter() const { return context.reporter; }
};

/// The node adds the floor's name and the subject to these.
inline Proof Passed(const std::string& detail, const std::string& label = "passed") {
  return {.answer = Answer::kPass, .label = label, .detail = detail};
}

inline Proof Refusal(const std::string& label, const std::string& detail) {
  return {.answer = Answer::kRefuse, .label = label, .detail = detail};
}

}  // namespace bottega::proof
