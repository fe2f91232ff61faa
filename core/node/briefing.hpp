// What an agent is told and may do, in any process.
#pragma once

#include "core/config/settings.hpp"
#include "core/config/template.hpp"
#include "core/dispatch/dispatch.hpp"
#include "core/node/progress.hpp"

namespace bottega {

/// In a node's directory, and copied into the run directory of each agent that answers the checks.
inline constexpr const char* kCheckLogsFile = "failed-checks.log";

class Node;

/// What a role may do. Each level includes those before it.
enum class Duty {
  kReads,
  kSignals,
  kRunsCommands,  ///< Commands may write in the agent's run directory.
  kEdits,
};

sdk::Permissions PermissionsFor(Duty duty, const Paths& paths, const fs::path& run_dir);

struct Briefing {
  std::string role;
  std::string prompt;  ///< The name of the prompt's file.
  Duty duty = Duty::kReads;
  Strings signals;
  std::string id;
  std::string title;
  std::string task;     ///< The document that describes the work.
  std::string context;  ///< What has happened so far, as sections.
  git::Tip base;        ///< By default, the node's.
  int round = 1;
  int rounds = 1;
  Environment variables;
  Strings items;                     ///< The ids of the to-do items that a signal may name.
  bool writes_pull_request = false;  ///< The agent's words go in the pull request's body.
  /// The directory of the node whose pull request feedback the agent works on, if any.
  fs::path feedback_dir;
};

Assignment AssignmentOf(const Briefing& briefing, const Paths& paths, const Settings& settings,
                        Workspace& workspace, const fs::path& run_dir);

/// Refuses a prompt that is missing or uses an unknown variable.
void CheckPrompt(const Paths& paths, const std::string& prompt);

// The sections of Briefing::context. Each is empty when it has nothing to say.
std::string Section(const std::string& title, const std::string& body);
std::string NotesSection(const Node& node);
/// Changed files, feedback, conflicts, leftovers, ignored files, known failures and findings.
std::string WorkSections(Node& node);
/// Notes, why earlier work was sent back and, if the node `holds_code`, its change and checks.
std::string ContextSections(Node& node, bool holds_code);
/// A check's result, followed by the end of its log.
std::string EvidenceText(const std::string& detail, const std::string& log);

}  // namespace bottega
