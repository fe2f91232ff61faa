#pragma once

#include "core/proof/proof.hpp"
#include "core/system/background_work.hpp"

namespace bottega::proof {

/// Test runs on another thread, which leave their results on the shelf. Whatever still runs when
/// this goes is stopped.
class Background {
 public:
  /// `run` gets a copy of the trial, and must not ask for its request.
  Background(const Trial& trial, std::function<void(const Trial&)> run)
      : trial_(trial), work_([this, run = std::move(run)] { run(trial_); }) {}

  const std::string& tree() const { return trial_.tree; }
  void Await() { work_.Await(); }

 private:
  Trial trial_;
  BackgroundWork work_;
};

}  // namespace bottega::proof
