#include "core/task/review.hpp"

#include <fmt/format.h>

#include "core/forge/forge.hpp"
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/task/briefing.hpp"
#include "core/task/untrusted.hpp"

namespace bottega::task {
namespace {

/// Refuses a branch that changes nothing. Returns its merge base.
std::string RequireChange(Session& session, const NewTask& wanted) {
  const git::Git& git = session.repository().git();
  const std::string tip =
      git::FreshTipOf(session.repository(), wanted.base, session.context().reporter);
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

/// Refuses a stranger's code unless the agents that will run it are in the sandbox.
void ConfineIfStrangers(Session& session, const Forge& forge, const sdk::Pull& pull,
                        Orders& orders) {
  if (pull.author && pull.author->is_collaborator) return;
  if (pull.author && !pull.author->login.empty() && pull.author->login == forge.Describe().account)
    return;
  const std::string cause =
      pull.author
          ? fmt::format("pull request {} is by {}, who is not a collaborator", pull.number,
                        OneLine(pull.author->login))
          : fmt::format("the plugin {} does not say whether pull request {} is by a collaborator",
                        forge.name(), pull.number);
  const Strings outside = ProfilesOutsideSandbox(
      session.config(), RolesAtWork(BindingsWith(session.config(), {}), orders));
  if (!outside.empty()) {
    throw Refused(
        cause + ", and a review runs its code",
        fmt::format(
            R"(set "launcher": "sandbox" in config.json for the profiles {}; or read the code first, and then: bottega review --pr {} --trust)",
            Join(outside, ", "), pull.number));
  }
  session.context().reporter.Progress(
      cause + ", so its code runs only in the sandbox, and no git hook runs");
  orders.is_untrusted = true;
  Distrust(session);
}

}  // namespace

void TakeBranch(Session& session, const std::string& branch, NewTask& wanted) {
  const git::Repository& repository = session.repository();
  wanted.from = FindBranch(repository, branch);
  wanted.base =
      git::ChooseBase(repository, wanted.base.empty() ? session.settings().base : wanted.base);
  wanted.orders.reviews = branch;
  wanted.title = "Review " + branch;
  const std::string fork = RequireChange(session, wanted);
  if (!Trim(wanted.request).empty()) return;
  wanted.request = Printable(
      Normalized(repository.git().Run({"log", "--reverse", "--no-merges", "--no-show-signature",
                                       "--format=%B", fork + ".." + wanted.from})));
  if (Trim(wanted.request).empty()) wanted.request = wanted.title;
}

void TakePull(Session& session, std::int64_t number, bool is_trusted, NewTask& wanted) {
  const git::Repository& repository = session.repository();
  const git::Git& git = repository.git();
  const Forge forge = Forge::Choose(session.context(), repository, session.settings());
  sdk::Pull pull;
  try {
    pull = forge.GetPullWithAuthor(number);
  } catch (const PluginError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND) throw;
    throw Refused(fmt::format("there is no pull request {}", number),
                  "give the number of one that your account can read");
  }
  // A pull request from a fork has no branch here, but GitHub and Gitea keep a ref for it.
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
  RequireChange(session, wanted);
  if (!is_trusted) ConfineIfStrangers(session, forge, pull, wanted.orders);
  if (Trim(wanted.request).empty())
    wanted.request = Printable(Normalized(pull.title + "\n\n" + pull.body));
}

bool IsVerdict(const engine::Stop& stop) {
  const stop::StopKind& kind = stop::KindOf(stop);
  return kind.fault == stop::Fault::kWork &&
         (kind.cure == stop::Cure::kNewRound || kind.cure == stop::Cure::kAccept);
}

}  // namespace bottega::task
