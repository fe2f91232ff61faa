#include "core/node/steering.hpp"

#include "core/system/log.hpp"

namespace bottega {
namespace {

bool Covers(const fs::path& work, const Lineage& lineage) {
  return work.empty() || Has(lineage, work);
}

}  // namespace

bool IsPersonsStop(const engine::Stop& stop) {
  return stop.reason == kStoppedByPerson || stop.reason == kPaused;
}

Steering::~Steering() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  has_changed_.notify_one();
  lock.unlock();
  if (listener_.joinable()) listener_.join();
}

void Steering::Listen() {
  const std::scoped_lock lock(mutex_);
  if (mailbox_) return;
  mailbox_.emplace(repository_);
  listener_ = std::thread(&Steering::KeepListening, this);
}

void Steering::OnStop(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  wake_ = std::move(wake);
}

void Steering::KeepListening() {
  constexpr std::chrono::milliseconds kBetweenLooks{400};
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    has_changed_.wait_for(lock, kBetweenLooks);
    try {
      ReadMail();
    } catch (const std::exception& error) {
      LogDebug("cannot answer another terminal: {}", error.what());
    }
  }
}

void Steering::ReadMail() {
  for (const auto& [file, plea] : mailbox_->Waiting()) {
    if (!heeded_.contains(file)) heeded_[file] = Heed(plea);
    const auto is_meant = [&work = plea.work](const Presence* one) {
      return Covers(work, one->lineage_);
    };
    if (plea.kind == PleaKind::kStop && std::ranges::any_of(present_, is_meant)) continue;
    Mailbox::Answer(file, heeded_.at(file));
    heeded_.erase(file);
  }
}

Strings Steering::Heed(const Plea& plea) {
  const bool stops = plea.kind == PleaKind::kStop;
  if (stops) stops_[plea.work] = false;
  Strings reached;
  for (Presence* presence : present_) {
    if (!Covers(plea.work, presence->lineage_)) continue;
    if (stops) presence->stop_ = StandingStopOf(presence->lineage_);
    if (!stops) presence->is_to_repeat_ = true;
    presence->CutIfAsked();
    if ((stops || presence->is_dispatching_) && !Has(reached, presence->name_))
      reached.push_back(presence->name_);
  }
  if (!stops) return reached;
  has_heard_stop_ = true;
  if (wake_) wake_();
  return reached;
}

std::optional<engine::Stop> Steering::StopOf(const Lineage& lineage) const {
  const std::scoped_lock lock(mutex_);
  return StandingStopOf(lineage);
}

std::optional<engine::Stop> Steering::StandingStopOf(const Lineage& lineage) const {
  std::optional<engine::Stop> stop;
  for (const auto& [work, is_settled] : stops_) {
    const bool is_own = !lineage.empty() && work == lineage.front();
    if (is_own && !is_settled) return engine::Stop{kStoppedByPerson, "you stopped it"};
    if (!is_own && Covers(work, lineage)) stop = {kPaused, "you stopped it, along with other work"};
  }
  return stop;
}

Presence::Presence(Steering& steering, Lineage lineage, std::string name)
    : steering_(steering), lineage_(std::move(lineage)), name_(std::move(name)) {
  steering_.Listen();
  const std::scoped_lock lock(steering_.mutex_);
  stop_ = steering_.StandingStopOf(lineage_);
  steering_.present_.insert(this);
}

Presence::~Presence() {
  const std::scoped_lock lock(steering_.mutex_);
  steering_.present_.erase(this);
}

Presence::Exposure::Exposure(Presence& presence) : presence_(presence) {
  const std::scoped_lock lock(presence_.steering_.mutex_);
  presence_.exposed_ = &interruption_;
  presence_.was_cut_ = false;
  presence_.CutIfAsked();
}

Presence::Exposure::~Exposure() {
  const std::scoped_lock lock(presence_.steering_.mutex_);
  presence_.exposed_ = nullptr;
  presence_.is_dispatching_ = false;
}

std::optional<engine::Stop> Presence::stop() const {
  const std::scoped_lock lock(steering_.mutex_);
  return stop_;
}

void Presence::Settle() {
  const std::scoped_lock lock(steering_.mutex_);
  const auto own = steering_.stops_.find(lineage_.front());
  if (own != steering_.stops_.end()) own->second = true;
}

void Presence::ForgetRepeat() {
  const std::scoped_lock lock(steering_.mutex_);
  is_to_repeat_ = false;
}

void Presence::BeginDispatch() {
  const std::scoped_lock lock(steering_.mutex_);
  is_dispatching_ = true;
  CutIfAsked();
}

void Presence::CutIfAsked() {
  if (exposed_ == nullptr || !(stop_ || (is_to_repeat_ && is_dispatching_))) return;
  was_cut_ = true;
  exposed_->Raise();
}

}  // namespace bottega
