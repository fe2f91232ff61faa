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

  // The two parts of a story's or scenario's id. For a story, scenario() is empty.
  std::string story() const { return id.substr(0, id.find('/')); }
  std::string scenario() const { return id.substr(std::min(story().size() + 1, id.size())); }

  bool IsAtWork() const { return NodeLock::IsHeld(lock_file); }
};

struct StoredRun {
  fs::path directory;
  Receipt receipt;

  int number() const { return RunNumberOf(directory); }
};

/// The tasks, stories and nodes that this clone has worked on.
class KnownWork {
 public:
  KnownWork(Context& context, const git::Repository& repository);

  static NamedWork Task(const fs::path& directory);
  NamedWork Node(const std::string& id) const;
  /// Scenarios are not included.
  std::vector<NamedWork> Stories() const;
  std::vector<NamedWork> Nodes() const;
  std::vector<NamedWork> All() const;

  /// A story's name or a node's id wins over part of a task's id. The tracker is asked about any
  /// number that is no node here, and about a name that matches nothing. "#12" is always a node.
  NamedWork Find(const std::string& name) const;

 private:
  NamedWork FindScenario(const NamedWork& story, const std::string& slug) const;
  std::optional<NamedWork> FindInTracker(const std::string& name) const;

  Context& context_;
  const git::Repository& repository_;
  fs::path stories_;
  fs::path nodes_;
};

NamedWork ScenarioOf(const NamedWork& story, const std::string& slug);
/// The story's scenarios that have begun. Empty for other work.
std::vector<NamedWork> ScenariosOf(const NamedWork& story);

/// Oldest first. A receipt that cannot be read is left out.
std::vector<StoredRun> RunsOf(const NamedWork& work);

}  // namespace bottega::overview
