#pragma once

#include <future>

#include "core/proof/proof.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::proof {

/// Test runs on another thread, which leave their results on the shelf. Whatever still runs when
/// this goes is stopped.
class Background {
 public:
  /// `run` gets a copy of the trial, and must not ask for its request.
  Background(const Trial& trial, std::function<void(const Trial&)> run);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  const std::string& tree() const { return trial_.tree; }
  /// Waits for the end, but gives up when this thread is interrupted. Throws what `run` threw.
  void Await();

 private:
  Trial trial_;
  Interruption interruption_;
  std::future<void> done_;
};

}  // namespace bottega::proof
