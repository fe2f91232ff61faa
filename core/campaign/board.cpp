#include "core/campaign/board.hpp"

#include <future>

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/landing/landed.hpp"
#include "core/node/history.hpp"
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
  std::string id;
};
BOOST_DESCRIBE_STRUCT(WrittenCopy, (), (url, parent, blocked_by, fields, id))

WrittenCopy CopyAfter(const sdk::Issue& issue, const sdk::EditIssue& edit) {
  WrittenCopy copy{issue.url, edit.parent.value_or(issue.parent), issue.blocked_by, edit.fields,
                   issue.id};
  std::ranges::copy(edit.add_blocked_by, std::back_inserter(copy.blocked_by));
  copy.fields.insert(issue.fields.begin(), issue.fields.end());
  std::erase_if(copy.fields, [](const auto& field) { return field.second.empty(); });
  return copy;
}

sdk::Activity ActivityOf(const Record& record) {
  if (record.progress.position.parked) return sdk::Activity::kHeldUp;
  const bool has_begun = record.progress.highest_run > 0 || record.is_container();
  return has_begun ? sdk::Activity::kUnderWay : sdk::Activity::kNotBegun;
}

/// A run resumes from the tracker, so this need not wait for the disk, and damage stops nothing.
void AddToHistory(const fs::path& directory, Record& record, Reporter& reporter) {
  fs::create_directories(directory);
  const auto open = [&] {
    return History(directory, reporter, [](const StoredEvent& /*earlier*/) {}, Durability::kCached);
  };
  std::optional<History> history;
  try {
    history.emplace(open());
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kRefused) throw;
    const fs::path aside = FreePath(directory / "journal.jsonl.damaged");
    fs::rename(History::FileIn(directory), aside);
    reporter.Warning(fmt::format("{}; it is set aside as {}", error.what(), aside.string()));
    history.emplace(open());
  }
  for (const auto& [event, time] : std::exchange(record.unsaved, {})) history->Add(event, time);
}

/// The bookkeeping of one part is read while the tracker lists the next.
Forest ListForest(const Tracker& tracker, const Strings& labels,
                  const std::function<Entry(Entry)>& keep) {
  Forest forest;
  std::future<void> reading;
  tracker.ListInParts(labels, [&](std::vector<sdk::Issue> part) {
    if (reading.valid()) reading.get();
    reading = std::async(std::launch::async, [&forest, &keep, part = std::move(part)]() mutable {
      for (sdk::Issue& issue : part) forest.Put(keep(ReadEntry(std::move(issue))));
    });
  });
  reading.get();
  return forest;
}

/// A forge's listing may lag behind its issues by some seconds.
void AddJustWritten(Forest& forest, const Tracker& tracker, const git::Repository& repository) {
  const auto lately = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const fs::path& file : ListDirectory(PrivateFolderOf(repository))) {
    if (file.extension() != ".json" || file.stem().has_extension()) continue;
    if (forest.Find(file.stem()) != nullptr || fs::last_write_time(file) < lately) continue;
    const auto copy = ReadStored<WrittenCopy>(file);
    if (!copy || copy->id.empty() || forest.Find(copy->id) != nullptr) continue;
    try {
      sdk::Issue issue = tracker.GetIssue(copy->id);
      if (issue.url == copy->url && Has(issue.labels, kListedLabel))
        forest.Put(ReadEntry(std::move(issue)));
    } catch (const PluginError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;
    }
  }
}

}  // namespace

Board::Board(Context& context, const git::Repository& repository, Policy policy, Purpose purpose)
    : run_(context, repository, std::move(policy)),
      manifest_(LoadManifest(ManifestFile(context.paths, repository.checkout()))),
      tracker_(Tracker::Choose(context, repository, run_.settings())),
      trunk_(purpose == Purpose::kWork ? git::ChooseBase(repository, run_.settings().base)
                                       : git::KnownBase(repository, run_.settings().base)) {
  if (purpose == Purpose::kWork) run_.FetchSettings(trunk_);
}

const Forge& Board::forge() {
  return forge_.Get([&] { return Forge::Choose(context(), repository(), run_.settings()); });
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

Entry Board::Kept(Entry entry) const {
  return outlines_settled_ && IsSettled(entry) ? Outlined(std::move(entry)) : std::move(entry);
}

void Board::Relist() {
  listing_.Replace([&] {
    Forest forest = ListForest(tracker_, {kListedLabel}, std::bind_front(&Board::Kept, this));
    AddJustWritten(forest, tracker_, repository());
    return forest;
  });
}

Forest Board::ListOutline() const {
  KeepSpareHeap();
  return ListForest(tracker_, {kListedLabel}, Outlined);
}

void Board::ListBelow(const std::string& id) {
  const auto is_managed = [&](const std::string& other) {
    return Read([&](const Forest& forest) {
      const Entry* known = forest.Find(other);
      return known != nullptr && known->record.is_managed();
    });
  };
  Forest all;
  const auto take = [&](std::vector<sdk::Issue> part) {
    for (sdk::Issue& issue : part) {
      Entry entry = ReadEntry(std::move(issue));
      all.Put(is_managed(entry.id()) ? Outlined(std::move(entry)) : std::move(entry));
    }
  };
  tracker_.ListInParts({}, take, id);
  for (const Entry* entry : all.Subtree(id)) {
    if (!is_managed(entry->id())) Put(*entry);
  }
}

Mode Board::ModeOf(const Entry& entry) const {
  return Read([&](const Forest& forest) { return forest.ModeOf(entry); });
}

RouteKind Board::RouteOf(const Entry& entry) const {
  return Read([&](const Forest& forest) { return forest.RouteOf(entry, manifest_); });
}

Status Board::StatusOf(const Entry& entry) const {
  return Read([&](const Forest& forest) { return campaign::StatusOf(forest, entry, manifest_); });
}

Entry Board::Get(const std::string& id) const {
  Entry listed = Read([&](const Forest& forest) {
    const Entry* entry = forest.Find(id);
    if (entry == nullptr) throw Failed(fmt::format("the tracker no longer lists {}", id));
    return *entry;
  });
  return listed.is_outline ? ReadEntry(tracker_.GetIssue(id)) : std::move(listed);
}

Entry Board::Fetch(const std::string& typed) {
  Entry entry = ReadEntry(tracker_.FindIssue(std::string(Trim(typed))));
  Put(entry);
  return entry;
}

Entry Board::Fresh(const std::string& id) {
  Entry listed = Get(id);
  const std::optional<sdk::Issue> written = LastWritten(id);
  if (!written || written->fields == listed.issue.fields) return listed;
  Entry fresh = Fetch(id);
  for (const std::string& child : fresh.record.fan_out) {
    const bool is_listed =
        Read([&](const Forest& forest) { return forest.Find(child) != nullptr; });
    if (!is_listed && !Has(listed.record.fan_out, child)) Fetch(child);
  }
  return fresh;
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
  if (!entry.record.unsaved.empty())
    AddToHistory(files_.DirectoryOf(entry.id()), entry.record, reporter());
  if (entry.record.is_managed()) edit.fields.merge(ChangesFor(entry.issue.fields, entry.record));
  if (sdk::Encode(edit) == sdk::Encode(sdk::EditIssue{})) return;
  if (entry.record.is_managed()) edit.activity = ActivityOf(entry.record);
  // First, so that no run can miss a change for want of the copy.
  WriteStored(files_.PrivateFile(entry.id(), ".json"), CopyAfter(entry.issue, edit));
  entry.issue = tracker_.Edit(entry.id(), std::move(edit));
  Put(entry);
  ++writes_;
}

std::optional<sdk::Issue> Board::LastWritten(const std::string& id) const {
  sdk::Issue issue = Get(id).issue;
  const auto copy = ReadStored<WrittenCopy>(files_.PrivateFile(id, ".json"));
  if (!copy || copy->url != issue.url) return std::nullopt;
  issue.parent = copy->parent;
  issue.blocked_by = copy->blocked_by;
  issue.fields = copy->fields;
  issue.damage.clear();
  return issue;
}

}  // namespace bottega::campaign
