#include "instructions.hpp"

#include <filesystem>
#include <set>

#include <bottega/profile.hpp>

#include "settings.hpp"

namespace bottega::claude {

sdk::Strings SkillDirectories(const sdk::Host& host, const std::string& worktree) {
  if (worktree.empty()) return {};
  const sdk::RunResult listed = host.Run(
      {.argv = {"git", "ls-files", "-z", "--", "*/.claude/skills/*/SKILL.md"}, .cwd = worktree});
  std::set<std::string> directories{worktree};
  std::istringstream files(listed.out);
  for (std::string file; std::getline(files, file, '\0');) {
    const std::string directory = worktree + "/" + file.substr(0, file.find("/.claude/skills/"));
    if (std::filesystem::is_directory(directory)) directories.insert(directory);
  }
  return {directories.begin(), directories.end()};
}

void AddProjectInstructions(const sdk::LaunchRequest& request,
                            const sdk::Strings& skill_directories, sdk::Launch& launch) {
  // Instructions and settings are one source. With the project's root in an empty folder, no
  // settings are found, and CLAUDE.md files and rules still come from the working directory.
  sdk::Append(launch.argv,
              {"--setting-sources", "project,local", "--project-config-root", request.private_dir});
  // Skills come from that root too, and from added directories.
  for (const std::string& directory : skill_directories)
    sdk::Append(launch.argv, {"--add-dir", directory});
  launch.env["CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"] = "1";
}

void AddPersonalInstructions(const sdk::Profile& profile, boost::json::object& settings,
                             sdk::Launch& launch) {
  const std::string file = UsersDirectory(profile) + "CLAUDE.md";
  if (!std::filesystem::is_regular_file(file)) return;
  sdk::Append(launch.argv, {"--append-system-prompt-file", file});
  // Above the worktree it would be read again as the project's, and displace an AGENTS.md.
  settings["claudeMdExcludes"] = boost::json::array{file};
}

}  // namespace bottega::claude
