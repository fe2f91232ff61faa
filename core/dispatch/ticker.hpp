#pragma once

#include "core/dispatch/job_context.hpp"

namespace bottega {

/// Keeps the live line of an agent or a command up to date. It costs nothing when nobody watches.
class Ticker {
 public:
  Ticker(const JobContext& job, Activity activity);

  /// Takes an event of a harness's plugin.
  void TakeEvent(std::string_view kind, std::string_view text);
  /// Takes a piece of a command's output, and shows its last line.
  void TakeOutput(std::string_view bytes);

 private:
  void Say(std::string_view text);

  const Masker& masker_;
  Activity activity_;
  std::optional<double> spent_before_;
  std::unique_ptr<LiveLine> line_;
  std::string output_;
};

}  // namespace bottega
