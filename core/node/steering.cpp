#include "core/node/steering.hpp"

#include "core/system/log.hpp"

namespace bottega {
namespace {

bool Covers(const fs::path& work, const Lineage& lineage) {
  return work.empty() || Has(lineage, work);
}

}  // namespace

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
  for (const auto& [file, request] : mailbox_->Waiting()) {
    if (!heeded_.contains(file)) heeded_[file] = Heed(request);
    const auto is_meant = [&work = request.work](const ActiveWork* one) {
      return Covers(work, one->lineage_);
    };
    if (request.kind == RequestKind::kStop && std::ranges::any_of(present_, is_meant)) continue;
    Mailbox::Answer(file, heeded_.at(file));
    heeded_.erase(file);
  }
}

Strings Steering::Heed(const StopRequest& request) {
  const bool stops = request.kind == RequestKind::kStop;
  if (stops) stops_[request.work] = false;
  Strings reached;
  for (ActiveWork* active : present_) {
    if (!Covers(request.work, active->lineage_)) continue;
    if (stops) active->stop_ = StandingStopOf(active->lineage_);
    if (!stops) active->is_to_repeat_ = true;
    active->CutIfAsked();
    if ((stops || active->is_dispatching_) && !Has(reached, active->name_))
      reached.push_back(active->name_);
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
    if (is_own && !is_settled) return engine::Stop{stop::kStoppedByPerson, "you stopped it"};
    if (!is_own && Covers(work, lineage))
      stop = {stop::kPaused, "you stopped it, along with other work"};
  }
  return stop;
}

ActiveWork::ActiveWork(Steering& steering, Lineage lineage, std::string name)
    : steering_(steering), lineage_(std::move(lineage)), name_(std::move(name)) {
  steering_.Listen();
  const std::scoped_lock lock(steering_.mutex_);
  stop_ = steering_.StandingStopOf(lineage_);
  steering_.present_.insert(this);
}

ActiveWork::~ActiveWork() {
  const std::scoped_lock lock(steering_.mutex_);
  steering_.present_.erase(this);
}

ActiveWork::Interruptible::Interruptible(ActiveWork& active) : active_(active) {
  const std::scoped_lock lock(active_.steering_.mutex_);
  active_.exposed_ = &interruption_;
  active_.was_cut_ = false;
  active_.CutIfAsked();
}

ActiveWork::Interruptible::~Interruptible() {
  const std::scoped_lock lock(active_.steering_.mutex_);
  active_.exposed_ = nullptr;
  active_.is_dispatching_ = false;
}

std::optional<engine::Stop> ActiveWork::stop() const {
  const std::scoped_lock lock(steering_.mutex_);
  return stop_;
}

void ActiveWork::Settle() {
  const std::scoped_lock lock(steering_.mutex_);
  const auto own = steering_.stops_.find(lineage_.front());
  if (own != steering_.stops_.end()) own->second = true;
}

void ActiveWork::ForgetRepeat() {
  const std::scoped_lock lock(steering_.mutex_);
  is_to_repeat_ = false;
}

void ActiveWork::BeginDispatch() {
  const std::scoped_lock lock(steering_.mutex_);
  is_dispatching_ = true;
  CutIfAsked();
}

void ActiveWork::CutIfAsked() {
  if (exposed_ == nullptr || !(stop_ || (is_to_repeat_ && is_dispatching_))) return;
  was_cut_ = true;
  exposed_->Raise();
}

}  // namespace bottega
