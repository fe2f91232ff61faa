#include "rules.hpp"

#include <bottega/shell.hpp>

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
    for (const char* pattern : {"git push *", "git * push *", "gh *"}) rules[pattern] = "deny";
    if (!permissions.may_edit) {
      for (const char* pattern : {"git commit *", "git * commit *"}) rules[pattern] = "deny";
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

Rules DirectoryRules(const sdk::LaunchRequest& request) {
  Rules rules{{"*", "deny"}};
  sdk::Strings open = request.permissions.writable_dirs;
  // opencode resolves links in its working directory, and not in the paths that an agent gives.
  open.push_back(request.worktree);
  open.push_back(request.private_dir);
  for (const std::string& directory : open) {
    if (!directory.empty()) rules[directory + "/*"] = "allow";
  }
  return rules;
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
  if (!request.permissions.may_edit) rules["edit"] = "deny";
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
