// What Claude Code is told beside the prompt: CLAUDE.md files, rules and skills.
#pragma once

#include <bottega/plugin.hpp>

namespace bottega::claude {

/// The worktree, and each of its folders that has skills of its own.
sdk::Strings SkillDirectories(const sdk::Host& host, const std::string& worktree);

/// Loads the project's instructions, without its settings.
void AddProjectInstructions(const sdk::LaunchRequest& request,
                            const sdk::Strings& skill_directories, sdk::Launch& launch);

/// Loads the user's own CLAUDE.md.
void AddPersonalInstructions(const sdk::Profile& profile, boost::json::object& settings,
                             sdk::Launch& launch);

}  // namespace bottega::claude
