#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/proof/branch.hpp"
#include "core/proof/floors/tests.hpp"
#include "core/setup/doctor.hpp"
#include "core/setup/init.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {

namespace {

struct TestSetup {
  std::optional<TestProposal> proposal;
  bool is_written = false;
};

bool AgreesToWrite(Invocation& call) {
  if (call.arguments().Has("--yes")) return true;
  return Console::CanAsk() && AskYesOrNo(call.console(), "Write that to bottega.json?");
}

TestSetup SetUpTests(Invocation& call) {
  Console& console = call.console();
  const FilesOnDisk files(call.repository().checkout());
  const Settings settings = LoadSettings(files, call.repository().folder());
  if (settings.proposed_by.empty() && (settings.wants_no_tests || !settings.test_cmd.empty())) {
    console.Line(TestsText(settings));
    return {};
  }
  const fs::path checkout = call.repository().checkout() / settings.folder;
  const std::vector<TestProposal> guesses = ProposeTests(files, settings.folder);
  if (guesses.empty()) {
    console.Line(
        R"(found no test command; put yours in bottega.json, as in {"test_cmd": "make test"})");
    return {};
  }
  TestSetup setup{guesses.front()};
  const std::string text = SettingsText(*setup.proposal);
  console.Line(fmt::format("a guess from {}, to keep or correct in bottega.json:\n{}",
                           setup.proposal->file, TrimEnd(text)));
  const fs::path file = checkout / kSettingsFile;
  if (fs::exists(fs::symlink_status(file))) {
    console.Line("you have that file already, so add it there yourself");
    return setup;
  }
  setup.is_written = AgreesToWrite(call);
  if (setup.is_written) WriteFile(file, text, Durability::kSynced);
  console.Line(setup.is_written
                   ? "wrote " + ShortPath(file) + "; commit it on your base branch, and push"
                   : "to write it: bottega init --yes");
  return setup;
}

Style StyleOf(Health health) {
  if (health == Health::kOk) return Style::kGood;
  return health == Health::kWarning ? Style::kWarning : Style::kBad;
}

Diagnosis ExamineSuite(Invocation& call) {
  Session& session = call.session();
  if (session.settings().test_cmd.empty())
    return {"tests", Health::kWarning, "there are none to run"};
  CatchInterrupts();
  const engine::Proof tried =
      proof::TrySuite(call.context(), session.testing(), session.masker(), session.settings());
  if (!tried.passes()) {
    return {"tests", Health::kFault, tried.detail,
            fmt::format("read {}; {}", tried.log, proof::kFreshCheckoutAdvice)};
  }
  if (tried.tests.empty()) return {"tests", Health::kOk, tried.detail};
  return {"tests", Health::kWarning, "these fail, and count as known: " + Summarize(tried.tests)};
}

}  // namespace

int Init(Invocation& call) {
  const Paths& paths = call.context().paths;
  Console& console = call.console();
  const auto starter = WriteStarterConfig(paths, call.context().plugins.Allowed());
  const Strings harnesses = HarnessesOnPath(paths);
  if (!harnesses.empty()) console.Line("found on PATH: " + Join(harnesses, ", "));
  const std::string file = ShortPath(paths.config_file());
  console.Line(starter ? fmt::format("wrote {}, with profiles for {}", file, *starter)
                       : file + " exists already, and was left as it is");
  TestSetup tests;
  try {
    tests = SetUpTests(call);
  } catch (const git::NoRepository&) {
    console.Line("in a repository, this also proposes its test command");
  }
  console.Line("next: bottega doctor");
  PrintJson(console, json::object{{"config", paths.config_file().string()},
                                  {"written", starter.has_value()},
                                  {"harnesses", sdk::ToJson(harnesses)},
                                  {"proposal", sdk::ToJson(tests.proposal)},
                                  {"proposal_written", tests.is_written}});
  return kExitDone;
}

int Doctor(Invocation& call) {
  std::vector<Diagnosis> diagnoses = Diagnose(call.context(), fs::current_path());
  if (call.arguments().Has("--tests")) diagnoses.push_back(ExamineSuite(call));
  const bool has_fault = std::ranges::count(diagnoses, Health::kFault, &Diagnosis::status) > 0;
  if (!PrintJson(call.console(), diagnoses)) {
    std::vector<Styled> rows;
    for (const Diagnosis& diagnosis : diagnoses) {
      rows.push_back({{sdk::NameOf(diagnosis.status), StyleOf(diagnosis.status)},
                      {diagnosis.check},
                      {diagnosis.detail}});
      if (!diagnosis.hint.empty())
        rows.push_back({{}, {}, {"fix: " + diagnosis.hint, Style::kCommand}});
    }
    call.console().Lines(InColumns(rows));
  }
  return has_fault ? kExitRefused : kExitDone;
}

}  // namespace bottega::cli
