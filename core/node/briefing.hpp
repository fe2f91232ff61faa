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

/// Each may do what those before it may.
enum class Duty {
  kReads,
  kSignals,
  kRunsCommands,  ///< Which may write in its run directory.
  kEdits,
};

sdk::Permissions PermissionsFor(Duty duty, const Paths& paths, const fs::path& run_dir);

struct Briefing {
  std::string role;
  std::string prompt;  ///< The name of its file.
  Duty duty = Duty::kReads;
  Strings signals;
  std::string id;
  std::string title;
  std::string task;     ///< What it works from.
  std::string context;  ///< What has happened so far, as sections.
  git::Tip base;        ///< By default, the node's.
  int round = 1;
  int rounds = 1;
  Environment variables;
  Strings items;                     ///< The ids of the to-do items that a signal may name.
  bool writes_pull_request = false;  ///< It is the author, whose words go in the body.
};

Assignment AssignmentOf(const Briefing& briefing, const Paths& paths, const Settings& settings,
                        Workspace& workspace, const fs::path& run_dir);

/// Refuses a prompt that is missing or uses an unknown variable.
void CheckPrompt(const Paths& paths, const std::string& prompt);

// The sections of a context. Each is empty when it has nothing to say.
std::string Section(const std::string& title, const std::string& body);
std::string NotesSection(const Node& node);
/// Changed files, feedback, conflicts, leftovers, ignored files, known failures and findings.
std::string WorkSections(Node& node);
/// Notes, setbacks and, for a node that holds code, its work and evidence.
std::string ContextSections(Node& node, bool holds_code);
/// A floor's words, and the end of its log.
std::string EvidenceText(const std::string& detail, const std::string& log);

/// Gives the agent the whole logs of the checks that its prompt quotes, if there are any.
void AddCheckLogs(const Node& node, Assignment& assignment);

}  // namespace bottega
