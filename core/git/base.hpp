// Which branch work is cut from, and at which commit.
#pragma once

#include <string>

#include "core/git/repository.hpp"
#include "core/system/reporter.hpp"

namespace bottega::git {

/// The branch to build on cannot be told or found, so a person has to name it.
struct NoBase : Error {
  explicit NoBase(Error error) : Error(std::move(error)) {}
};

bool IsBranchName(const Git& git, const std::string& name);

/// The branches that bottega never moves: `named`, the remote's default, main and master.
Strings Trunks(const Repository& repository, Strings named);
/// Also under the longer spellings that git and forges accept.
bool IsTrunk(const Strings& trunks, std::string_view branch);

/// `wanted` if given, else the branch that the remote names as its default now, else as KnownBase.
std::string ChooseBase(const Repository& repository, const std::string& wanted);

/// Without the network: `wanted` if given, else the remote's default branch as last heard of, main,
/// master or the current branch.
std::string KnownBase(const Repository& repository, const std::string& wanted);

/// Fetches the base and gives the remote's tip. With no remote in reach it says so and gives the
/// newest that is at hand.
std::string FreshTipOf(const Repository& repository, const std::string& base, Reporter& reporter);

/// Whether FreshTipOf had only the user's own `base` to give when that held `commit`, and whether
/// it holds it still. The remote may never have had such a commit.
bool MayBeUnpushed(const Repository& repository, const std::string& base,
                   const std::string& commit);

/// Says so if the user's own `base` has commits that `tip` lacks.
void WarnIfAhead(const Repository& repository, const std::string& base, const std::string& tip,
                 Reporter& reporter);

/// The newest commit of the base, as last fetched, that `commit` holds; at the least, `known`.
std::string NewestBaseIn(const Git& git, const std::string& commit, const std::string& base,
                         const std::string& known);

}  // namespace bottega::git
