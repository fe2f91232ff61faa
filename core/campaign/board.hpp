#pragma once

#include "core/campaign/files.hpp"
#include "core/campaign/listing.hpp"
#include "core/campaign/routes.hpp"
#include "core/campaign/status.hpp"
#include "core/forge/forge.hpp"
#include "core/forge/tracker.hpp"
#include "core/git/branches.hpp"

namespace bottega::campaign {

/// A board that only reports asks the remote nothing.
enum class Purpose { kWork, kReport };

/// One command's view of the tracker, and its way to change it. Several threads may use it at once.
class Board {
 public:
  Board(Context& context, const git::Repository& repository, Policy policy = {},
        Purpose purpose = Purpose::kWork);

  Run& run() { return run_; }
  Context& context() const { return run_.context(); }
  const git::Repository& repository() const { return run_.repository(); }
  Reporter& reporter() const { return context().reporter; }
  EpochSeconds now() const { return context().clock.Now(); }
  const Manifest& manifest() const { return manifest_; }
  const Tracker& tracker() const { return tracker_; }
  const NodeFiles& files() const { return files_; }
  const Forge& forge();
  const std::string& trunk() const { return trunk_; }
  /// All that are never merged into or pushed to. The first call asks the remote.
  const Strings& trunks();
  /// Those of the remote that work is pushed to, as they were within the last minute.
  git::BranchNames RemoteBranches() const;
  /// The branch, also in wave mode.
  std::string TargetOf(const Mode& mode) const;
  /// Whether the freshly fetched target of `entry` holds the work of `commit`.
  bool TargetHolds(const Entry& entry, const std::string& commit) const;
  /// The name of a step's prompt, as LoadPrompt takes it.
  std::string PromptOf(const StepRule& rule) const;

  /// From here on the forest has only the outline of a settled node, for a command that may hold
  /// thousands. Get still gives it whole.
  void OutlineSettledNodes() { outlines_settled_ = true; }
  /// Reads the labelled issues again.
  void Relist();
  /// The same listing, to look at only. The board does not keep it, so none of it is ever saved.
  Forest ListOutline() const;
  /// Also finds the children of `id`, at any depth, that carry no label.
  void ListBelow(const std::string& id);
  /// Gives what `read` makes of the forest, which nobody changes meanwhile.
  template <class Reader>
  auto Read(const Reader& read) const {
    return listing_.Read(read);
  }
  /// These three ask the forest as last read.
  Mode ModeOf(const Entry& entry) const;
  RouteKind RouteOf(const Entry& entry) const;
  Status StatusOf(const Entry& entry) const;
  /// As last read. It must be listed.
  Entry Get(const std::string& id) const;
  /// Asks the tracker about an id that a person typed, and refuses one that is not there.
  Entry Fetch(const std::string& typed);
  /// For the holder of its lock: what another bottega did since the listing is taken into account.
  Entry Fresh(const std::string& id);
  /// Its mode, after Fresh on each node above it.
  Mode FreshModeOf(const Entry& entry);

  /// Files an issue that is listed, but not managed.
  Entry File(sdk::CreateIssue issue);
  /// Makes `edit` and writes the record, to the tracker and to the local history, if that changes
  /// anything. `entry` follows.
  void Save(Entry& entry, sdk::EditIssue edit = {});
  /// Believes `entry` until the next listing, whatever the tracker holds.
  void Put(Entry entry) { listing_.Put(Kept(std::move(entry))); }
  /// The issue as this clone last wrote it.
  std::optional<sdk::Issue> LastWritten(const std::string& id) const;
  /// How many writes this command has made.
  int writes() const { return writes_; }

 private:
  Entry Kept(Entry entry) const;

  Run run_;
  Manifest manifest_;
  Tracker tracker_;
  std::string trunk_;

  NodeFiles files_{run_};
  Lazy<Forge> forge_;
  Lazy<Strings> trunks_;
  mutable std::mutex branches_mutex_;
  mutable git::BranchNames remote_branches_;
  mutable EpochSeconds branches_expire_at_ = 0;
  Listing listing_;
  bool outlines_settled_ = false;
  std::atomic<int> writes_ = 0;
};

}  // namespace bottega::campaign
