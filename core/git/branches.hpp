// Names for the branches that bottega makes, so that it never takes over one of somebody else's.
#pragma once

#include <set>

#include "core/git/repository.hpp"

namespace bottega::git {

using BranchNames = std::set<std::string>;

BranchNames LocalBranches(const Repository& repository);

/// As the remote lists them now, or as last fetched when it is out of reach.
BranchNames RemoteBranches(const Repository& repository, const std::string& remote);

/// Those here, and those where bottega pushes.
BranchNames AllBranches(const Repository& repository);

/// Git cannot hold "a/b" beside "a". Each slash of `name` that follows a taken name becomes "-".
std::string Fitted(std::string name, const BranchNames& taken);

/// Whether `name` is taken, or is the folder of one that is.
bool IsTaken(const std::string& name, const BranchNames& taken);

/// `wanted`, fitted, and with "-2" and so on added if that is taken.
/// A taken name serves too if `is_own` says so.
std::string FreeName(const std::string& wanted, const BranchNames& taken,
                     const std::function<bool(const std::string&)>& is_own = {});

/// Refuses a name that the "branch_prefix" in it has made impossible.
void RequireBranchName(const Git& git, const std::string& name);

void DeleteBranch(const Repository& repository, const std::string& branch);

}  // namespace bottega::git
