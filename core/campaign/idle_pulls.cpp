#include "core/campaign/idle_pulls.hpp"

#include <bottega/json.hpp>

#include "core/campaign/node.hpp"
#include "core/system/hash.hpp"

namespace bottega::campaign {
namespace {

/// Run a waiting node at least this often: polling the forge misses edits in its worktree.
constexpr EpochSeconds kLongestWithoutTurn = 600;

}  // namespace

bool IdlePulls::ShowNothingNew(const Entry& entry, const Status& status) {
  const std::optional<Proposed>& pull = entry.record.progress.pull;
  if (status.hint.empty() || !pull) return false;
  Strings seen{sdk::Encode(entry.issue), status.reason,
               sdk::NameOf(board_.FreshModeOf(entry).autonomy)};
  const fs::path nodes_dir = board_.files().directory();
  for (const fs::path& place : board_.Read(LineageOf, entry, nodes_dir))
    std::ranges::move(NotesLeftIn(place), std::back_inserter(seen));
  try {
    seen.push_back(sdk::Encode(board_.forge().GetPull(pull->number)));
  } catch (const PluginError&) {
    return false;  // Let the node's turn handle the error.
  }
  PullDigest now{Sha256(sdk::Encode(seen)), board_.now()};
  const std::scoped_lock lock(mutex_);
  PullDigest& before = before_turn_[entry.id()];
  if (before.seen == now.seen && now.time < before.time + kLongestWithoutTurn) return true;
  before = std::move(now);
  return false;
}

}  // namespace bottega::campaign
