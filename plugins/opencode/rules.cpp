#include "rules.hpp"

#include <filesystem>

#include <bottega/profile.hpp>
#include <bottega/shell.hpp>

#include "config.hpp"

namespace bottega::opencode {
namespace {

using Rules = boost::json::object;

bool HasShell(const sdk::Permissions& permissions) {
  return permissions.may_run_commands || !permissions.allowed_commands.empty();
}

Rules ShellRules(const sdk::Permissions& permissions) {
  if (!HasShell(permissions)) return {{"*", "deny"}};
  Rules rules;
  if (permissions.may_run_commands) {
    for (const char* pattern : {"git push *", "git -C * push *", "git -c * push *", "gh *"})
      rules[pattern] = "deny";
    if (!permissions.may_edit) {
      for (const char* pattern : {"git commit *", "git -C * commit *", "git -c * commit *"})
        rules[pattern] = "deny";
    }
  } else {
    rules["*"] = "deny";
    for (const std::string command : {"git diff", "git log", "git show", "git status", "git blame",
                                      "git ls-files", "cat", "grep", "head", "ls", "tail", "wc"}) {
      rules[command + " *"] = "allow";
    }
    for (const char* pattern : {"*>*", "git * --output*"}) rules[pattern] = "deny";
  }
  for (const sdk::Strings& command : permissions.allowed_commands) {
    rules[sdk::ShellLine(command) + " *"] = "allow";
  }
  return rules;
}

sdk::Strings OpenDirectories(const sdk::LaunchRequest& request) {
  sdk::Strings open = request.permissions.writable_dirs;
  // opencode resolves links in its working directory, and not in the paths that an agent gives.
  open.push_back(request.worktree);
  open.push_back(request.private_dir);
  std::erase(open, "");
  return open;
}

/// The rule against MCP tools matches this permission's name too, and so undoes the user's own.
void RestoreDirectoryRules(const boost::json::value& config, Rules& rules) {
  boost::system::error_code error;
  const auto* own = config.find_pointer("/permission/external_directory", error);
  if (own != nullptr) Overlay(rules, own->is_object() ? own->get_object() : Rules{{"*", *own}});
}

/// These bind the file tools, and also a few commands such as `cat` and `mkdir`.
Rules DirectoryRules(const sdk::LaunchRequest& request) {
  Rules rules{{"*", "deny"}};
  if (request.permissions.may_run_commands) {
    rules["*"] = "allow";
    RestoreDirectoryRules(UsersConfig(request.profile), rules);
    RestoreDirectoryRules(ProjectsConfig(request.checkout), rules);
  }
  for (const std::string& directory : OpenDirectories(request)) rules[directory + "/*"] = "allow";
  return rules;
}

/// For a file tool, whose paths opencode makes relative to the worktree.
Rules OutsideOnlyIn(const sdk::Strings& open, const std::string& worktree) {
  Rules rules{{"..", "deny"}, {"../*", "deny"}};
  const std::filesystem::path base = std::filesystem::weakly_canonical(worktree);
  for (const std::filesystem::path directory : open) {
    const std::string relative = directory.lexically_relative(base);
    if (!relative.starts_with("../")) continue;
    rules[relative] = "allow";
    rules[relative + "/*"] = "allow";
  }
  return rules;
}

Rules ReadRules(const sdk::LaunchRequest& request) {
  sdk::Strings open = OpenDirectories(request);
  // There opencode keeps the whole of an output that it cut short.
  open.push_back(DirectoryOf(request.profile, "XDG_DATA_HOME", ".local/share") +
                 "opencode/tool-output");
  Rules rules = OutsideOnlyIn(open, request.worktree);
  // By itself opencode asks before it reads these, and --auto would say yes.
  rules["*.env"] = "deny";
  rules["*.env.*"] = "deny";
  rules["*.env.example"] = "allow";
  return rules;
}

Rules EditRules(const sdk::LaunchRequest& request) {
  if (!request.permissions.may_edit) return {{"*", "deny"}};
  return OutsideOnlyIn(OpenDirectories(request), request.worktree);
}

}  // namespace

// No tool is allowed as a whole here, so what the user denies stays denied.
boost::json::object RulesFor(const sdk::LaunchRequest& request) {
  Rules rules;
  rules["*_*"] = "deny";         // An MCP tool is named SERVER_TOOL.
  rules["doom_loop"] = "allow";  // Denied, it ends the run when one call is made three times.
  rules["external_directory"] = DirectoryRules(request);
  // A subagent has rules of its own.
  for (const char* tool : {"task", "webfetch", "websearch"}) rules[tool] = "deny";
  rules["read"] = ReadRules(request);
  rules["edit"] = EditRules(request);
  rules["bash"] = ShellRules(request.permissions);
  return rules;
}

sdk::Strings EnforcedBy(const sdk::Permissions& permissions) {
  // Rules match a command's text, and miss even the redirection in `git log | head > file`. Edit
  // tools follow links.
  if (HasShell(permissions) || permissions.may_edit) return {};
  return {sdk::restriction::kNoEdits, sdk::restriction::kConfinedWrites, sdk::restriction::kNoPush};
}

}  // namespace bottega::opencode
