#include "core/campaign/board.hpp"

#include <future>

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/landing/landed.hpp"
#include "core/runner/project.hpp"
#include "core/system/hash.hpp"
#include "core/system/heap.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

/// Tells a run that another has moved the node, and lets `unpark` mend what a person deleted.
/// Nothing depends on its being there.
struct WrittenCopy {
  static constexpr int kVersion = 1;
  std::string url;  ///< Another tracker may use the same id.
  std::string parent;
  Strings blocked_by;
  sdk::Variables fields;
};
BOOST_DESCRIBE_STRUCT(WrittenCopy, (), (url, parent, blocked_by, fields))

WrittenCopy CopyAfter(const sdk::Issue& issue, const sdk::EditIssue& edit) {
  WrittenCopy copy{issue.url, edit.parent.value_or(issue.parent), issue.blocked_by, edit.fields};
  std::ranges::copy(edit.add_blocked_by, std::back_inserter(copy.blocked_by));
  copy.fields.insert(issue.fields.begin(), issue.fields.end());
  std::erase_if(copy.fields, [](const auto& field) { return field.second.empty(); });
  return copy;
}

/// The bookkeeping of one part is read while the tracker lists the next.
Forest ListForest(const Tracker& tracker, const Strings& labels,
                  Entry (*read)(sdk::Issue) = ReadEntry) {
  Forest forest;
  std::future<void> reading;
  tracker.ListInParts(labels, [&](std::vector<sdk::Issue> part) {
    if (reading.valid()) reading.get();
    reading = std::async(std::launch::async, [&forest, read, part = std::move(part)]() mutable {
      for (sdk::Issue& issue : part) forest.Put(read(std::move(issue)));
    });
  });
  reading.get();
  return forest;
}

}  // namespace

Board::Board(Context& context, const git::Repository& repository, CrewOptions options,
             Purpose purpose)
    : crew_(context, repository, std::move(options)),
      manifest_(LoadManifest(ManifestFile(context.paths, repository.checkout()))),
      tracker_(Tracker::Choose(context, repository, crew_.settings())),
      trunk_(purpose == Purpose::kWork ? git::ChooseBase(repository, crew_.settings().base)
                                       : git::KnownBase(repository, crew_.settings().base)) {}

const Forge& Board::forge() {
  const std::scoped_lock lock(remote_mutex_);
  if (!forge_) forge_ = Forge::Choose(context(), repository(), crew_.settings());
  return *forge_;
}

const Strings& Board::trunks() {
  const std::scoped_lock lock(remote_mutex_);
  if (!trunks_) trunks_ = git::Trunks(repository(), {trunk_});
  return *trunks_;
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

void Board::Relist() {
  {
    const std::scoped_lock lock(forest_mutex_);
    newer_than_listing_.clear();
  }
  Forest listed = ListForest(tracker_, {kListedLabel});
  const std::scoped_lock lock(forest_mutex_);
  for (const Entry& entry : forest_.entries()) {
    if (newer_than_listing_.contains(entry.id())) listed.Put(entry);
  }
  forest_ = std::move(listed);
}

Forest Board::ListOutline() const {
  KeepSpareHeap();
  return ListForest(tracker_, {kListedLabel},
                    [](sdk::Issue issue) { return Outlined(ReadEntry(std::move(issue))); });
}

void Board::ListBelow(const std::string& id) {
  const Forest all = ListForest(tracker_, {});
  const std::scoped_lock lock(forest_mutex_);
  for (const Entry* entry : all.Subtree(id)) {
    const Entry* known = forest_.Find(entry->id());
    if (known == nullptr || !known->record.is_managed()) forest_.Put(*entry);
  }
}

void Board::Put(Entry entry) {
  const std::scoped_lock lock(forest_mutex_);
  newer_than_listing_.insert(entry.id());
  forest_.Put(std::move(entry));
}

Mode Board::ModeOf(const Entry& entry) const {
  return Read([&](const Forest& forest) { return forest.ModeOf(entry); });
}

RouteKind Board::RouteOf(const Entry& entry) const {
  return Read([&](const Forest& forest) { return forest.RouteOf(entry, manifest_); });
}

Standing Board::StandingOf(const Entry& entry) const {
  return Read([&](const Forest& forest) { return campaign::StandingOf(forest, entry, manifest_); });
}

Entry Board::Get(const std::string& id) const {
  return Read([&](const Forest& forest) {
    const Entry* entry = forest.Find(id);
    if (entry == nullptr) throw Failed(fmt::format("the tracker no longer lists {}", id));
    return *entry;
  });
}

Entry Board::Fetch(const std::string& typed) {
  Entry entry = ReadEntry(tracker_.FindIssue(std::string(Trim(typed))));
  Put(entry);
  return entry;
}

Entry Board::Fresh(const std::string& id) {
  Entry listed = Get(id);
  const std::optional<sdk::Issue> written = LastWritten(id);
  return written && written->fields != listed.issue.fields ? Fetch(id) : listed;
}

Mode Board::FreshModeOf(const Entry& entry) {
  const Strings above = Read([&](const Forest& forest) { return IdsOf(forest.Ancestors(entry)); });
  for (const std::string& id : above) Fresh(id);
  return ModeOf(entry);
}

Entry Board::File(sdk::CreateIssue issue) {
  issue.labels.emplace_back(kListedLabel);
  Entry entry = ReadEntry(tracker_.Create(std::move(issue)));
  Put(entry);
  return entry;
}

void Board::Save(Entry& entry, sdk::EditIssue edit) {
  if (entry.record.is_managed()) edit.fields.merge(ChangesFor(entry.issue.fields, entry.record));
  if (sdk::Encode(edit) == sdk::Encode(sdk::EditIssue{})) return;
  // First, so that no run can miss a change for want of the copy.
  WriteStored(PrivateFile(entry.id(), ".json"), CopyAfter(entry.issue, edit));
  entry.issue = tracker_.Edit(entry.id(), std::move(edit));
  Put(entry);
  const std::scoped_lock lock(forest_mutex_);
  ++writes_;
}

std::optional<sdk::Issue> Board::LastWritten(const std::string& id) const {
  sdk::Issue issue = Get(id).issue;
  const auto copy = ReadStored<WrittenCopy>(PrivateFile(id, ".json"));
  if (!copy || copy->url != issue.url) return std::nullopt;
  issue.parent = copy->parent;
  issue.blocked_by = copy->blocked_by;
  issue.fields = copy->fields;
  issue.damage.clear();
  return issue;
}

int Board::writes() const {
  const std::scoped_lock lock(forest_mutex_);
  return writes_;
}

std::optional<NodeLock> Board::TryLock(const std::string& id) const {
  return NodeLock::Acquire(PrivateFile(id, ".lock"), reporter());
}

NodeLock Board::Lock(const std::string& id) const {
  if (auto lock = TryLock(id)) return std::move(*lock);
  throw Refused(fmt::format("{} is locked: another bottega is working on it", id),
                "wait for it or stop it; to see where it is: " + CommandFor("status", id));
}

bool Board::IsLocked(const std::string& id) const {
  return NodeLock::IsHeld(PrivatePathOf(repository(), id, ".lock"));
}

fs::path Board::PrivateFile(const std::string& id, const std::string& extension) const {
  fs::path file = PrivatePathOf(repository(), id, extension);
  fs::create_directories(file.parent_path());
  return file;
}

fs::path Board::DirectoryOf(const std::string& id) const {
  return ClaimProjectDirectory(context().paths.data / "campaigns", repository()) / NameOfNode(id);
}

std::string NameOfNode(const std::string& id) {
  constexpr std::size_t kLongest = 60;
  const std::string slug = Slug(id, kLongest);
  return slug == Lowercase(id) ? id : slug + "_" + Sha256(id).substr(0, 8);
}

fs::path PrivatePathOf(const git::Repository& repository, const std::string& id,
                       const std::string& extension) {
  return repository.private_dir() / "campaign" / (NameOfNode(id) + extension);
}

std::string RefsOf(const std::string& id) { return "refs/bottega/nodes/" + NameOfNode(id) + "/"; }

}  // namespace bottega::campaign
