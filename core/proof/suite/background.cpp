#include "core/proof/suite/background.hpp"

namespace bottega::proof {

Background::Background(const Trial& trial, std::function<void(const Trial&)> run) : trial_(trial) {
  done_ = std::async(std::launch::async, [this, run = std::move(run)] {
    const InterruptScope scope(&interruption_);
    run(trial_);
  });
}

Background::~Background() {
  interruption_.Raise();
  if (done_.valid()) done_.wait();
}

void Background::Await() {
  constexpr std::chrono::milliseconds kBetweenLooks{50};
  while (done_.wait_for(kBetweenLooks) != std::future_status::ready) {
    if (Interrupted()) throw InterruptedError();
  }
  done_.get();
}

}  // namespace bottega::proof
