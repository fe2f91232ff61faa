// Asks the runners for results by test, without a change to the command: profiles/runners.json.
#pragma once

#include "core/config/settings.hpp"
#include "core/dispatch/shell.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/runner.hpp"
#include "core/system/line_splitter.hpp"

namespace bottega::proof {

/// For one run.
class Collector {
 public:
  /// Deletes the reports that earlier runs left in the checkout's caches.
  Collector(const Paths& paths, const Settings& settings, const Masker& masker, git::Git checkout,
            fs::path results_dir);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  /// Has `command` leave its results. Unless it `asks`, it only listens.
  void Attach(ShellCommand& command, bool asks);
  /// Has the runners expect `failures`, and a project with no tests, so that neither makes
  /// `command` fail. It follows Attach. A runner that cannot do that fails as before.
  void Expect(ShellCommand& command, const results::Report& failures);
  /// Asks the runners for the selected tests alone. Call Attach first.
  void Select(ShellCommand& command, const Selection& selection);
  /// Throws results::Damaged.
  results::Report Finish();
  /// After Finish: whether some runner ran to its end, even if it found no test.
  bool has_heard_runner() const { return has_heard_runner_; }

 private:
  void KeepRunnersInUse();
  void TakeLine(std::string_view line);
  results::Report ReportOf(std::size_t runner);
  std::string Filled(const std::string& text) const;
  std::vector<fs::path> FilesOf(const Runner& runner) const;
  results::Report ReadReport(const fs::path& file, results::Format format) const;
  /// Without secrets, and without the checkout's path, which differs from run to run.
  std::string Neutral(std::string text) const;

  const Masker& masker_;
  git::Git checkout_;
  fs::path results_dir_;
  fs::path hooks_;
  std::vector<Runner> runners_;
  std::vector<std::unique_ptr<results::LineReader>> readers_;  ///< For each runner, or null.
  LineSplitter lines_;
  Strings crashes_;  ///< Words in the output that damage the report.
  std::string damage_;
  results::Hearing hearing_ = results::Hearing::kNothing;
  bool has_heard_runner_ = false;
};

}  // namespace bottega::proof
