// One task's directory. The journal is the truth; state.json is a view of it.
#pragma once

#include <mutex>

#include "core/host/context.hpp"
#include "core/node/history.hpp"
#include "core/system/lock.hpp"
#include "core/task/document.hpp"
#include "core/task/view.hpp"

namespace bottega::task {

class Folder {
 public:
  /// Reads the journal, for a caller that writes nothing.
  Folder(Context& context, fs::path directory);

  /// Locks the task for the Folder's lifetime, then reads it. Refuses if another bottega holds it.
  static std::unique_ptr<Folder> Lock(Context& context, const fs::path& directory);
  const NodeLock& lock() const { return lock_.value(); }

  /// Whether a task was ever recorded in `directory`.
  static bool Exists(const fs::path& directory);
  static fs::path LockFile(const fs::path& directory) { return directory / "lock"; }
  /// Reads state.json if it is current, which is cheaper than replaying the journal.
  static Summary ReadSummary(Context& context, const fs::path& directory);

  const fs::path& directory() const { return directory_; }
  const State& state() const { return state_; }
  fs::path document_file() const { return directory_ / "task.md"; }
  fs::path RunDir(const Dispatched& run) const;
  /// The ref prefix of the task's snapshots, with a slash at the end.
  std::string refs() const;

  void Record(const Event& event);
  /// Rewrites state.json if it is behind the journal or damaged.
  void MendView();

  /// For readers without the lock: work whose bottega has died shows as interrupted.
  View Observe() const;

  Document ReadDocument() const;
  void WriteDocument(const Document& document) const;

 private:
  History ReadHistory();
  void WriteView() const;

  std::optional<NodeLock> lock_;
  Context& context_;
  fs::path directory_;
  State state_;
  History history_;
  mutable std::mutex document_mutex_;
  /// Every step reads task.md, which a person may have edited. It is parsed only if it differs.
  mutable std::optional<Document> last_document_;
};

}  // namespace bottega::task
