#include "core/campaign/store.hpp"

#include <future>

#include <fmt/core.h>

#include "core/campaign/status.hpp"
#include "core/node/history.hpp"
#include "core/node/node.hpp"
#include "core/node/notes.hpp"
#include "core/system/heap.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

/// A local copy of the last write to an issue. It shows a run that another process has changed the
/// node, and lets `unpark` restore what a person deleted. A missing copy is not an error.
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

/// Runs resume from the tracker, so the history needs no fsync, and a damaged one is set aside.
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

/// Parses each page of issues on another thread while the tracker lists the next.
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

/// Adds the issues written in the last minute, which a forge's listing may not show yet.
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

bool NodeStore::IsListed(const std::string& id) const {
  return Read([&](const Forest& forest) { return forest.Find(id) != nullptr; });
}

Entry NodeStore::Kept(Entry entry) const {
  return outlines_settled_ && IsSettled(entry) ? Outlined(std::move(entry)) : std::move(entry);
}

void NodeStore::Relist() {
  listing_.Replace([&] {
    Forest forest = ListForest(tracker_, {kListedLabel}, std::bind_front(&NodeStore::Kept, this));
    AddJustWritten(forest, tracker_, session_.repository());
    return forest;
  });
}

Forest NodeStore::ListOutline() const {
  KeepSpareHeap();
  return ListForest(tracker_, {kListedLabel}, Outlined);
}

void NodeStore::ListBelow(const std::string& id) {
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

Entry NodeStore::Cached(const std::string& id) const {
  Entry listed = Read([&](const Forest& forest) {
    const Entry* entry = forest.Find(id);
    if (entry == nullptr) throw Failed(fmt::format("the tracker no longer lists {}", id));
    return *entry;
  });
  return listed.is_outline ? ReadEntry(tracker_.GetIssue(id)) : std::move(listed);
}

Entry NodeStore::Load(const std::string& typed) {
  Entry entry = ReadEntry(tracker_.FindIssue(std::string(Trim(typed))));
  Put(entry);
  return entry;
}

Entry NodeStore::Revalidate(const std::string& id) {
  Entry listed = Cached(id);
  const std::optional<sdk::Issue> written = LastWritten(listed.issue);
  if (!written || written->fields == listed.issue.fields) return listed;
  Entry fresh = Load(id);
  for (const std::string& child : fresh.record.fan_out) {
    if (!IsListed(child) && !Has(listed.record.fan_out, child)) Load(child);
  }
  return fresh;
}

LockedEntry NodeStore::Lock(const std::string& id) {
  NodeLock lock = LockNode(files_.PrivateFile(id, ".lock"), id, CommandFor("status", id),
                           session_.context().reporter);
  return {*this, std::move(lock), Revalidate(id)};
}

std::optional<LockedEntry> NodeStore::TryLock(const std::string& id) {
  auto lock = NodeLock::Acquire(files_.PrivateFile(id, ".lock"), session_.context().reporter);
  if (!lock || !IsListed(id)) return std::nullopt;
  return LockedEntry(*this, std::move(*lock), Revalidate(id));
}

Entry NodeStore::File(sdk::CreateIssue issue) {
  issue.labels.emplace_back(kListedLabel);
  Entry entry = ReadEntry(tracker_.Create(std::move(issue)));
  Put(entry);
  return entry;
}

void LockedEntry::Apply(const NodeEvent& event) {
  entry_.record.Apply(event, store_->session_.context().clock.Now());
}

void LockedEntry::AddNote(const std::string& note) {
  const std::optional<Noted> noted = NoteFor(entry_.record.progress, note);
  if (!noted) return;
  if (Join(entry_.record.progress.notes, "").size() + noted->text.size() > kMaxNotesBytes) {
    throw Refused(fmt::format("a node's notes may take {} bytes in all", kMaxNotesBytes),
                  "say the rest in a comment on its issue, which agents are shown too");
  }
  Apply(*noted);
}

void LockedEntry::Restore(Record record) {
  entry_.damage.clear();
  entry_.record = std::move(record);
}

void LockedEntry::KeepUnsaved() { store_->Put(entry_); }

void LockedEntry::Save(sdk::EditIssue edit) {
  Record& record = entry_.record;
  if (!record.unsaved.empty())
    AddToHistory(store_->files_.DirectoryOf(entry_.id()), record,
                 store_->session_.context().reporter);
  if (record.is_managed()) edit.fields.merge(ChangesFor(entry_.issue.fields, record));
  if (sdk::Encode(edit) == sdk::Encode(sdk::EditIssue{})) return;
  if (record.is_managed()) edit.activity = ActivityOf(record);

  // Write the copy first, so that other runs notice the change even after a crash.
  WriteStored(store_->files_.PrivateFile(entry_.id(), ".json"), CopyAfter(entry_.issue, edit));
  entry_.issue = store_->tracker_.Edit(entry_.id(), std::move(edit));
  store_->Put(entry_);
  ++store_->writes_;
}

std::optional<sdk::Issue> NodeStore::LastWritten(sdk::Issue issue) const {
  const auto copy = ReadStored<WrittenCopy>(files_.PrivateFile(issue.id, ".json"));
  if (!copy || copy->url != issue.url) return std::nullopt;
  issue.parent = copy->parent;
  issue.blocked_by = copy->blocked_by;
  issue.fields = copy->fields;
  issue.damage.clear();
  return issue;
}

}  // namespace bottega::campaign
