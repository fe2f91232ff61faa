// The one way in which bottega opens a pull request, and writes its body.
#pragma once

#include "core/forge/forge.hpp"
#include "core/node/node.hpp"
#include "core/node/session.hpp"
#include "core/proof/evidence.hpp"

namespace bottega {

/// A warning at the top of a pull request's body.
struct Caveat {
  std::string lead;    ///< bottega's own words.
  std::string detail;  ///< Text from an agent or a tool, which is quoted.
};

/// A pull request's body. The parts appear in this order.
struct Body {
  std::vector<Caveat> caveats;
  std::string alarm;             ///< A section that says that the work is incomplete.
  proof::Disclosure disclosure;  ///< Findings appear here; the rest goes with the evidence.
  /// The only part in which a keyword closes an issue, or a mention notifies. An agent's words in
  /// it must have been through markdown::Inert.
  std::string opening;
  std::string account;  ///< The author's final message.
  std::optional<proof::Evidence> evidence;
  Strings objections;
  std::map<std::string, Performer> performers;
  Strings left_out;  ///< Files in the worktree that were not committed.
  std::string closing;
  Strings with_no_ci;  ///< The gathered pieces that were merged with no CI.

  /// For a pull request that gathers landed work. `name` is Markdown.
  void AddPiece(const Progress& piece, const std::string& name) {
    disclosure.Gather(piece.disclosure);
    if (piece.had_no_ci()) with_no_ci.push_back(name);
  }
};

/// The parts of a body that come from the node's progress, for a commit whose tree is `tree`.
Body BodyOf(Node& node, const std::string& tree);

std::string TextOf(const Body& body);

/// Untrusted text under a heading, clipped so that several fit a forge's 65,536 characters.
std::string BodySection(const std::string& title, const std::string& text,
                        std::size_t most_bytes = 9000);

struct Proposal {
  std::string title;
  Body body;
  bool draft = false;
  fs::path authors_run;  ///< The agent run that may have filled in the pull request template.
};

/// The folder of the last run of the agent that wrote the work. Empty if there is none.
fs::path AuthorsRunOf(const Node& node);

/// The pull request from one branch to another, whether or not it exists yet.
class BranchPull {
 public:
  /// Looks up the `known` pull request, or else the open or last merged one from `head`.
  BranchPull(const Session& session, Forge forge, std::string head, std::string base,
             const std::optional<Proposed>& known = {});

  const std::optional<sdk::Pull>& found() const { return found_; }
  bool is_open() const { return found_ && found_->state == sdk::PullState::kOpen; }
  bool is_merged() const { return found_ && found_->state == sdk::PullState::kMerged; }

  /// Forgets the pull request that was found, if it is for other work, so Ensure opens a new one.
  void Disregard() { found_.reset(); }

  /// Opens the pull request, with secrets masked. If it is open already, rewrites only bottega's
  /// part of the body, and keeps what people added around that.
  const sdk::Pull& Ensure(const Proposal& proposal);
  /// The event which says that the pull request holds `commit`, which grew from `base_commit`.
  Proposed Holding(const std::string& commit, const std::string& base_commit) const;

 private:
  const Session& session_;
  Forge forge_;
  std::string head_;
  std::string base_;
  std::optional<sdk::Pull> found_;
};

}  // namespace bottega
