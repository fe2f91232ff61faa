#pragma once

#include "core/campaign/routes.hpp"
#include "core/campaign/standing.hpp"
#include "core/landing/forge.hpp"
#include "core/landing/tracker.hpp"
#include "core/runner/crew.hpp"

namespace bottega::campaign {

/// A board that only reports asks the remote nothing.
enum class Purpose { kWork, kReport };

/// One command's view of the tracker, and its way to change it. Several threads may use it at once.
class Board {
 public:
  Board(Context& context, const git::Repository& repository, CrewOptions options = {},
        Purpose purpose = Purpose::kWork);

  Crew& crew() { return crew_; }
  Context& context() const { return crew_.context(); }
  const git::Repository& repository() const { return crew_.repository(); }
  Reporter& reporter() const { return context().reporter; }
  EpochSeconds now() const { return context().clock.Now(); }
  const Manifest& manifest() const { return manifest_; }
  const Tracker& tracker() const { return tracker_; }
  const Forge& forge();
  const std::string& trunk() const { return trunk_; }
  /// All that are never merged into or pushed to. The first call asks the remote.
  const Strings& trunks();
  /// The branch, also in wave mode.
  std::string TargetOf(const Mode& mode) const;
  /// Whether the freshly fetched target of `entry` holds the work of `commit`.
  bool TargetHolds(const Entry& entry, const std::string& commit) const;
  /// The name of a step's prompt, as LoadPrompt takes it.
  std::string PromptOf(const StepRule& rule) const;

  /// Reads the labelled issues again.
  void Relist();
  /// The same listing, to look at only. The board does not keep it, so none of it is ever saved.
  Forest ListOutline() const;
  /// Also finds the children of `id`, at any depth, that carry no label. It lists every issue.
  void ListBelow(const std::string& id);
  /// Gives what `read` makes of the forest, which nobody changes meanwhile.
  template <class Reader>
  auto Read(const Reader& read) const {
    const std::scoped_lock lock(forest_mutex_);
    return read(forest_);
  }
  /// These three ask the forest as last read.
  Mode ModeOf(const Entry& entry) const;
  RouteKind RouteOf(const Entry& entry) const;
  Standing StandingOf(const Entry& entry) const;
  /// As last read. It must be listed.
  Entry Get(const std::string& id) const;
  /// Asks the tracker about an id that a person typed, and refuses one that is not there.
  Entry Fetch(const std::string& typed);
  /// For the holder of its lock: what another bottega did since the listing is taken into account.
  Entry Fresh(const std::string& id);
  /// Likewise for what it has from those above it.
  Mode FreshModeOf(const Entry& entry);

  /// Files an issue that is listed, but not managed.
  Entry File(sdk::CreateIssue issue);
  /// Makes `edit` and writes the record, if that changes anything. `entry` follows.
  void Save(Entry& entry, sdk::EditIssue edit = {});
  /// Believes `entry` until the next listing, whatever the tracker holds.
  void Put(Entry entry);
  /// The issue as this clone last wrote it.
  std::optional<sdk::Issue> LastWritten(const std::string& id) const;
  /// How many writes this command has made.
  int writes() const;

  /// Nothing when a live bottega works on the node.
  std::optional<NodeLock> TryLock(const std::string& id) const;
  /// Refuses instead.
  NodeLock Lock(const std::string& id) const;
  bool IsLocked(const std::string& id) const;

  /// A file about the node that this clone keeps in its git directory.
  fs::path PrivateFile(const std::string& id, const std::string& extension) const;
  /// For the node's receipts and logs.
  fs::path DirectoryOf(const std::string& id) const;

 private:
  Crew crew_;
  Manifest manifest_;
  Tracker tracker_;
  std::string trunk_;

  std::mutex remote_mutex_;
  std::optional<Forge> forge_;
  std::optional<Strings> trunks_;

  mutable std::mutex forest_mutex_;
  Forest forest_;
  std::set<std::string> newer_than_listing_;
  int writes_ = 0;
};

/// An id as it stands in the names of files and refs.
std::string NameOfNode(const std::string& id);
/// As Board::PrivateFile, without making its folder.
fs::path PrivatePathOf(const git::Repository& repository, const std::string& id,
                       const std::string& extension);
/// Where its snapshots go.
std::string RefsOf(const std::string& id);

}  // namespace bottega::campaign
