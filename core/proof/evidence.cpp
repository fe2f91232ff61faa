#include "core/proof/evidence.hpp"

namespace bottega::proof {

Evidence EvidenceAbout(const std::string& tree, const std::vector<Proof>& history,
                       const Verdicts& verdicts) {
  Evidence evidence;
  for (const Proof& proof : history) {
    if (proof.subject != tree || proof.floor == kBaseTests) continue;
    const auto earlier = std::ranges::find(evidence.proofs, proof.floor, &Proof::floor);
    if (earlier == evidence.proofs.end()) {
      evidence.proofs.push_back(proof);
    } else {
      *earlier = proof;
    }
  }
  int last_other_run = 0;
  for (const auto& [role, verdict] : verdicts) {
    if (verdict.subject == tree) {
      evidence.verdicts.push_back(verdict);
    } else if (verdict.run > last_other_run) {
      last_other_run = verdict.run;
      evidence.other_tree_reviewed = verdict.subject;
    }
  }
  return evidence;
}

}  // namespace bottega::proof
