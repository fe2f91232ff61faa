#include "core/config/settings.hpp"

#include <fmt/core.h>

#include "core/config/projects.hpp"
#include "core/config/template.hpp"
#include "core/system/json_file.hpp"
#include "core/system/text.hpp"

namespace bottega {

namespace {

constexpr const char* kSettingsFile = "bottega.json";

/// From `folder` up to the top, which is empty.
std::vector<fs::path> FoldersUpFrom(const fs::path& folder) {
  std::vector<fs::path> folders{folder};
  while (!folders.back().empty()) folders.push_back(folders.back().parent_path());
  return folders;
}

void RequireInside(const Strings& paths, const char* key, const fs::path& file) {
  for (const fs::path path : paths) {
    const bool leaves = path.is_absolute() || Has(path, fs::path("..")) || Has(path, ".git");
    if (leaves || path.empty() || (path / "").lexically_normal() == ".")
      throw WrongValueError(file, fmt::format("\"{}\" must name paths inside the project", key));
  }
}

Settings CheckedSettings(const json::value& value, const fs::path& file) {
  RequireKnownVersion(value, Settings::kVersion, file);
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
void InheritFromTop(json::object& own, const fs::path& top_file) {
  if (!fs::exists(top_file)) return;
  const json::value top = ParseFile(top_file);
  CheckedSettings(top, top_file);
  for (const char* key :
       {"base", "forge", "tracker", "commit_subject", "auto_merge", "accept", "shared_worktree",
        "branch_prefix", "git_timeout", "test_launcher", "sign_off"}) {
    if (const json::value* value = top.as_object().if_contains(key)) own.emplace(key, *value);
  }
}

void TakeProposal(Settings& settings, const fs::path& checkout, const std::string& start) {
  for (const fs::path& folder : FoldersUpFrom(start)) {
    if (const auto proposal = ProposeTests(checkout / folder, folder.empty())) {
      // The commands that the file does set were written for its own folder.
      const bool has_commands = !settings.setup_cmd.empty() || !settings.quick_test_cmd.empty() ||
                                !settings.checks.empty();
      if (folder != settings.folder && has_commands) continue;
      settings.folder = folder;
      settings.proposed_by = folder / proposal->file;
      settings.test_cmd = proposal->test_cmd;
      if (settings.setup_cmd.empty()) settings.setup_cmd = proposal->setup_cmd;
      return;
    }
    if (folder == settings.folder) return;
  }
}

}  // namespace

Settings LoadSettings(const fs::path& checkout, const std::string& folder) {
  Settings settings;
  bool sets_test_cmd = false;
  for (const fs::path& above : FoldersUpFrom(folder)) {
    const fs::path file = checkout / above / kSettingsFile;
    if (!fs::exists(file)) continue;
    json::value value = ParseFile(file);
    if (!above.empty() && value.is_object())
      InheritFromTop(value.get_object(), checkout / kSettingsFile);
    settings = CheckedSettings(value, file);
    settings.folder = above;
    sets_test_cmd = value.as_object().contains("test_cmd");
    break;
  }
  settings.wants_no_tests = sets_test_cmd && settings.test_cmd.empty();
  if (!sets_test_cmd) TakeProposal(settings, checkout, folder);
  if (!settings.caches) settings.usual_caches = UsualCaches(checkout / settings.folder);
  return settings;
}

Strings FilesOfSettings(const std::string& folder) {
  Strings paths;
  for (const fs::path& above : FoldersUpFrom(folder)) {
    paths.push_back(above / kSettingsFile);
    for (const std::string& file : ProjectFiles()) paths.push_back(above / file);
  }
  return paths;
}

std::string TestsText(const Settings& settings) {
  if (settings.test_cmd.empty()) return "no tests are run";
  std::string text = "tests run as: " + settings.test_cmd;
  if (!settings.folder.empty()) text += ", in " + settings.folder;
  if (settings.proposed_by.empty()) return text;
  if (!settings.setup_cmd.empty()) text += ", after: " + settings.setup_cmd;
  return text + fmt::format(" (going by {})", settings.proposed_by);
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
