#include "core/campaign/board.hpp"

#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/landing/landed.hpp"

namespace bottega::campaign {

Board::Board(Context& context, const git::Repository& repository, Policy policy, Purpose purpose)
    : session_(context, repository, std::move(policy)),
      manifest_(LoadManifest(ManifestFile(context.paths, repository.checkout()))),
      tracker_(Tracker::Choose(context, repository, session_.settings())),
      trunk_(purpose == Purpose::kWork ? git::ChooseBase(repository, session_.settings().base)
                                       : git::KnownBase(repository, session_.settings().base)) {
  if (purpose == Purpose::kWork) session_.FetchSettings(trunk_);
}

const Forge& Board::forge() {
  return forge_.Get([&] { return Forge::Choose(context(), repository(), session_.settings()); });
}

const Strings& Board::trunks() {
  return trunks_.Get([&] { return git::Trunks(repository(), {trunk_}); });
}

git::BranchNames Board::RemoteBranches() const {
  constexpr EpochSeconds kSecondsKept = 60;
  const std::scoped_lock lock(branches_mutex_);
  if (now() >= branches_expire_at_) {
    remote_branches_ = git::RemoteBranches(repository(), git::PushRemote(repository().git()));
    branches_expire_at_ = now() + kSecondsKept;
  }
  return remote_branches_;
}

std::string Board::TargetOf(const Mode& mode) const {
  return mode.target.empty() ? trunk_ : mode.target;
}

bool Board::TargetHolds(const Entry& entry, const std::string& commit) const {
  const git::Git& git = repository().git();
  const auto tip = git::TipOnRemote(repository(), git::BaseRemote(git), TargetOf(ModeOf(entry)));
  return tip && git.FindCommit(commit) && HoldsWorkOf(git, *tip, commit);
}

std::string Board::PromptOf(const StepRule& rule) const {
  return rule.command.ends_with(".md") ? (repository().checkout() / rule.command).string()
                                       : rule.command;
}

Mode Board::ModeOf(const Entry& entry) const { return Read(&Forest::ModeOf, entry); }

RouteKind Board::RouteOf(const Entry& entry) const {
  return Read(&Forest::RouteOf, entry, manifest_);
}

Status Board::StatusOf(const Entry& entry) const {
  return Read(campaign::StatusOf, entry, manifest_);
}

Mode Board::FreshModeOf(const Entry& entry) {
  const Strings above = Read([&](const Forest& forest) { return IdsOf(forest.Ancestors(entry)); });
  for (const std::string& id : above) store_.Revalidate(id);
  return ModeOf(entry);
}

std::vector<NamedText> Board::DocumentsOf(const std::string& id) const {
  const RouteKind route = RouteOf(store_.Cached(id));
  sdk::Variables texts = tracker_.DocumentsOf(id);
  texts.erase(kFeedbackDocument);
  texts.erase(kInterviewDocument);

  Strings names{kBriefDocument, kPrpDocument};
  std::ranges::copy(manifest_.StepsOf(route), std::back_inserter(names));
  for (const auto& [name, text] : texts) {
    if (!Has(names, name)) names.push_back(name);  // Its step is no longer in the manifest.
  }
  std::vector<NamedText> documents;
  for (const std::string& name : names) {
    if (texts.contains(name)) documents.push_back({name, texts.at(name)});
  }
  return documents;
}

std::vector<Entry> Board::AncestorsOf(const Entry& entry) const {
  return Read([&](const Forest& forest) {
    std::vector<Entry> ancestors;
    for (const Entry* above : forest.Ancestors(entry)) ancestors.insert(ancestors.begin(), *above);
    return ancestors;
  });
}

}  // namespace bottega::campaign
