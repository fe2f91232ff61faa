#include "core/landing/batch.hpp"

#include <fmt/core.h>

#include "core/system/error.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/text.hpp"

namespace bottega {

std::size_t CountPassing(std::size_t count, const std::function<bool(std::size_t)>& passes) {
  if (passes(count)) return count;
  std::size_t good = 0;
  for (std::size_t bad = count; bad - good > 1;) {
    const std::size_t half = (good + bad) / 2;
    (passes(half) ? good : bad) = half;
  }
  return good;
}

Batch::Batch(Layer base, Rider& holder, Layer own, Reporter& reporter)
    : base_(std::move(base)), members_{{&holder, std::move(own)}}, reporter_(reporter) {}

bool Batch::Succeeds(Rider& rider, const std::function<void()>& act) {
  try {
    act();
    return true;
  } catch (const Error& error) {
    if (Interrupted()) throw;
    reporter_.Progress(fmt::format("other work leaves the batch: {}", error.what()));
    rider.StayBehind(Parting::kAlone);
    return false;
  }
}

void Batch::Gather(Lane& lane, bool is_direct) {
  const Lane::Claim claim(lane);
  for (Rider* rider : claim.riders()) {
    Succeeds(*rider, [&] {
      if (auto layer = rider->Join(top(), is_direct))
        members_.push_back({rider, std::move(*layer)});
    });
  }
}

bool Batch::Narrow(Lane& lane, const Prove& prove) {
  std::map<std::size_t, engine::Proof> proofs;
  const std::size_t passing = CountPassing(size(), [&](std::size_t count) {
    if (size() > 1)
      reporter_.Progress(fmt::format("proving {} of a batch of {} together", count, size()));
    return (proofs[count] = prove(members_[count - 1].layer)).passes();
  });
  proof_ = proofs.at(std::max<std::size_t>(passing, 1));
  if (passing == 0) return false;
  if (passing < size()) {
    const Lane::Claim claim(lane);
    Rider* at_fault = members_[passing].rider;
    if (Has(claim.riders(), at_fault)) at_fault->StayBehind(Parting::kAtFault);
    members_.resize(passing);
  }
  return !EndAtMender() || Narrow(lane, prove);
}

bool Batch::EndAtMender() {
  const auto mender = std::ranges::find_if(members_, [&](const Member& member) {
    return !std::ranges::all_of(proof_.tests, [&](const std::string& test) {
      return Has(member.layer.known_failures, test);
    });
  });
  if (members_.end() - mender <= 1) return false;
  members_.erase(mender + 1, members_.end());
  return true;
}

bool Batch::IsWhole(const Lane::Claim& claim) {
  bool is_whole = true;
  for (std::size_t index = 1; index < size(); ++index) {
    const Member& member = members_[index];
    if (!Has(claim.riders(), member.rider)) return false;
    bool is_ready = false;
    Succeeds(*member.rider, [&] { is_ready = member.rider->IsStillReady(member.layer); });
    if (!is_ready) member.rider->StayBehind(Parting::kAlone);
    is_whole = is_whole && is_ready;
  }
  return is_whole;
}

bool Batch::RecordPush() {
  members_.front().rider->RecordPush(members_.front().layer);
  return std::all_of(members_.begin() + 1, members_.end(), [&](const Member& member) {
    return Succeeds(*member.rider, [&] { member.rider->RecordPush(member.layer); });
  });
}

void Batch::MergePulls() {
  members_.front().rider->MergePull();
  for (std::size_t index = 1; index < size(); ++index) {
    Rider& rider = *members_[index].rider;
    if (Succeeds(rider, [&] { rider.MergePull(); })) continue;
    members_.resize(index);
    proof_.detail += "; but only a part of that batch landed";
  }
}

void Batch::Disband() {
  for (const Member& member : members_) member.rider->StayBehind(Parting::kAlone);
}

void Batch::Arrive(Lane::Claim& claim, const std::string& tip) {
  for (std::size_t index = 1; index < size(); ++index) {
    Rider& rider = *members_[index].rider;
    Succeeds(rider, [&] { rider.Arrive(proof_, tip); });
    claim.Release(&rider);
  }
}

}  // namespace bottega
