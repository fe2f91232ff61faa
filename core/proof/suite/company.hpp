// What has been seen of this repository's suites when they ran side by side. Every command in the
// repository shares it, for a day.
#pragma once

#include <mutex>

#include "core/proof/suite/suite_run.hpp"
#include "core/system/files.hpp"

namespace bottega::proof {

/// Several threads may use it at once.
class Company {
 public:
  explicit Company(fs::path file) : file_(std::move(file)) {}

  /// A suite failed beside others, and passed alone.
  void NoteCollision();
  /// Looks for another green run of this command that ran at the same time.
  void NoteRun(const SuiteRun& run);

  /// Suites have to run one at a time.
  bool collides() const;
  /// Suites pass side by side, so a failure beside others is a real one.
  bool is_harmless() const;

 private:
  struct Span {
    std::int64_t began_ms;
    std::int64_t ended_ms;
  };

  fs::path file_;
  std::mutex mutex_;
  std::vector<Span> green_runs_;
};

}  // namespace bottega::proof
