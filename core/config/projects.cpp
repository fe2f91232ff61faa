#include "core/config/projects.hpp"

#include <fmt/core.h>

#include "core/config/paths.hpp"
#include "core/config/test_rules.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

const TestRules& KnownRules() {
  static const auto rules = ReadSettings<TestRules>(ProfilesDirectory() / "test-commands.json");
  return rules;
}

std::vector<TestOption> OptionsOf(const std::string& program) {
  const auto& options = KnownRules().options;
  return options.contains(program) ? options.at(program) : std::vector<TestOption>{};
}

Strings LinesWithoutComments(const std::string& text) {
  Strings lines = Split(text, '\n');
  std::erase_if(lines, [](const std::string& line) { return Trim(line).starts_with('#'); });
  return lines;
}

bool HasTarget(const Strings& makefile, const std::string& target) {
  return std::ranges::any_of(makefile, [&](const std::string& line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string::npos || line.starts_with('\t')) return false;
    return line.substr(colon, 2) != ":=" && Has(Split(line.substr(0, colon), ' '), target);
  });
}

/// The options that install the first optional list of a pyproject.toml that has `program`.
std::string OptionsToInstall(const std::string& program, const std::string& pyproject,
                             const PackageManager& manager) {
  std::string table;
  std::string list;
  for (const std::string& line : LinesWithoutComments(pyproject)) {
    if (line.starts_with('[')) table = line.substr(1, line.find(']') - 1);
    if (line.find_first_of(" \t\"'[]") != 0) list = Trim(line.substr(0, line.find('=')));
    const bool has_program = Contains(line, "\"" + program) || Contains(line, "'" + program);
    if (has_program && manager.optional_lists.contains(table))
      return fmt::format(" {} {}", manager.optional_lists.at(table), ShellQuoted(list));
  }
  return {};
}

/// The command goes on after a folder fails, and then fails at the end.
std::string InEachFolder(const Strings& folders, const std::string& command) {
  if (folders == Strings{"."}) return command;
  return fmt::format(R"(failed=0; for dir in {}; do (cd "./$dir" && {}) || failed=1; done; )"
                     "exit $failed",
                     ShellLine(folders), command);
}

std::string ScriptsCommand(const Strings& folders, const PackageManager& manager) {
  if (folders.empty()) return {};
  if (folders == Strings{"."}) return manager.script_cmd;
  const std::string& own = Has(folders, ".") ? manager.including_top : manager.workspace_cmd;
  return own.empty() ? InEachFolder(folders, manager.script_cmd) : own;
}

/// Who installs a project's dependencies, and in which folder.
struct Installation {
  PackageManager manager;
  fs::path folder;
};

class ProjectFolder {
 public:
  ProjectFolder(const ProjectFiles& files, fs::path folder)
      : files_(files), folder_(std::move(folder)) {}

  std::optional<TestProposal> ProposalBy(const TestRule& rule) const {
    const std::optional<std::string> file = FileThatFits(rule);
    if (!file) return std::nullopt;
    const Installation installation = InstallationOf(rule.manifest);
    const std::string command = TestCommand(rule, installation.manager);
    if (command.empty()) return std::nullopt;
    return TestProposal{*file, command, SetupCommand(rule, installation)};
  }

  bool MayGoWithoutManager(const TestRule& rule) const {
    return InstallationOf(rule.manifest).manager.is_optional;
  }

  Strings FilesAmong(const Strings& globs) const {
    Strings found;
    for (const std::string& glob : globs)
      std::ranges::move(files_.Find(folder_, glob), std::back_inserter(found));
    return found;
  }

 private:
  bool HasTextOf(const ProjectSign& sign, const std::string& file) const {
    if (sign.holds.empty() && sign.target.empty() && sign.holds_below_top.empty()) return true;
    const Strings lines = LinesWithoutComments(files_.TextOf(folder_ / file));
    const std::string text = Join(lines, "\n");
    if (!folder_.empty() && !Contains(Lowercase(text), sign.holds_below_top)) return false;
    return Contains(text, sign.holds) && (sign.target.empty() || HasTarget(lines, sign.target));
  }

  std::optional<std::string> FileThatShows(const std::vector<ProjectSign>& signs) const {
    for (const ProjectSign& sign : signs) {
      if (sign.only_at_top && !folder_.empty()) continue;
      for (const std::string& file : FilesAmong(sign.files)) {
        if (!HasTextOf(sign, file)) continue;
        if (sign.beside.empty() || !FilesAmong(sign.beside).empty()) return file;
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> FileThatFits(const ProjectCondition& condition) const {
    const std::optional<std::string> file = FileThatShows(condition.when);
    return file && !FileThatShows(condition.unless) ? file : std::nullopt;
  }

  /// The nearest lock file decides, among the folders that the project belongs to.
  Installation InstallationOf(const std::string& manifest) const {
    Installation unlocked{.folder = folder_};
    if (manifest.empty()) return unlocked;
    const bool has_manifest = files_.HasFile(folder_ / manifest);
    for (const fs::path& above : FoldersUpFrom(folder_)) {
      if (above != folder_ && has_manifest && !IsWorkspaceMember(files_, above, folder_, manifest))
        continue;
      const auto is_there = [&](const std::string& lock) { return files_.HasFile(above / lock); };
      for (const PackageManager& manager : KnownRules().managers.at(manifest)) {
        if (std::ranges::any_of(manager.locks, is_there)) return {manager, above};
        if (manager.locks.empty()) unlocked = {manager, above};
      }
    }
    return unlocked;
  }

  std::string TestCommand(const TestRule& rule, const PackageManager& manager) const {
    if (rule.folders == TestedFolders::kScripts) {
      return ScriptsCommand(FoldersWithTestScripts(files_, folder_, KnownRules().workspace_runners),
                            manager);
    }
    const bool is_managers_own = manager.run.starts_with(rule.program() + " ");
    std::string command = (is_managers_own ? "" : manager.run) + rule.test_cmd;
    for (const TestOption& option : OptionsOf(rule.program())) {
      if (option.only_without_manager && !manager.setup_cmd.empty()) continue;
      if (!FileThatFits(option)) continue;
      if (!option.add.empty()) command += " " + option.add;
      if (!option.variable.empty()) command.insert(0, option.variable + " ");
    }
    if (rule.folders == TestedFolders::kOwn) return command;
    return InEachFolder(GoModulesToTest(files_, folder_), command);
  }

  std::string SetupCommand(const TestRule& rule, const Installation& installation) const {
    std::string command = installation.manager.setup_cmd;
    if (!installation.manager.optional_lists.empty()) {
      command += OptionsToInstall(rule.program(), files_.TextOf(folder_ / rule.manifest),
                                  installation.manager);
    }
    if (installation.folder == folder_) return command;
    const fs::path way_up = ("/" / installation.folder).lexically_relative("/" / folder_);
    return fmt::format("cd {} && {}", way_up.string(), command);
  }

  const ProjectFiles& files_;
  fs::path folder_;
};

}  // namespace

std::vector<TestProposal> ProposeTests(const ProjectFiles& files, const fs::path& folder) {
  const ProjectFolder project(files, folder);
  std::vector<TestProposal> proposals;
  for (const TestRule& rule : KnownRules().rules) {
    const std::optional<TestProposal> proposal = project.ProposalBy(rule);
    if (!proposal) continue;
    if (std::ranges::count(proposals, proposal->test_cmd, &TestProposal::test_cmd) == 0)
      proposals.push_back(*proposal);
    const bool is_make_target = !rule.when.front().target.empty();
    const bool is_settled = proposals.size() == 1 && !is_make_target;
    if (project.MayGoWithoutManager(rule)) proposals.push_back({proposal->file, rule.test_cmd});
    if (is_settled) break;
  }
  return proposals;
}

Strings UsualCaches(const ProjectFiles& files, const fs::path& folder) {
  const ProjectFolder project(files, folder);
  const auto is_there = [&](const ProjectSign& sign) {
    return !project.FilesAmong(sign.files).empty();
  };
  Strings caches;
  for (const TestRule& rule : KnownRules().rules) {
    if (rule.caches.empty() || std::ranges::none_of(rule.when, is_there)) continue;
    for (const std::string& cache : rule.caches) {
      if (!Has(caches, cache)) caches.push_back(cache);
    }
  }
  return caches;
}

}  // namespace bottega
