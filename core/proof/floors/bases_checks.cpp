#include "core/proof/floors/bases_checks.hpp"

#include <fmt/core.h>

#include "core/proof/files/mixes.hpp"
#include "core/proof/files/scripts.hpp"
#include "core/proof/suite/suite.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {
namespace {

/// The changed files that decide what the input's test command does.
FromBase FilesThatSteer(const FloorInput& input, const WorkFiles& files, const Mixes& mixes) {
  const Strings scripts = files.PathsWhere(
      [](const WorkFile& file) { return file.kind == Kind::kTest && !file.is_new(); });
  FromBase steering{.configuration = mixes.ThoseThatGoBack(files.Configuration())};
  if (scripts.empty()) return steering;
  const CommandFiles behind = FilesBehind(input.settings.test_cmd, input.settings.folder, scripts,
                                          ReaderOf(input.git(), input.base_tree));
  std::ranges::copy_if(scripts, std::back_inserter(steering.tests),
                       [&](const std::string& path) { return behind.MayRun(path); });
  return steering;
}

std::string WhyCheckNeeds(const std::string& check, std::size_t files) {
  if (files == 1)
    return fmt::format("the check {} passes only with the change to this file", check);
  return fmt::format("the check {} fails when the changes to this file and {} are undone", check,
                     Counted(files - 1, "other"));
}

bool TryBasesCheck(const FloorInput& input, const std::string& name, Notices& notices) {
  const std::string& line = input.settings.checks.at(name);
  // A check's scripts and settings are found in the same way as those of the test command.
  FloorInput as_tests = input;
  as_tests.settings.test_cmd = line;
  const WorkFiles files(as_tests);
  const Mixes mixes(as_tests, files);
  const FromBase undone = FilesThatSteer(as_tests, files, mixes);
  FloorInput mixed = input;
  mixed.tree = mixes.WorkWith(undone);
  if (mixed.tree == input.tree) return false;
  // A check that fails on the work itself refuses it, and needs no finding.
  if (!Suite(input).RunCheck(line, kChecks, "checking " + name).is_green()) return false;
  const SuiteRun run =
      Suite(mixed).RunCheck(line, kKeptTests, "checking " + name + " with the base's settings");
  if (run.is_green()) return run.is_stale_for(mixed.tree);
  const std::size_t count = undone.tests.size() + undone.configuration.size();
  for (const Strings& paths : {undone.tests, undone.configuration}) {
    for (const std::string& path : paths)
      notices.Add(path, WhyCheckNeeds(name, count), files.MarkOf({path}));
  }
  return false;
}

}  // namespace

bool TryBasesChecks(const FloorInput& input, Notices& notices) {
  bool rests_on_reuse = false;
  for (const auto& [name, line] : input.settings.checks)
    rests_on_reuse = TryBasesCheck(input, name, notices) || rests_on_reuse;
  return rests_on_reuse;
}

}  // namespace bottega::proof
