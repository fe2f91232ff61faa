// Reports a node's progress to the user.
#pragma once

#include "core/node/progress.hpp"

namespace bottega {

class Narrator {
 public:
  /// `of_runs`, if given, replaces the usual reporting of agent runs and checks.
  Narrator(Reporter& reporter, std::function<void(const NodeEvent&)> of_runs)
      : reporter_(reporter), of_runs_(std::move(of_runs)) {}

  /// `event` must already be applied to `progress`.
  void Tell(const NodeEvent& event, const Progress& progress);
  /// Shows a live status line until EndWait, or the next event other than a check's result.
  void ShowWait(const std::string& detail, EpochSeconds until = 0);
  void EndWait() { wait_line_.reset(); }

 private:
  void TellOfFloor(const engine::Proof& proof);
  void TellOfWork(const engine::WorkFinished& finished);

  Reporter& reporter_;
  std::function<void(const NodeEvent&)> of_runs_;
  std::unique_ptr<LiveLine> wait_line_;
};

}  // namespace bottega
