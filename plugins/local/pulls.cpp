#include "pulls.hpp"

#include <filesystem>

#include "common/text.hpp"
#include "history.hpp"
#include "items.hpp"
#include "landing.hpp"

namespace bottega::local {
namespace {

using sdk::PullState;

sdk::Error PullConflict(const sdk::Pull& pull, const std::string& problem) {
  return {BOTTEGA_CONFLICT, "pull request " + std::to_string(pull.number) + " " + problem,
          "bottega pulls"};
}

/// Refuses unless it is merged already, or may be.
void CheckMerge(const sdk::Pull& pull, const sdk::MergePull& request) {
  if (pull.head_commit != request.expected_head)
    throw PullConflict(pull, "is at " + pull.head_commit + ", not " + request.expected_head);
  if (pull.base != request.expected_base)
    throw PullConflict(pull, "goes to " + pull.base + ", not " + request.expected_base);
  if (pull.state == PullState::kClosed) throw PullConflict(pull, "is closed");
  if (pull.state == PullState::kOpen && pull.draft) throw PullConflict(pull, "is a draft");
}

sdk::Error PushRefused(const sdk::Pull& pull, const sdk::RunResult& push) {
  const bool is_a_rule = push.out.find("[remote rejected]") != std::string::npos;
  return {is_a_rule ? BOTTEGA_CONFLICT : BOTTEGA_UNAVAILABLE,
          "cannot push to " + pull.base + ": " + ComplaintOf(push),
          "fix that and run the command again, or merge " + pull.head + " with git"};
}

}  // namespace

Pulls::Pulls(const sdk::Host& host, const sdk::Remote& repository)
    : host_(host),
      remote_(repository),
      database_(host, repository),
      lock_file_(std::filesystem::path(database_.path()).replace_extension("lock")),
      git_(host, repository) {}

sdk::Pulls Pulls::Find(const sdk::FindPulls& request) {
  sdk::Pulls found;
  for (const StoredPull& pull : From(request.head_repository.url, request.head)) {
    found.pulls.push_back(Shown(pull));
  }
  return found;
}

sdk::Pull Pulls::Get(std::int64_t number) {
  StoredPull pull = Current(number);
  if (pull.state == PullState::kOpen && pull.mergeability == sdk::Mergeability::kUnknown) {
    const StoredPull before = pull;
    Obtain(pull, {pull.head_commit, pull.searched_to});
    const bool is_clean = git_.Merge(pull.searched_to, pull.head_commit).has_value();
    pull.mergeability = is_clean ? sdk::Mergeability::kMergeable : sdk::Mergeability::kConflicting;
    ReplacePull(database_, before, pull);
  }
  sdk::Pull shown = Shown(pull);
  if (pull.state == PullState::kOpen) shown.mergeability = pull.mergeability;
  return shown;
}

sdk::Pull Pulls::Open(const sdk::OpenPull& request) {
  StoredPull pull{{.title = common::CheckedTitle(request.title),
                   .body = request.body,
                   .head = request.head,
                   .base = request.base,
                   .draft = request.draft}};
  if (request.head_repository.url != remote_.url) pull.head_url = request.head_repository.url;
  const common::Lock head_lock = LockHead(pull.head);
  Start(pull);
  SavePull(database_, pull);
  return Shown(pull);
}

sdk::Pull Pulls::Edit(const sdk::EditPull& request) {
  const common::Lock head_lock = LockHead(LoadPull(database_, request.number).head);
  for (;;) {
    const StoredPull before = Current(request.number);
    const StoredPull pull = Edited(before, request);
    if (ReplacePull(database_, before, pull)) return Shown(pull);
  }
}

StoredPull Pulls::Edited(const StoredPull& before, const sdk::EditPull& request) {
  StoredPull pull = before;
  if (request.title) pull.title = common::CheckedTitle(*request.title);
  pull.body = request.body.value_or(pull.body);
  pull.base = request.base.value_or(pull.base);
  pull.draft = request.draft.value_or(pull.draft);
  pull.labels = Changed(pull.labels, request.add_labels, request.remove_labels);
  const bool was_open = before.state == PullState::kOpen;
  const bool is_open = !request.closed.value_or(!was_open);
  if (pull.base != before.base || (is_open && !was_open)) {
    if (before.state == PullState::kMerged) throw PullConflict(pull, "is merged already");
    Start(pull);
  }
  if (is_open != was_open) pull.state = is_open ? PullState::kOpen : PullState::kClosed;
  return pull;
}

sdk::Pull Pulls::Merge(const sdk::MergePull& request) {
  constexpr int kMostPushes = 5;
  // Always in this order, so that no two calls wait for each other.
  const common::Lock head_lock = LockHead(LoadPull(database_, request.number).head);
  const common::Lock base_lock = LockBase(request.expected_base);
  StoredPull pull = Current(request.number);
  CheckMerge(pull, request);
  for (int pushes = 1; pull.state == PullState::kOpen; ++pushes) {
    const std::string base = pull.searched_to;
    Obtain(pull, {pull.head_commit, base});
    pull.landing = MakeLanding(git_, pull, base, request);
    pull.landing_head = pull.head_commit;
    SaveLanding(database_, pull);
    const sdk::RunResult push = PushLanding(pull);
    if (push.exit_code == 0) {
      pull.state = PullState::kMerged;
      pull.merge_commit = pull.landing;
      SavePull(database_, pull);
      break;
    }
    // It may have landed all the same, or someone else may have pushed first.
    pull = Current(request.number);
    CheckMerge(pull, request);
    if (pull.state == PullState::kOpen && (pull.searched_to == base || pushes == kMostPushes))
      throw PushRefused(pull, push);
  }
  return Shown(pull);
}

common::Lock Pulls::LockHead(const std::string& head) const {
  return {host_, lock_file_, "the pull request from " + head};
}

// Pushes that race would each make the others start over, or find the branch locked on the remote.
common::Lock Pulls::LockBase(const std::string& base) const {
  return {host_, lock_file_, "merging into " + base};
}

const std::string& Pulls::HeadUrl(const StoredPull& pull) const {
  return pull.head_url.empty() ? remote_.url : pull.head_url;
}

sdk::Pull Pulls::Shown(const StoredPull& pull) const {
  sdk::Pull shown = static_cast<const sdk::Pull&>(pull);
  shown.url = "local:" + remote_.url + "#" + std::to_string(pull.number);
  shown.mergeability = sdk::Mergeability::kUnknown;
  return shown;
}

std::vector<StoredPull> Pulls::From(const std::string& head_url, const std::string& head) {
  std::vector<StoredPull> pulls = LoadPullsFrom(database_, head);
  std::erase_if(pulls, [&](const StoredPull& pull) { return HeadUrl(pull) != head_url; });
  for (StoredPull& pull : pulls) Refresh(pull);
  return pulls;
}

StoredPull Pulls::Current(std::int64_t number) {
  StoredPull pull = LoadPull(database_, number);
  Refresh(pull);
  return pull;
}

Pulls::Tips Pulls::TipsOf(const StoredPull& pull) const {
  const sdk::Strings tips = git_.Tips(AddressOf(remote_), {pull.head, pull.base});
  const std::string& head_url = HeadUrl(pull);
  if (head_url == remote_.url) return {tips[0], tips[1]};
  // A fork that was deleted took its branches along.
  if (head_url.starts_with('/') && !std::filesystem::exists(head_url)) return {"", tips[1]};
  return {git_.Tips(head_url, {pull.head}).front(), tips[1]};
}

void Pulls::Obtain(const StoredPull& pull, const Tips& tips) {
  if (tips.head.empty()) return git_.Obtain(AddressOf(remote_), {tips.base});
  if (HeadUrl(pull) == remote_.url) return git_.Obtain(AddressOf(remote_), {tips.head, tips.base});
  git_.Obtain(AddressOf(remote_), {tips.base});
  git_.Obtain(HeadUrl(pull), {tips.head});
}

// The remote is asked after the row is read, so what is saved is never older than what it replaces.
void Pulls::Refresh(StoredPull& pull) {
  while (pull.state == PullState::kOpen) {
    const Tips tips = TipsOf(pull);
    if (tips.head == pull.head_commit && tips.base == pull.searched_to) return;
    const StoredPull before = std::exchange(pull, Advanced(pull, tips));
    if (ReplacePull(database_, before, pull)) return;
    pull = LoadPull(database_, pull.number);
  }
}

// An open pull request is merged once its work is in the base, and closed once a branch is deleted
// without that.
StoredPull Pulls::Advanced(StoredPull pull, const Tips& tips) {
  if (!tips.head.empty()) pull.head_commit = tips.head;
  if (!tips.base.empty()) LookForLanding(pull, tips);
  if (pull.state == PullState::kOpen && (tips.head.empty() || tips.base.empty()))
    pull.state = PullState::kClosed;
  pull.searched_to = tips.base;
  pull.mergeability = sdk::Mergeability::kUnknown;
  return pull;
}

void Pulls::LookForLanding(StoredPull& pull, const Tips& tips) {
  Obtain(pull, tips);
  if (!pull.landing.empty() && git_.IsAncestor(pull.landing, tips.base)) {
    pull.head_commit = pull.landing_head;
    pull.merge_commit = pull.landing;
  } else if (git_.Has({pull.head_commit})) {
    const std::string merge = FindMerge(git_, pull.head_commit, tips.base);
    if (!merge.empty() && git_.IsAncestor(pull.head_commit, pull.searched_to)) {
      pull.state = PullState::kClosed;  // The branch was reset to what the base already had.
      return;
    }
    pull.merge_commit =
        merge.empty() ? FindCopy(git_, pull.head_commit, tips.base, pull.searched_to) : merge;
  }
  if (!pull.merge_commit.empty()) pull.state = PullState::kMerged;
}

void Pulls::Start(StoredPull& pull) {
  const Tips tips = TipsOf(pull);
  if (tips.head.empty() || tips.base.empty()) {
    throw sdk::Error(BOTTEGA_INVALID,
                     "the remote has no branch " + (tips.head.empty() ? pull.head : pull.base),
                     "push it, then run the command again");
  }
  for (const StoredPull& other : From(HeadUrl(pull), pull.head)) {
    if (other.state == PullState::kOpen && other.base == pull.base)
      throw PullConflict(other, "is already open from " + pull.head + " to " + pull.base);
  }
  Obtain(pull, tips);
  if (git_.IsAncestor(tips.head, tips.base)) {
    throw sdk::Error(BOTTEGA_INVALID, pull.head + " has no commit that " + pull.base + " lacks",
                     "push a commit to it first");
  }
  pull.head_commit = tips.head;
  pull.searched_to = tips.base;
  pull.mergeability = sdk::Mergeability::kUnknown;
  pull.landing.clear();
}

// The leases fail the whole push if either branch has moved. The clone's pre-push hook is skipped,
// as on any forge: it has seen the branch, and would look at a checkout that holds other work.
sdk::RunResult Pulls::PushLanding(const StoredPull& pull) const {
  sdk::Strings options{"--porcelain", "--atomic", "--no-verify"};
  sdk::Append(options, {"--no-follow-tags", "--recurse-submodules=no"});
  sdk::Strings refspecs;
  const auto move = [&](const std::string& branch, const std::string& from, const std::string& to) {
    options.push_back("--force-with-lease=refs/heads/" + branch + ":" + from);
    refspecs.push_back(to + ":refs/heads/" + branch);
  };
  move(pull.base, pull.searched_to, pull.landing);
  if (HeadUrl(pull) == remote_.url) move(pull.head, pull.head_commit, pull.head_commit);
  return git_.Push(options, refspecs);
}

}  // namespace bottega::local
