#include "core/proof/suite/execution.hpp"

#include <fmt/core.h>

#include "core/proof/files/kinds.hpp"
#include "core/proof/suite/cause.hpp"
#include "core/proof/suite/checkout.hpp"
#include "core/proof/suite/collector.hpp"

namespace bottega::proof {
namespace {

std::int64_t SystemMilliseconds() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

class Execution {
 public:
  Execution(const FloorInput& input, const SuiteRequest& request)
      : input_(input),
        request_(request),
        slot_(input.testing, input.settings.test_jobs,
              input.testing.company().collides() ? Sharing::kExclusive : request.sharing,
              [&](int number) { return IsBestCheckoutFor(input, request, number); }),
        checkout_(input, request, slot_) {}

  SuiteRun Run() {
    input_.reporter().Starting(fmt::format("{}: {}", request_.purpose, request_.line));
    run_.line = request_.line;
    run_.is_unasked = !request_.asks;
    run_.made_by = input_.testing.id();
    run_.made_for = input_.owner();
    run_.tree = request_.tree;
    const std::int64_t asked_ms = SystemMilliseconds();
    Ending ending = checkout_.Prepare(NewLog(request_.name + "-setup"), run_);
    run_.began_ms = SystemMilliseconds();
    run_.seconds_to_prepare = static_cast<double>(run_.began_ms - asked_ms) / 1000;
    if (run_.obstacle.empty()) ending = RunCommand();
    run_.ended_ms = SystemMilliseconds();
    checkout_.Release();
    RequireOwnEnding(ending);
    run_.ended_at = input_.context.clock.Now();
    run_.had_company = slot_.HasHadCompany();
    if (request_.instrumentation) return std::move(run_);
    if (!run_.is_green()) {
      run_.lacked_files = LackedFiles(input_.git(), checkout_.git().directory(), run_.log);
      run_.refused_write = ending.refused_write;
    }
    if (request_.wants_results) input_.testing.company().NoteRun(run_);
    return std::move(run_);
  }

 private:
  Ending RunCommand() {
    ShellCommand command = CommandToRun();
    std::optional<Collector> collector;
    if (request_.wants_results) {
      collector.emplace(input_.context.paths, input_.settings, input_.masker, checkout_.git(),
                        checkout_.results_dir());
      collector->Attach(command, request_.asks);
      if (request_.expected) collector->Expect(command, *request_.expected);
      if (request_.selection) collector->Select(command, *request_.selection);
    }
    Ending ending = checkout_.Run(command);
    run_.exit_code = ending.exit_code;
    run_.log = command.log;
    if (ending.cause == EndCause::kTimedOut) run_.timed_out_after = command.timeout_seconds;
    if (!collector) return ending;
    if (request_.instrumentation) {
      run_.probes_run = checkout_.ProbesThatRan();
    } else {
      checkout_.NoteWhatChanged(run_);
    }
    TakeResults(*collector);
    return ending;
  }

  void TakeResults(Collector& collector) {
    try {
      run_.report = collector.Finish();
    } catch (const results::Damaged& damaged) {
      run_.damage = damaged.what();
    }
    for (const results::Test& test : run_.report.tests()) {
      if (test.was_retried) run_.flaky_tests.push_back(run_.report.NameOf(test));
    }
    run_.is_flaky = !run_.flaky_tests.empty();
    if (!run_.report.empty() || !run_.damage.empty() || request_.files) return;
    if (!input_.settings.test_report.empty()) {
      run_.damage = fmt::format("`{}` is missing or empty", input_.settings.test_report);
    } else if (collector.has_heard_runner()) {
      NoteLackOfTests();
    }
  }

  void NoteLackOfTests() {
    const Kinds kinds(input_.settings, input_.test_folders);
    Strings tests = Split(checkout_.git().Run({"ls-files", "-z"}), '\0');
    std::erase_if(tests, [&](const std::string& path) {
      const bool is_outside =
          !input_.settings.folder.empty() && !IsWithin(path, input_.settings.folder);
      return is_outside || !kinds.IsTest(path) || !IsNamedLikeTest(path) || !IsSource(path);
    });
    // Shell scripts give no results, so they may well have run beside the runner that found none.
    run_.found_no_tests = std::ranges::none_of(tests, IsShellScript);
    run_.has_test_files = !tests.empty();
  }

  ShellCommand CommandToRun() const {
    const Settings& settings = input_.settings;
    ShellCommand command{.line = request_.line,
                         .timeout_seconds = request_.timeout_seconds > 0 ? request_.timeout_seconds
                                                                         : settings.test_timeout,
                         .launcher = settings.test_launcher,
                         .log = NewLog(request_.name),
                         .folder = settings.folder,
                         .limits_memory = request_.limits_memory};
    for (const fs::path file : request_.files.value_or(Strings{})) {
      const std::string path =
          settings.folder.empty() ? file : file.lexically_relative(settings.folder);
      // A name that starts with a hyphen would be taken for an option.
      command.arguments.push_back(path.starts_with('-') ? "./" + path : path);
    }
    return command;
  }

  fs::path NewLog(const std::string& name) const {
    fs::create_directories(input_.log_dir);
    fs::path log = input_.log_dir / (name + ".log");
    for (int n = 2; fs::exists(log); ++n) log = input_.log_dir / fmt::format("{}-{}.log", name, n);
    return log;
  }

  const FloorInput& input_;
  const SuiteRequest& request_;
  TestSlot slot_;
  TestCheckout checkout_;
  SuiteRun run_;
};

}  // namespace

SuiteRun Execute(const FloorInput& input, const SuiteRequest& request) {
  input.testing.BringBackCheckouts();
  return Execution(input, request).Run();
}

Sharing SharingForFailure(const FloorInput& input) {
  return input.testing.company().is_harmless() ? Sharing::kShared : Sharing::kExclusive;
}

}  // namespace bottega::proof
