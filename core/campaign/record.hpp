// A node's bookkeeping, stored in the tracker's `pipeline.` fields. Each member is a field, so
// members must never be renamed.
#pragma once

#include <bottega/tracker.hpp>

#include "core/config/frozen.hpp"
#include "core/node/progress.hpp"
#include "core/system/clock.hpp"

namespace bottega::campaign {

/// On every issue that a campaign command filed or manages. Listings filter by this label.
inline constexpr const char* kListedLabel = "pipeline";
/// On every managed issue. The label survives deleted bookkeeping, and so reveals the deletion.
inline constexpr const char* kManagedLabel = "pipeline/managed";
inline constexpr const char* kDiscoveredLabel = "pipeline/discovered";
inline constexpr const char* kWaivedLabel = "prp:waived";

inline constexpr const char* kStagedAutonomy = "grill.autonomy";
inline constexpr const char* kStagedDelivery = "grill.delivery";
inline constexpr const char* kStagedTarget = "grill.target";

BOOST_DEFINE_ENUM_CLASS(EntryRoute, kCampaign, kTask)
BOOST_DEFINE_ENUM_CLASS(Autonomy, kStep, kWave, kUnattended)
BOOST_DEFINE_ENUM_CLASS(DeliveryMode, kPr, kDirect)

/// The mode set on one node. An unset value is inherited from the node's container.
struct Decisions {
  std::optional<Autonomy> autonomy;
  std::optional<DeliveryMode> delivery;
  std::string target;

  bool empty() const { return !autonomy && !delivery && target.empty(); }
};
BOOST_DESCRIBE_STRUCT(Decisions, (), (autonomy, delivery, target))

/// The part of a record that commands set directly.
struct Bookkeeping : Decisions {
  std::optional<EntryRoute> entry_route;
  std::string adopted;     ///< The time at which the issue was adopted.
  std::string prp_waived;  ///< The reason why the task needs no plan (PRP).
  std::string split_ruling;
  std::string split_authority;
  std::string discovered_from;
  std::string discovered_in;  ///< The tree whose cap on discoveries this task counts against.

  Strings fan_out;
  Frozen settings;           ///< On a root: the tree's check settings, frozen by its first run.
  std::string branch;        ///< The node's branch name on the remote.
  std::string cut_from;      ///< The target at the time the branch was created.
  std::string landed_in;     ///< A commit of the target that was verified to hold the work.
  std::string trunk_commit;  ///< On a root: the last known merge base of target and trunk.
  bool at_gate = false;
  bool rejected = false;  ///< A person rejected the work in the node's pull request.
  bool dropped = false;
  bool takes_in_target = false;  ///< Set by unpark: merge the target in at the next turn.
  std::string merges_in;  ///< The trunk commit that this node's job is to merge into its target.
  /// Set on a single task that landed on a side branch, until that is proposed to the trunk.
  bool is_owed_to_trunk = false;

  bool is_container() const { return !fan_out.empty(); }
};
BOOST_DESCRIBE_STRUCT(Bookkeeping, (Decisions),
                      (entry_route, adopted, prp_waived, split_ruling, split_authority,
                       discovered_from, discovered_in, fan_out, settings, branch, cut_from,
                       landed_in, at_gate, rejected, dropped, takes_in_target, merges_in,
                       is_owed_to_trunk, trunk_commit))

/// The progress and the log change only by events.
struct Record : Bookkeeping {
  static constexpr int kVersion = 2;

  Progress progress;
  Strings log;  ///< The latest events in words, for people.
  /// Events not yet in the node's local history. LockedEntry::Save writes them.
  std::vector<std::pair<NodeEvent, EpochSeconds>> unsaved;

  bool is_managed() const { return !progress.position.step.empty(); }
  /// The current step as the manifest names it, without any "/<part>".
  std::string step() const;

  void Apply(const NodeEvent& event, EpochSeconds now);
};
BOOST_DESCRIBE_STRUCT(Record, (Bookkeeping), (progress, log))

/// The event's line in a record's log, starting with the time `at`. Empty if it is not logged.
std::string LogLineOf(const NodeEvent& event, const std::string& at);

/// An issue, with its bookkeeping read.
struct Entry {
  sdk::Issue issue;
  Record record;
  std::string damage;       ///< Why the record cannot be trusted. Empty if it can.
  bool is_outline = false;  ///< See Outlined.

  const std::string& id() const { return issue.id; }
  /// The decisions that the grill staged and nobody has applied yet.
  Decisions Staged() const;
};

/// Refuses bookkeeping that a later bottega wrote.
Entry ReadEntry(sdk::Issue issue);

/// The entry without its texts and history, to save memory. A LockedEntry is never an outline.
Entry Outlined(Entry entry);

/// The field edits that turn `fields` into `record`. To stay within the tracker's size limit, they
/// omit old checks, the oldest lines of the log, and the text of feedback.
sdk::Variables ChangesFor(const sdk::Variables& fields, Record record);

}  // namespace bottega::campaign
