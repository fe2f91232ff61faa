#include "project.hpp"

#include <filesystem>

#include <bottega/plugin.hpp>

#include "config.hpp"

namespace bottega::opencode {
namespace {

namespace fs = std::filesystem;

sdk::Strings InstructionsOf(const boost::json::object& project, const fs::path& worktree) {
  sdk::Strings files;
  for (const char* name : {"AGENTS.md", "CLAUDE.md"}) {
    if (files.empty() && is_regular_file(worktree / name)) files.push_back(worktree / name);
  }
  for (const std::string& file : StringsAt(project, "/instructions")) {
    const bool is_elsewhere = file.starts_with("~/") || file.find("://") != std::string::npos;
    files.push_back(is_elsewhere ? file : (worktree / file).string());
  }
  return files;
}

/// It finds those in .claude/ and .agents/ by itself, and takes a relative path as the worktree's.
sdk::Strings SkillPathsOf(const boost::json::object& project, const fs::path& worktree) {
  sdk::Strings paths = StringsAt(project, "/skills/paths");
  for (const char* folder : {".opencode/skill", ".opencode/skills"}) {
    if (is_directory(worktree / folder)) paths.emplace_back(folder);
  }
  return paths;
}

}  // namespace

boost::json::object ConfigWithProject(const sdk::LaunchRequest& request) {
  const boost::json::object project = ProjectsConfig(request.checkout);
  boost::json::object config;
  if (project.contains("permission")) config["permission"] = project.at("permission");
  Overlay(config, InheritedConfig(request.profile));

  sdk::Strings instructions = StringsAt(config, "/instructions");
  sdk::Append(instructions, InstructionsOf(project, request.worktree));
  config["instructions"] = boost::json::array(instructions.begin(), instructions.end());

  sdk::Strings skills = SkillPathsOf(project, request.worktree);
  if (skills.empty()) return config;
  // Unlike the instructions, this list replaces the one in the user's files.
  sdk::Append(skills, StringsAt(UsersConfig(request.profile), "/skills/paths"));
  Overlay(config, {{"skills", {{"paths", boost::json::array(skills.begin(), skills.end())}}}});
  return config;
}

}  // namespace bottega::opencode
