// A task, a story, a scenario or a campaign's node: whatever has receipts.
#pragma once

#include "core/dispatch/receipt.hpp"
#include "core/host/context.hpp"

namespace bottega::overview {

BOOST_DEFINE_ENUM_CLASS(Kind, kTask, kStory, kCampaign)

struct NamedWork {
  Kind kind = Kind::kTask;
  std::string id;  ///< A scenario's is "story/scenario".
  fs::path directory;
  fs::path lock_file;

  bool IsAtWork() const { return NodeLock::IsHeld(lock_file); }
};

struct StoredRun {
  fs::path directory;
  Receipt receipt;

  int number() const { return RunNumberOf(directory); }
};

/// The tasks, stories and nodes that this clone has worked on. It asks no tracker.
class KnownWork {
 public:
  KnownWork(Context& context, const git::Repository& repository);

  static NamedWork Task(const fs::path& directory);
  NamedWork Node(const std::string& id) const;
  /// Without their scenarios.
  std::vector<NamedWork> Stories() const;
  std::vector<NamedWork> Nodes() const;
  std::vector<NamedWork> All() const;

  /// A story's name or a node's id wins over a part of a task's id. "#12" is a node even if this
  /// clone has not worked on it. Refuses a name of nothing.
  NamedWork Find(const std::string& name) const;

 private:
  Context& context_;
  const git::Repository& repository_;
  fs::path stories_;
  fs::path nodes_;
};

NamedWork ScenarioOf(const NamedWork& story, const std::string& slug);
/// Those of a story that have begun. Other work has none.
std::vector<NamedWork> ScenariosOf(const NamedWork& story);

/// Oldest first. A receipt that cannot be read is left out.
std::vector<StoredRun> RunsOf(const NamedWork& work);

}  // namespace bottega::overview
