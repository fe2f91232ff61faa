#include "core/system/background_work.hpp"

namespace bottega {

BackgroundWork::BackgroundWork(std::function<void()> work) {
  done_ = std::async(std::launch::async, [this, work = std::move(work)] {
    const InterruptScope scope(&interruption_);
    work();
  });
}

BackgroundWork::~BackgroundWork() {
  interruption_.Raise();
  if (done_.valid()) done_.wait();
}

void BackgroundWork::Await() {
  constexpr std::chrono::milliseconds kBetweenLooks{50};
  while (done_.wait_for(kBetweenLooks) != std::future_status::ready) {
    ThrowIfInterrupted();
  }
  done_.get();
}

}  // namespace bottega
