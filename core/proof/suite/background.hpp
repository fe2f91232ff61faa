#pragma once

#include "core/proof/proof.hpp"
#include "core/system/background_work.hpp"

namespace bottega::proof {

/// Runs tests on another thread, leaving the results in the run cache. The destructor stops
/// whatever is still running.
class Background {
 public:
  /// `run` gets a copy of the input, and must not ask for its request.
  Background(const FloorInput& input, std::function<void(const FloorInput&)> run)
      : input_(input), work_([this, run = std::move(run)] { run(input_); }) {}

  const std::string& tree() const { return input_.tree; }
  void Await() { work_.Await(); }

 private:
  FloorInput input_;
  BackgroundWork work_;
};

}  // namespace bottega::proof
