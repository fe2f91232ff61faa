// The one way in which bottega opens a pull request, and writes its body.
#pragma once

#include "core/forge/forge.hpp"
#include "core/node/node.hpp"
#include "core/node/run.hpp"
#include "core/proof/evidence.hpp"

namespace bottega {

/// What a reader has to know before trusting the rest.
struct Caveat {
  std::string lead;    ///< bottega's own words.
  std::string detail;  ///< Someone else's.
};

/// Its parts come in this order.
struct Body {
  std::vector<Caveat> caveats;
  std::string alarm;             ///< A section that says that the work is incomplete.
  proof::Disclosure disclosure;  ///< Its findings come here, and the rest with the evidence.
  /// The only part in which a keyword closes an issue, or a mention notifies. An agent's words in
  /// it must have been through markdown::Inert.
  std::string opening;
  std::string account;  ///< The author's final message.
  std::optional<proof::Evidence> evidence;
  Strings objections;
  std::map<std::string, Performer> performers;
  Strings left_out;  ///< What the worktree has, and the commit lacks.
  std::string closing;
};

/// What any node's history gives, for a commit whose tree is `tree`.
Body BodyOf(Node& node, const std::string& tree);

std::string TextOf(const Body& body);

/// Foreign text under a heading, cut so that a few fit in the 65,536 characters that forges allow.
std::string BodySection(const std::string& title, const std::string& text,
                        std::size_t most_bytes = 9000);

struct Proposal {
  std::string head;
  std::string base;
  std::string title;
  Body body;
  bool draft = false;
  fs::path authors_run;  ///< Where the repository's template may have been filled in.
};

/// Empty when the node has no author, or that has not worked.
fs::path AuthorsRunOf(const Node& node);

/// Opens a pull request, with secrets masked. If there is an `open` one, it rewrites bottega's part
/// of that one's body instead, and leaves what people added around it.
sdk::Pull Propose(const Run& run, const Forge& forge, const Proposal& proposal,
                  const std::optional<sdk::Pull>& open);

}  // namespace bottega
