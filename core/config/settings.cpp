#include "core/config/settings.hpp"

#include "core/config/template.hpp"
#include "core/system/json_file.hpp"
#include "core/system/text.hpp"

namespace bottega {

Settings LoadSettings(const fs::path& checkout) {
  const fs::path file = checkout / "bottega.json";
  if (!fs::exists(file)) return {};
  const json::value value = ParseFile(file);
  RequireKnownVersion(value, Settings::kVersion, file);
  auto settings = SettingsFrom<Settings>(value, file);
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
