// Which jobs of a workflow's run are replaced by a later run on the same commit.
#pragma once

#include "github_api/workflows.hpp"

namespace bottega::github {

/// A check whose state is yet to be read from its result, which is as ResultOf gives it.
struct Reported {
  sdk::Check check;
  std::string result;
  std::int64_t suite = 0;
};

/// A later run may skip a job, as when a label started it. That says nothing of the code, so the
/// earlier job stands.
class LaterRun {
 public:
  LaterRun(std::int64_t suite, const std::vector<Reported>& jobs);

  /// Whether the run skipped no job, and had none cancelled.
  bool is_whole() const { return is_whole_; }
  bool Replaces(const Reported& earlier_job) const;

 private:
  std::set<std::string> ran_;
  std::set<std::string> skipped_;
  bool is_whole_ = true;
};

}  // namespace bottega::github
