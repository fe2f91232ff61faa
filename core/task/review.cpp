#include "core/task/review.hpp"

#include <fmt/format.h>

#include "core/forge/forge.hpp"
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/proof/findings.hpp"

namespace bottega::task {
namespace {

/// Gives the commit at which the work left its base.
std::string RequireChange(Run& run, const NewTask& wanted) {
  const git::Git& git = run.repository().git();
  const std::string tip = git::FreshTipOf(run.repository(), wanted.base, run.context().reporter);
  const auto fork = git.MergeBase(tip, wanted.from);
  if (fork && git.TreeOf(*fork) != git.TreeOf(wanted.from)) return *fork;
  throw Refused(
      fmt::format("there is nothing to review: {} {} {}", wanted.orders.reviews,
                  fork ? "has no change that is not on" : "shares no history with", wanted.base),
      "commit the work, or name the branch that it is for with --base");
}

std::string FindBranch(const git::Repository& repository, const std::string& name) {
  const git::Git& git = repository.git();
  if (auto commit = git.FindCommit(name)) return *commit;
  if (git::IsBranchName(git, name)) {
    const git::Fetched fetched = git::FetchBranch(repository, git::BaseRemote(git), name);
    if (fetched.commit) return *fetched.commit;
  }
  throw Refused(fmt::format("there is no branch {}, here or on {}", name, git::BaseRemote(git)),
                "git branch --all");
}

}  // namespace

void TakeBranch(Run& run, const std::string& branch, NewTask& wanted) {
  const git::Repository& repository = run.repository();
  wanted.from = FindBranch(repository, branch);
  wanted.base =
      git::ChooseBase(repository, wanted.base.empty() ? run.settings().base : wanted.base);
  wanted.orders.reviews = branch;
  wanted.title = "Review " + branch;
  const std::string fork = RequireChange(run, wanted);
  if (!Trim(wanted.request).empty()) return;
  wanted.request = Printable(
      Normalized(repository.git().Run({"log", "--reverse", "--no-merges", "--no-show-signature",
                                       "--format=%B", fork + ".." + wanted.from})));
  if (Trim(wanted.request).empty()) wanted.request = wanted.title;
}

void TakePull(Run& run, std::int64_t number, NewTask& wanted) {
  const git::Repository& repository = run.repository();
  const git::Git& git = repository.git();
  const Forge forge = Forge::Choose(run.context(), repository, run.settings());
  sdk::Pull pull;
  try {
    pull = forge.GetPull(number);
  } catch (const PluginError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND) throw;
    throw Refused(fmt::format("there is no pull request {}", number),
                  "give the number of one that your account can read");
  }
  // One from a fork has no branch here, but GitHub and Gitea keep such a ref.
  if (!git.FindCommit(pull.head_commit))
    git::FetchRef(git, forge.base_remote(), fmt::format("refs/pull/{}/head", number));
  if (!git.FindCommit(pull.head_commit))
    git::FetchRef(git, forge.head_remote(), "refs/heads/" + pull.head);
  if (!git.FindCommit(pull.head_commit))
    throw Failed("cannot fetch the commits of " + pull.url,
                 "fetch its branch, and review that by name");

  wanted.from = pull.head_commit;
  if (wanted.base.empty()) wanted.base = pull.base;
  wanted.orders.reviews = pull.head;
  wanted.title = fmt::format("Review #{}: {}", number, Printable(pull.title));
  RequireChange(run, wanted);
  if (Trim(wanted.request).empty())
    wanted.request = Printable(Normalized(pull.title + "\n\n" + pull.body));
}

bool IsVerdict(const engine::Stop& stop) {
  return Has(Strings{kCapReached, kJudgeNeedsWork, proof::kNeedsAcceptance}, stop.reason);
}

}  // namespace bottega::task
