// A node's bookkeeping, as the tracker's `pipeline.` fields keep it. Each member is a field, so
// their names are kept for good.
#pragma once

#include <bottega/tracker.hpp>

#include "core/config/frozen.hpp"
#include "core/node/progress.hpp"
#include "core/system/clock.hpp"

namespace bottega::campaign {

/// On every issue that a campaign verb filed or manages. The tree is listed by it.
inline constexpr const char* kListedLabel = "pipeline";
/// Outlives deleted bookkeeping, and so shows that there was some.
inline constexpr const char* kManagedLabel = "pipeline/managed";
inline constexpr const char* kDiscoveredLabel = "pipeline/discovered";
inline constexpr const char* kWaivedLabel = "prp:waived";

inline constexpr const char* kStagedAutonomy = "grill.autonomy";
inline constexpr const char* kStagedDelivery = "grill.delivery";
inline constexpr const char* kStagedTarget = "grill.target";

BOOST_DEFINE_ENUM_CLASS(Door, kCampaign, kTask)
BOOST_DEFINE_ENUM_CLASS(Autonomy, kStep, kWave, kUnattended)
BOOST_DEFINE_ENUM_CLASS(DeliveryMode, kPr, kDirect)

/// What a node leaves out, it has from its parent.
struct Decisions {
  std::optional<Autonomy> autonomy;
  std::optional<DeliveryMode> delivery;
  std::string target;

  bool empty() const { return !autonomy && !delivery && target.empty(); }
};
BOOST_DESCRIBE_STRUCT(Decisions, (), (autonomy, delivery, target))

struct Record : Decisions {
  static constexpr int kVersion = 2;

  std::optional<Door> entry_route;
  std::string adopted;     ///< When.
  std::string prp_waived;  ///< The ruling.
  std::string split_ruling;
  std::string split_authority;
  std::string discovered_from;
  std::string discovered_in;  ///< The tree against whose cap it counts.

  Strings fan_out;
  Frozen settings;           ///< Of a root: what its tree is proved by, once a run has begun it.
  std::string branch;        ///< Its name on the remote.
  std::string cut_from;      ///< The target, when its branch was cut.
  std::string landed_in;     ///< A commit of the target that was proved to hold its work.
  std::string trunk_commit;  ///< Of a root: where its target was last seen to leave the trunk.
  bool at_gate = false;
  bool rejected = false;  ///< A person sent back what its pull request holds.
  bool dropped = false;
  bool takes_in_target = false;  ///< At its next turn, as it was unparked.
  std::string merges_in;  ///< A commit of the trunk, which its work is to merge into its target.
  /// A lone task that landed elsewhere, and is in no pull request for the trunk yet.
  bool is_owed_to_trunk = false;

  Progress progress;
  Strings log;  ///< Its latest events in words, for people.
  /// Those that the node's local history lacks as yet. Board::Save adds them.
  std::vector<std::pair<NodeEvent, EpochSeconds>> unsaved;

  bool is_managed() const { return !progress.position.step.empty(); }
  bool is_container() const { return !fan_out.empty(); }
  /// The manifest's.
  std::string step() const;

  void Apply(const NodeEvent& event, EpochSeconds now);
  void Log(const std::string& line, EpochSeconds now) { Apply(Remarked{line}, now); }
};
BOOST_DESCRIBE_STRUCT(Record, (Decisions),
                      (entry_route, adopted, prp_waived, split_ruling, split_authority,
                       discovered_from, discovered_in, fan_out, settings, branch, cut_from,
                       landed_in, at_gate, rejected, dropped, takes_in_target, merges_in,
                       is_owed_to_trunk, trunk_commit, progress, log))

/// The line that the event has in a record's log: `at`, a space, and its words. Empty if none.
std::string LogLineOf(const NodeEvent& event, const std::string& at);

/// An issue, with its bookkeeping read.
struct Entry {
  sdk::Issue issue;
  Record record;
  std::string damage;       ///< Why the record cannot be believed.
  bool is_outline = false;  ///< See Outlined.

  const std::string& id() const { return issue.id; }
  /// What the grill staged and nobody has applied.
  Decisions Staged() const;
};

/// Refuses bookkeeping that a later bottega wrote.
Entry ReadEntry(sdk::Issue issue);

/// Without its texts and its past, which are most of its size. It stands as it did, but saving it
/// would lose them.
Entry Outlined(Entry entry);

/// The changes that take `fields` to `record`. What could outgrow the tracker's limit is left out:
/// old checks, the oldest lines of the log, and the text of feedback.
sdk::Variables ChangesFor(const sdk::Variables& fields, Record record);

}  // namespace bottega::campaign
