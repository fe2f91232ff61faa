#include "core/kit/conformance.hpp"

#include <cstring>

#include <fmt/core.h>

#include "core/kit/recordings.hpp"
#include "core/process/supervise.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/json_file.hpp"

namespace bottega::kit {
namespace {

constexpr std::size_t kLongestDetail = 1000;

sdk::Profile ProfileIn(const CheckRequest& request) {
  sdk::Profile profile{.model = request.model.empty() ? "example/model" : request.model,
                       .effort = request.effort.empty() ? "high" : request.effort};
  if (request.options.empty()) return profile;
  boost::system::error_code error;
  if (!json::parse(request.options, error).is_object()) {
    throw BadUsage("--options is not a JSON object",
                   R"(write it as in a profile: --options '{"program": "my-agent"}')");
  }
  profile.options.text = request.options;
  return profile;
}

/// Resolves only the directory, by which a lock recognizes a bundled plugin. The name is kept.
fs::path LocatedLibrary(const fs::path& file) {
  if (!fs::is_regular_file(file) || file.extension() != ".so") {
    throw Refused(fmt::format("{} is not a file named NAME.so", ShellQuoted(file.string())),
                  "name a built plugin; those that are installed are in: bottega plugin list");
  }
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

/// An environment without the user's sign-ins and tokens.
Environment EnvironmentOn(const Ground& ground) {
  Environment environment{{"HOME", ground.home()}, {"TMPDIR", ground.temporary()}, {"PATH", ""}};
  for (const char* name : {"PATH", "LANG", "TZ", "LD_LIBRARY_PATH"}) {
    if (const auto value = GetVariable(name)) environment[name] = *value;
  }
  if (const auto lock = GetVariable("BOTTEGA_PLUGIN_LOCK")) {
    environment["BOTTEGA_PLUGIN_LOCK"] = fs::absolute(*lock);
  }
  return environment;
}

/// What went wrong with a worker's process. Empty if nothing did.
std::string MishapIn(const Ending& ending, bool gave_verdict, int timeout_seconds) {
  if (ending.cause == EndCause::kTimedOut) {
    return fmt::format("it hung: no answer in {} s (see --timeout)", timeout_seconds);
  }
  if (const char* signal = ::sigabbrev_np(ending.exit_code - 128);
      ending.exit_code > 128 && signal) {
    return fmt::format("it crashed with SIG{}", signal);
  }
  if (ending.exit_code == 0 && gave_verdict) return {};
  return fmt::format("it ended the process, with exit code {}", ending.exit_code);
}

/// Runs each check in a new worker process, in fresh directories.
class Examiner {
 public:
  Examiner(fs::path program, Orders orders, int timeout_seconds)
      : program_(std::move(program)),
        orders_(std::move(orders)),
        timeout_seconds_(timeout_seconds) {}

  Verdict Make(const std::string& check) {
    // The next check would most likely hang too.
    if (has_hung_) return {CheckStatus::kSkipped, "not made after a hang"};
    const TemporaryDirectory scratch("bottega-check");
    orders_.check = check;
    orders_.ground = scratch.path() / "ground";
    orders_.verdict_file = scratch.path() / "verdict.json";
    std::string printed;
    const Ending ending = RunWorker(printed);
    has_hung_ = ending.cause == EndCause::kTimedOut;

    const auto verdict = ReadStored<Verdict>(orders_.verdict_file);
    std::string mishap = MishapIn(ending, verdict.has_value(), timeout_seconds_);
    if (!printed.empty()) {
      mishap += (mishap.empty() ? "it wrote to stdout or stderr: " : "; it printed: ") + printed;
    }
    return mishap.empty() ? *verdict : Verdict{CheckStatus::kFailed, mishap};
  }

 private:
  Ending RunWorker(std::string& printed) const {
    const Ground ground{orders_.ground};
    for (const fs::path& directory :
         {ground.home(), ground.temporary(), ground.worktree(), ground.private_dir()}) {
      fs::create_directories(directory);
    }
    const auto keep = [&](std::string_view bytes) {
      if (printed.size() < kLongestDetail) printed += bytes;
    };
    const std::string input = sdk::Encode(orders_);
    Ending ending = Supervise({.argv = {program_, kWorkerFlag},
                               .cwd = ground.worktree(),
                               .environment = EnvironmentOn(ground),
                               .timeout_seconds = static_cast<double>(timeout_seconds_)},
                              {.input = input, .on_output = keep});
    ThrowIfInterrupted();
    if (ending.cause == EndCause::kNotStarted) throw Failed(ending.detail, "bottega doctor");
    return ending;
  }

  fs::path program_;
  Orders orders_;
  int timeout_seconds_;
  bool has_hung_ = false;
};

Verdict VerdictOnExports(Strings exports) {
  if (std::erase(exports, kEntrySymbol) == 0) {
    return {CheckStatus::kFailed, fmt::format("it does not export {}", kEntrySymbol)};
  }
  if (exports.empty()) return {CheckStatus::kPassed};
  return {CheckStatus::kFailed,
          fmt::format("it also exports {}; link it with bottega_add_plugin, or with the flags of "
                      "`pkg-config --libs bottega-sdk`",
                      Summarize(exports))};
}

}  // namespace

Conformance CheckPlugin(Context& context, const CheckRequest& request) {
  const sdk::Profile profile = ProfileIn(request);
  const SealedLibrary library =
      SealForChecking(context.paths, LocatedLibrary(request.library), context.reporter);
  const fs::path streams = request.streams.empty() ? "" : fs::absolute(request.streams);
  if (!streams.empty()) RecordingChecks(streams);  // Refuses bad recordings before anything runs.
  Examiner examiner(
      context.paths.program,
      {.library = library.path(),
       .sha256 = library.sha256(),
       .streams = streams,
       .profile = profile,
       .is_authors_profile = !(request.model + request.effort + request.options).empty()},
      request.timeout_seconds);

  Conformance report{.name = library.name(), .path = library.path(), .sha256 = library.sha256()};
  const auto note = [&](const std::string& check, const Verdict& verdict) {
    report.checks.push_back(
        {check, verdict.status, Clipped(OneLine(verdict.detail), kLongestDetail)});
  };
  note("exports", VerdictOnExports(library.Exports()));
  const Verdict table = examiner.Make(kTableCheck);
  note(kTableCheck, table);
  report.version = table.version;
  report.interfaces = table.interfaces;
  if (table.status == CheckStatus::kPassed) {
    for (const Check& check : ChecksFor(table.interfaces, streams)) {
      note(check.name, examiner.Make(check.name));
    }
  }
  report.passed =
      std::ranges::count(report.checks, CheckStatus::kFailed, &CheckResult::status) == 0;
  return report;
}

}  // namespace bottega::kit
