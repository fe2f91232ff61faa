// One task's directory. The journal is the truth; state.json is a view of it.
#pragma once

#include <mutex>

#include "core/host/context.hpp"
#include "core/node/history.hpp"
#include "core/task/document.hpp"
#include "core/task/view.hpp"

namespace bottega::task {

class Folder {
 public:
  /// Reads the journal. Take the task's lock first if anything is to be written.
  Folder(Context& context, fs::path directory);

  /// Whether a task was ever recorded in `directory`.
  static bool Exists(const fs::path& directory);
  static fs::path LockFile(const fs::path& directory) { return directory / "lock"; }
  /// From state.json when that is current, which spares reading the journal.
  static Summary ReadSummary(Context& context, const fs::path& directory);

  const fs::path& directory() const { return directory_; }
  const State& state() const { return state_; }
  fs::path document_file() const { return directory_ / "task.md"; }
  fs::path RunDir(const Dispatched& run) const;
  /// Where the task's snapshots are, with a slash at the end.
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

  Context& context_;
  fs::path directory_;
  State state_;
  History history_;
  mutable std::mutex document_mutex_;
  /// Every step reads task.md, which a person may have edited. It is parsed only if it differs.
  mutable std::optional<Document> last_document_;
};

}  // namespace bottega::task
