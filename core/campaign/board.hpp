#pragma once

#include "core/campaign/routes.hpp"
#include "core/campaign/status.hpp"
#include "core/campaign/store.hpp"
#include "core/forge/forge.hpp"
#include "core/git/branches.hpp"

namespace bottega::campaign {

struct NamedText {
  std::string name;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(NamedText, (), (name, text))

/// With kReport, a Board is set up without contacting the remote.
enum class Purpose { kWork, kReport };

/// What one campaign command works with. Several threads may use it at once.
class Board {
 public:
  Board(Context& context, const git::Repository& repository, Policy policy = {},
        Purpose purpose = Purpose::kWork);

  Session& session() { return session_; }
  Context& context() const { return session_.context(); }
  const git::Repository& repository() const { return session_.repository(); }
  Reporter& reporter() const { return context().reporter; }
  EpochSeconds now() const { return context().clock.Now(); }
  const Manifest& manifest() const { return manifest_; }
  const Tracker& tracker() const { return tracker_; }
  NodeStore& store() { return store_; }
  const NodeStore& store() const { return store_; }
  const NodeFiles& files() const { return store_.files(); }
  const Forge& forge();
  const std::string& trunk() const { return trunk_; }
  /// Protected branches: bottega never merges into or pushes to them. The first call asks the
  /// remote.
  const Strings& trunks();
  /// The branches on the push remote, cached for a minute.
  git::BranchNames RemoteBranches() const;
  /// The branch that work lands on: `mode.target`, or the trunk if that is empty.
  std::string TargetOf(const Mode& mode) const;
  /// Whether the freshly fetched target of `entry` holds the work of `commit`.
  bool TargetHolds(const Entry& entry, const std::string& commit) const;
  /// The name of a step's prompt, as LoadPrompt takes it.
  std::string PromptOf(const StepRule& rule) const;

  auto Read(const auto& read, const auto&... arguments) const {
    return store_.Read(read, arguments...);
  }
  // ModeOf, RouteOf and StatusOf use the cached forest, and do not ask the tracker.
  Mode ModeOf(const Entry& entry) const;
  RouteKind RouteOf(const Entry& entry) const;
  Status StatusOf(const Entry& entry) const;
  /// The entry's mode, after each node above it has been revalidated.
  Mode FreshModeOf(const Entry& entry);
  /// Copies of the containers above the entry, the root first.
  std::vector<Entry> AncestorsOf(const Entry& entry) const;
  /// What people and steps wrote for the node, in the order in which they wrote it.
  std::vector<NamedText> DocumentsOf(const std::string& id) const;

 private:
  Session session_;
  Manifest manifest_;
  Tracker tracker_;
  std::string trunk_;

  NodeStore store_{session_, tracker_};
  Lazy<Forge> forge_;
  Lazy<Strings> trunks_;
  mutable std::mutex branches_mutex_;
  mutable git::BranchNames remote_branches_;
  mutable EpochSeconds branches_expire_at_ = 0;
};

}  // namespace bottega::campaign
