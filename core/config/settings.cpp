#include "core/config/settings.hpp"

#include <fmt/core.h>

#include "core/config/template.hpp"
#include "core/system/json_file.hpp"

namespace bottega {

namespace {

void RequireInside(const Strings& paths, const char* key, const fs::path& file) {
  for (const fs::path path : paths) {
    const bool leaves = path.is_absolute() || Has(path, fs::path("..")) || Has(path, ".git");
    if (leaves || path.empty() || (path / "").lexically_normal() == ".")
      throw WrongValueError(file, fmt::format("\"{}\" must name paths inside the project", key));
  }
}

Settings CheckedSettings(const json::value& value, const fs::path& file) {
  RequireKnownVersion(value, Settings::kVersion, file);
  RefuseNullCommands(value, file);
  auto settings = SettingsFrom<Settings>(value, file);
  if (settings.test_jobs < 0) throw WrongValueError(file, "\"test_jobs\" cannot be below 0");
  RequireInside(settings.caches.value_or(Strings{}), "caches", file);
  if (!settings.test_report.empty()) RequireInside({settings.test_report}, "test_report", file);
  // A command of blanks would pass on any tree.
  settings.test_cmd = Trim(settings.test_cmd);
  settings.quick_test_cmd = Trim(settings.quick_test_cmd);
  for (const auto& [name, command] : settings.checks) {
    if (Trim(command).empty())
      throw WrongValueError(file, "the check \"" + name + "\" needs a command");
  }
  if (settings.test_timeout <= 0) {
    throw WrongValueError(file, "\"test_timeout\" must be a number of seconds above 0");
  }
  if (settings.git_timeout <= 0) {
    throw WrongValueError(file, "\"git_timeout\" must be a number of seconds above 0");
  }
  settings.branch_prefix = Trim(settings.branch_prefix);
  if (CommitSubject(settings, "title", "id").empty()) {
    throw WrongValueError(file, "\"commit_subject\" cannot be empty");
  }
  CheckMergeRules(settings.auto_merge, file);
  return settings;
}

/// A package's bottega.json takes these from the one at the top: they are the whole repository's.
void InheritFromTop(json::object& own, const ProjectFiles& files) {
  if (!files.HasFile(kSettingsFile)) return;
  const std::string top_file = files.Describe(kSettingsFile);
  const json::value top = ParseJson(files.Read(kSettingsFile), top_file);
  CheckedSettings(top, top_file);
  for (const char* key :
       {"base", "forge", "tracker", "commit_subject", "auto_merge", "accept", "shared_worktree",
        "branch_prefix", "git_timeout", "test_launcher", "sign_off"}) {
    if (const json::value* value = top.as_object().if_contains(key)) own.emplace(key, *value);
  }
}

void TakeGuesses(Settings& settings, const fs::path& folder, std::vector<TestProposal> guesses) {
  for (TestProposal& guess : guesses) {
    guess.file = folder / guess.file;
    if (!settings.setup_cmd.empty()) guess.setup_cmd = settings.setup_cmd;
  }
  settings.folder = folder;
  settings.proposed_by = guesses.front().file;
  settings.test_cmd = guesses.front().test_cmd;
  settings.setup_cmd = guesses.front().setup_cmd;
  settings.other_guesses.assign(guesses.begin() + 1, guesses.end());
}

}  // namespace

Settings WrittenSettings(const ProjectFiles& files, const std::string& folder) {
  for (const fs::path& above : FoldersUpFrom(folder)) {
    const fs::path file = above / kSettingsFile;
    if (!files.HasFile(file)) continue;
    const std::string name = files.Describe(file);
    json::value value = ParseJson(files.Read(file), name);
    if (!above.empty() && value.is_object()) InheritFromTop(value.get_object(), files);
    Settings settings = CheckedSettings(value, name);
    settings.folder = above;
    settings.wants_no_tests = value.as_object().contains("test_cmd") && settings.test_cmd.empty();
    return settings;
  }
  return {};
}

void GuessTestCommand(Settings& settings, const ProjectFiles& files, const std::string& start) {
  if (!settings.test_cmd.empty() || settings.wants_no_tests) return;
  // The commands that the file does set were written for its own folder.
  const bool has_commands =
      !settings.setup_cmd.empty() || !settings.quick_test_cmd.empty() || !settings.checks.empty();
  for (const fs::path& folder : FoldersUpFrom(has_commands ? settings.folder : start)) {
    std::vector<TestProposal> guesses = ProposeTests(files, folder);
    if (!guesses.empty()) return TakeGuesses(settings, folder, std::move(guesses));
    if (folder == settings.folder) return;
  }
}

Settings LoadSettings(const ProjectFiles& files, const std::string& folder) {
  Settings settings = WrittenSettings(files, folder);
  GuessTestCommand(settings, files, folder);
  if (!settings.caches) settings.usual_caches = UsualCaches(files, settings.folder);
  return settings;
}

std::string TestsText(const Settings& settings) {
  if (settings.test_cmd.empty()) return "no tests are run";
  std::string text = "tests run as: " + settings.test_cmd;
  if (!settings.folder.empty()) text += ", in " + settings.folder;
  if (settings.proposed_by.empty()) return text;
  if (!settings.setup_cmd.empty()) text += ", after: " + settings.setup_cmd;
  return fmt::format(R"({} (going by {}). That is a guess; to choose, set "test_cmd" in {})", text,
                     settings.proposed_by, (fs::path(settings.folder) / kSettingsFile).string());
}

std::string BranchName(const Settings& settings, const std::string& usual,
                       const std::string& name) {
  return (settings.branch_prefix.empty() ? usual : settings.branch_prefix) + name;
}

std::string CommitSubject(const Settings& settings, const std::string& title,
                          const std::string& id) {
  const Template subject(settings.commit_subject, "\"commit_subject\" in bottega.json");
  return OneLine(subject.Fill({{"title", title}, {"id", id}}));
}

}  // namespace bottega
