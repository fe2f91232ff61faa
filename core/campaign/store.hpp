// The tracker's nodes, as one command has read them, and the only way to change one.
#pragma once

#include "core/campaign/files.hpp"
#include "core/campaign/listing.hpp"
#include "core/forge/tracker.hpp"

namespace bottega::campaign {

class NodeStore;

/// A complete, current entry together with the node's lock. Only a LockedEntry can be saved.
class LockedEntry {
 public:
  const Entry& operator*() const { return entry_; }
  const Entry* operator->() const { return &entry_; }
  const NodeLock& lock() const { return lock_; }

  // Changes to the entry stay in memory until Save writes them.
  Bookkeeping& bookkeeping() { return entry_.record; }
  void Apply(const NodeEvent& event);
  void Log(const std::string& line) { Apply(Remarked{line}); }
  /// Refuses a note that would take the node's notes over their size limit.
  void AddNote(const std::string& note);
  /// Replaces a record that a person has edited or deleted.
  void Restore(Record record);
  /// Puts back the feedback's text, which is stored in a document and not in the record.
  void RestoreFeedback(std::string text) { entry_.record.progress.feedback.text = std::move(text); }

  /// Writes new events to the local history, and `edit` and the record's changes to the tracker.
  void Save(sdk::EditIssue edit = {});
  /// After a failed Save, caches the entry so that this command uses it until the next listing.
  void KeepUnsaved();

 private:
  friend class NodeStore;
  LockedEntry(NodeStore& store, NodeLock lock, Entry entry)
      : store_(&store), lock_(std::move(lock)), entry_(std::move(entry)) {}

  NodeStore* store_;
  NodeLock lock_;
  Entry entry_;
};

/// Caches the tracker's nodes, and locks them for changes. Safe to use from several threads.
class NodeStore {
 public:
  NodeStore(const Session& session, const Tracker& tracker)
      : session_(session), tracker_(tracker) {}

  const NodeFiles& files() const { return files_; }

  /// From now on, keeps settled nodes only as outlines, to save memory. Cached returns them whole.
  void OutlineSettledNodes() { outlines_settled_ = true; }
  /// Reads the labelled issues again.
  void Relist();
  /// Lists the labelled issues as outlines (see Outlined), without caching them.
  Forest ListOutline() const;
  /// Caches the unmanaged descendants of `id`, which Relist misses if they have no label.
  void ListBelow(const std::string& id);
  /// Calls `read` on the forest under its lock, and returns the result.
  auto Read(const auto& read, const auto&... arguments) const {
    return listing_.Read(read, arguments...);
  }

  /// The entry as last read. It must be listed.
  Entry Cached(const std::string& id) const;
  /// Asks the tracker about an id that a person typed, and refuses one that is not there.
  Entry Load(const std::string& typed);

  /// The cached entry, loaded again if another process has saved it since our listing.
  Entry Revalidate(const std::string& id);
  /// The issue as this clone last wrote it.
  std::optional<sdk::Issue> LastWritten(sdk::Issue issue) const;

  /// Refuses a node that another bottega process has locked. The node must be listed.
  LockedEntry Lock(const std::string& id);
  /// As Lock, but returns nothing if the node is locked or is not listed.
  std::optional<LockedEntry> TryLock(const std::string& id);

  /// Creates an issue with the `pipeline` label and no campaign state yet.
  Entry File(sdk::CreateIssue issue);
  /// How many writes this command has made.
  int writes() const { return writes_; }

 private:
  friend class LockedEntry;

  bool IsListed(const std::string& id) const;
  Entry Kept(Entry entry) const;
  void Put(Entry entry) { listing_.Put(Kept(std::move(entry))); }

  const Session& session_;
  const Tracker& tracker_;
  NodeFiles files_{session_};
  Listing listing_;
  bool outlines_settled_ = false;
  std::atomic<int> writes_ = 0;
};

}  // namespace bottega::campaign
