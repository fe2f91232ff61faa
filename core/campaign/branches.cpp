#include "core/campaign/branches.hpp"

#include "core/git/branches.hpp"
#include "core/git/refs.hpp"
#include "core/git/worktree.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

constexpr const char* kBranchPrefix = "task/";
constexpr const char* kClaimExtension = ".branch.json";

struct BranchClaim {
  static constexpr int kVersion = 1;
  std::string branch;
};
BOOST_DESCRIBE_STRUCT(BranchClaim, (), (branch))

/// The branch name under version 1 of the bookkeeping, which recorded neither a name nor a claim.
std::string FormerName(const std::string& id) { return kBranchPrefix + NameOfNode(id); }

bool WasWorkedOnHere(const git::Repository& repository, const std::string& id) {
  return git::IsWorktree(git::FindWorktree(repository, "node-" + NameOfNode(id))) ||
         !git::RefsUnder(repository.git(), RefsOf(id) + "runs/").empty();
}

std::optional<BranchClaim> ReadClaim(const git::Repository& repository, const std::string& id) {
  return ReadStored<BranchClaim>(PrivatePathOf(repository, id, kClaimExtension));
}

}  // namespace

std::string RemoteBranchOf(const Entry& entry) {
  const Record& record = entry.record;
  const bool is_unnamed = record.branch.empty() && !record.progress.base_commit.empty();
  return is_unnamed ? FormerName(entry.id()) : record.branch;
}

std::string ClaimedBranch(const git::Repository& repository, const std::string& id) {
  if (const auto claim = ReadClaim(repository, id)) return claim->branch;
  return WasWorkedOnHere(repository, id) ? FormerName(id) : "";
}

bool IsClaimedByOpenNode(const Board& board, const std::string& branch) {
  const auto claims_it = [&](const Entry& entry) {
    if (IsSettled(entry)) return false;
    const auto claim = ReadClaim(board.repository(), entry.id());
    return branch == (claim ? claim->branch : FormerName(entry.id()));
  };
  return !branch.empty() && board.Read([&](const Forest& all) {
    return std::ranges::any_of(all.entries(), claims_it);
  });
}

std::string ClaimBranch(const Board& board, LockedEntry& entry, const Settings& settings) {
  const git::Repository& repository = board.repository();
  std::string& remote_name = entry.bookkeeping().branch = RemoteBranchOf(*entry);
  std::string name = ClaimedBranch(repository, entry->id());
  if (name.empty()) {
    const std::string wanted = BranchName(settings, kBranchPrefix, NameOfNode(entry->id()));
    git::RequireBranchName(repository.git(), wanted);
    git::BranchNames taken = git::LocalBranches(repository);
    if (remote_name.empty()) taken.merge(board.RemoteBranches());
    name = git::FreeName(remote_name.empty() ? wanted : remote_name, taken);
    WriteStored(board.files().PrivateFile(entry->id(), kClaimExtension), BranchClaim{name});
  }
  if (remote_name.empty()) remote_name = name;
  return name;
}

void ReleaseBranch(const Board& board, const Entry& entry) {
  WriteStored(board.files().PrivateFile(entry.id(), kClaimExtension), BranchClaim{});
}

}  // namespace bottega::campaign
