// The input and the results of a check (a floor).
#pragma once

#include <functional>

#include "core/config/settings.hpp"
#include "core/engine/history.hpp"
#include "core/engine/stops.hpp"
#include "core/git/view.hpp"
#include "core/host/context.hpp"
#include "core/proof/suite/testing.hpp"
#include "core/system/masker.hpp"

namespace bottega::proof {

using engine::Answer;
using engine::Finding;
using engine::Proof;
using engine::Remark;

inline constexpr const char* kChange = "change";
inline constexpr const char* kConflicts = "conflicts";
inline constexpr const char* kContents = "contents";
inline constexpr const char* kTests = "tests";
inline constexpr const char* kQuickTests = "quick-tests";
inline constexpr const char* kKeptTests = "kept-tests";
inline constexpr const char* kNewTests = "new-tests";
inline constexpr const char* kReach = "reach";
inline constexpr const char* kMutants = "mutants";
inline constexpr const char* kLoosened = "loosened";
inline constexpr const char* kChecks = "checks";
/// The suite on the base, before an agent edits. For information only, so no route names it.
inline constexpr const char* kBaseTests = "base-tests";
/// Refuses while a finding of another floor is not accepted.
inline constexpr const char* kFindings = "findings";

/// The label of a floor that can say nothing, since the suite does not pass.
inline constexpr const char* kNotTried = "not-tried";

/// The label of `reach` when it could tell nothing of the changed code.
inline constexpr const char* kNotMeasured = "not-measured";

inline constexpr const char* kFlaky = "flaky";
inline constexpr const char* kCannotStart = "cannot-start";

/// The label of `tests` in a project that has none yet.
inline constexpr const char* kNoTests = "no-tests";

/// A line of a file, as the work has it.
struct Place {
  std::string path;
  std::size_t line = 0;
};
BOOST_DESCRIBE_STRUCT(Place, (), (path, line))

/// Work that is to be proved, and all that proving it needs.
struct FloorInput {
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
  /// The text whose list "Tests that change" accepts findings beforehand.
  std::function<std::string()> plan = [] { return std::string(); };
  Strings test_folders;             ///< In addition to those in the settings.
  Strings included;                 ///< The .worktreeinclude files that the worktree was given.
  std::string delivered;            ///< The commit in the work's pull request, if it has one.
  Strings unseen_conflicts;         ///< Merge conflicts that no agent has worked on yet.
  std::string way_past_red_base;    ///< A hint on how to go on when the base's tests fail.
  bool was_left_as_it_was = false;  ///< The last agent that was to edit changed nothing.
  Strings edited_submodules;        ///< Submodules with uncommitted changes.
  bool holds_foreign_code = false;  ///< If so, setup_cmd gets no forge token.
  /// The task, story or campaign that the work belongs to. Empty if it ends with this command.
  std::string id;
  /// Whether a pass may reuse earlier setup and build output, because a clean run decides later.
  bool may_reuse = false;
  bool is_thorough = false;  ///< Every mutant is tried, however long that takes.

  std::vector<Finding> findings;
  bool findings_were_seen = true;  ///< A reviewer has seen all the open findings.

  const std::string& owner() const { return id.empty() ? testing.id() : id; }
  const git::Git& git() const { return testing.repository().git(); }
  std::vector<git::Change> Changes() const { return testing.ChangesBetween(base_tree, tree); }
  Reporter& reporter() const { return context.reporter; }
};

/// The node adds the floor's name and the subject to these.
inline Proof Passed(const std::string& detail, const std::string& label = "passed") {
  return {.answer = Answer::kPass, .label = label, .detail = detail};
}

/// The pass of a check that had nothing to go on.
inline Proof Neutral(const std::string& detail, const std::string& label = "passed") {
  Proof proof = Passed(detail, label);
  proof.is_neutral = true;
  return proof;
}

inline Proof Refusal(const std::string& label, const std::string& detail) {
  return {.answer = Answer::kRefuse, .label = label, .detail = detail};
}

}  // namespace bottega::proof
