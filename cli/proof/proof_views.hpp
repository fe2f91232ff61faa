// What `prove` prints.
#pragma once

#include "cli/terminal/styled.hpp"
#include "core/proof/branch.hpp"
#include "core/system/json_file.hpp"

namespace bottega::cli {

/// `to_accept` is the command that accepts the open findings, if there are any.
std::vector<Styled> ProofAsLines(const proof::BranchProof& branch, const std::string& ref,
                                 const std::string& to_accept);
std::string ProofAsMarkdown(const proof::BranchProof& branch);
json::object ProofAsJson(const proof::BranchProof& branch);

}  // namespace bottega::cli
