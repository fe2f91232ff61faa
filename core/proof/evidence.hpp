// What prompts, pull requests and reports may say of one tree.
#pragma once

#include "core/proof/findings.hpp"
#include "core/proof/floors.hpp"

namespace bottega::proof {

/// Each role's last verdict.
using Verdicts = std::map<std::string, engine::WorkFinished>;

struct Evidence {
  std::vector<Proof> proofs;  ///< Each floor's last answer.
  std::vector<engine::WorkFinished> verdicts;
  std::string other_tree_reviewed;  ///< By a verdict that is left out, if there is one.
};

Evidence EvidenceAbout(const std::string& tree, const std::vector<Proof>& history,
                       const Verdicts& verdicts);

}  // namespace bottega::proof
