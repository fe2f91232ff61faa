#include "cli/command.hpp"
#include "cli/handlers.hpp"

namespace bottega::cli {
namespace {

using Parameters = std::vector<Parameter>;

Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Parameters Flag(const char* name, const char* help) { return {{name, Arity::kFlag, "", help}}; }

Parameters Value(const char* name, const char* placeholder, const char* help) {
  return {{name, Arity::kOne, placeholder, help}};
}

Parameters Offering(Offer offer, Parameters parameters) {
  parameters.front().offer = offer;
  return parameters;
}

Parameters OneOf(Strings choices, Parameters parameters) {
  parameters.front().choices = std::move(choices);
  return parameters;
}

Parameters Json() { return Flag("--json", "Print the result as JSON"); }

Parameters Task() {
  return Parameters{{"task", Arity::kOne, "",
                     "A task's id, or any unique part; inside its worktree, none", Offer::kTasks}} +
         Json();
}

Parameters Creation() {
  return Value("--title", "TEXT", "Default: the request's first line") +
         Value("--request-file", "FILE", "Read the request from a file, or from stdin with -") +
         Value("--issue", "N", "Take the request from an issue") +
         Value("--base", "BRANCH", "The branch that the pull request is for") +
         Value("--from", "REF", "Cut from this commit, not from the base's tip") +
         Parameters{{"--role", Arity::kRepeated, "ROLE=PROFILE", "Bind a role for this task"}};
}

Parameters Limits() {
  return Value("--waive-tests", "REASON", "Lift the test floor, on the record") +
         Value("--budget", "USD", "Stop once the reported cost has reached this") +
         Flag("--wait", "Sleep through a usage limit");
}

Parameters NewSettings() {
  return Flag("--new-settings", "Take changed test settings, and prove the work again");
}

Parameters Note() { return Value("--note", "TEXT", "Guidance that every later role is shown"); }

Parameters Accept() {
  return Parameters{{"--accept", Arity::kMany, "NAME", "Accept these findings", Offer::kFiles}} +
         Value("--reason", "TEXT", "Why you accept them, for the pull request");
}

Parameters Draft() { return Flag("--draft", "Open the pull request as a draft"); }

Parameters Work(const char* help) { return Offering(Offer::kSubjects, Value("task", "", help)); }
Parameters AnyWork() {
  return Work(
             "A task's id or any unique part, a story, STORY/SCENARIO or a campaign's node; inside "
             "a task's worktree, none") +
         Json();
}

Parameters Rounds() {
  return Value("--rounds", "N", "The most rounds of implementer and reviewer");
}
Parameters MaxOpen() {
  return Value("--max-open", "N", "Start no more work than leaves N pull requests waiting for you");
}

Parameters NoAutoMerge() {
  return Flag("--no-auto-merge", "Leave each scenario's pull request for you to merge");
}

Parameters Queueing() {
  return Flag("--later", "Only record it, for `run --all`") +
         Value("--label", "LABEL", "With --later: a task for each open issue with this label") +
         Parameters{{"--after", Arity::kRepeated, "TASK",
                     "With --later: hold it until that task is merged", Offer::kTasks}};
}

std::vector<Command> EverydayCommands() {
  return {
      {"go", "Plan, approve and run a request in one command",
       "bottega go 'Add --dry-run to export' --pr", Access::kChanges,
       Value("request", "", "What you want") + Flag("--yes", "Approve the plan without asking") +
           Flag("--quick", "No planner and no judge: the request is the plan") +
           Flag("--pr", "Open the pull request when the task is done") + Draft() + Queueing() +
           Rounds() + Creation() + Limits() + Json(),
       Go},
      {"run", "Work on a task, a story or a campaign, or with --all on every task that can move",
       "bottega run --all --jobs 3 --budget 20", Access::kChanges,
       AnyWork() + Flag("--all", "Every task that can move, oldest first") +
           Value("--jobs", "N", "How many tasks, scenarios or nodes work at once (default: 1)") +
           MaxOpen() +
           Flag("--watch", "With --all or a campaign: keep looking for new work and feedback") +
           NoAutoMerge() + Limits() + NewSettings(),
       RunWork},
      {"status", "Show all work here, with what needs you first", "bottega status --watch",
       Access::kReads,
       Flag("--watch", "Keep it fresh, until Ctrl-C") + Flag("--all", "In every repository") +
           Json(),
       Status},
      {"resume", "Go on with stopped work, or reopen a done task with --note",
       "bottega resume dry-run --note 'Keep the old flag working'", Access::kChanges,
       AnyWork() + Value("--rounds", "N", "How many more rounds to allow") +
           Value("--jobs", "N", "How many scenarios or nodes work at once") + Note() + Accept() +
           Flag("--from-pr", "Take in the pull request's commits, comments and failed checks") +
           NoAutoMerge() + Limits() + NewSettings(),
       Resume},
      {"pr", "Commit, push, and open or refresh the pull request", "bottega pr dry-run --draft",
       Access::kChanges,
       Task() + Draft() + Value("--title", "TEXT", "Its title, and the commit's subject"), Pr},
  };
}

std::vector<Command> SteeringCommands() {
  const Parameters work = Work("A task, a story, STORY/SCENARIO or a campaign's node");
  return {
      {"note", "Tell the agents something, even while they work",
       "bottega note dry-run 'Keep the old flag' --now", Access::kChanges,
       work + Value("text", "", "What every later role is shown") +
           Flag("--now", "End the running dispatch, and repeat it with the note") + Json(),
       LeaveNoteOn},
      {"stop", "End the agents and tests of some work, and keep the work", "bottega stop dry-run",
       Access::kChanges, work + Flag("--all", "All work in this repository") + Json(), StopWork},
      {"rewind", "Put the worktree and task.md back as a dispatch left them",
       "bottega rewind dry-run 2", Access::kChanges,
       Task() + Parameters{{"run", Arity::kOne, "", "The dispatch's number"}}, Rewind},
      {"sync", "Merge the base in, then resolve and prove the result", "bottega sync dry-run",
       Access::kChanges, Task() + Limits() + NewSettings(), Sync},
  };
}

std::vector<Command> ProofCommands() {
  return {
      {"prove", "Check that a branch's passing tests mean something", "bottega prove --hunks",
       Access::kChanges,
       Value("ref", "", "A branch or commit (default: your files as they are)") +
           Value("--base", "REF", "What to compare with (default: the repository's trunk)") +
           Accept() + Flag("--hunks", "Also list the changes that no test notices") +
           Flag("--thorough", "Try every mutant of the changed code, however long that takes") +
           Flag("--quick", "Skip the clean run, and reuse what earlier runs installed and built") +
           Flag("--markdown", "Print the evidence for a pull request") + Json(),
       Prove},
      {"review", "Have any branch or pull request proved, reviewed and judged",
       "bottega review fix-export --fix", Access::kChanges,
       Value("branch", "", "It is never moved") + Value("--pr", "N", "That pull request instead") +
           Value("--request", "TEXT",
                 "What it should do (default: what its commits or pull request say)") +
           Value("--base", "BRANCH", "The branch that it is for") +
           Flag("--trust",
                "Run its code outside the sandbox, though its author is no collaborator") +
           Flag("--fix", "Go on into rounds, on a branch of bottega's own") + Rounds() + Limits() +
           Json(),
       Review},
  };
}

std::vector<Command> OverviewCommands() {
  return {
      {"log", "Show what an agent said and did", "bottega log dry-run --follow", Access::kReads,
       Work("A task, a story, STORY/SCENARIO or a campaign's node") +
           Value("--run", "N", "This dispatch (default: the last)") +
           Flag("--follow", "Go on as it works, and with the dispatches after it") + Json(),
       Log},
      {"diff", "Show what a task, a story or a campaign's node has changed",
       "bottega diff dry-run --run 4", Access::kReads,
       AnyWork() + Value("--run", "N", "Only what this dispatch changed"), Diff},
      {"show", "Show where a task, a story or a campaign's node stands", "bottega show dry-run",
       Access::kReads, AnyWork(), Show},
      {"report", "Write one HTML page with the evidence",
       "bottega report dry-run --output report.html", Access::kReads,
       Work("A task, a story or a campaign's node") +
           Value("--output", "FILE", "Default: report.html beside its receipts; - is stdout") +
           Json(),
       Report},
      {"cost", "Sum up spending by task, role and model", "bottega cost --since 12h",
       Access::kReads,
       Work("Only this task, story or campaign") +
           Value("--since", "WHEN", "Such as 90m, 12h, 7d or 2026-12-01") + Json(),
       Cost},
      {"list", "List this repository's tasks", "bottega list", Access::kReads, Json(), List},
      {"pulls", "List the pull requests that bottega opened here", "bottega pulls --json",
       Access::kReads, Json(), Pulls},
  };
}

std::vector<Command> StepCommands() {
  return {
      {"new", "Make a task, with its worktree and branch",
       "bottega new --title 'Add a dry-run flag' --request 'Add --dry-run to export.'",
       Access::kChanges, Value("--request", "TEXT", "What you want") + Creation() + Json(), New},
      {"plan", "Have the planner write a plan, or ask questions", "bottega plan dry-run",
       Access::kChanges, Task() + Note(), Plan},
      {"approve", "Accept a task's plan, a story's spec, or the step at which a campaign waits",
       "bottega approve dry-run --rounds 5", Access::kChanges, AnyWork() + Rounds() + NewSettings(),
       Approve},
  };
}

std::vector<Command> UpkeepCommands() {
  return {
      {"rm", "Save a task, a story or a campaign's node, then give it up", "bottega rm dry-run",
       Access::kChanges, AnyWork(), Rm},
      {"prune", "Clear the worktrees and snapshots of work that is merged", "bottega prune",
       Access::kChanges, Json(), Prune},
  };
}

Parameters Required(const char* name, const char* help, const char* placeholder = "") {
  return {{name, Arity::kRequired, placeholder, help}};
}

std::vector<Command> StoryCommands() {
  const Parameters story =
      Offering(Offer::kStories, Required("name", "The story's name, in kebab case")) + Json();
  return {
      {"atdd run", "Take a user story to proved scenarios and one pull request",
       "bottega atdd run cart --story 'As a shopper, I want to fill a cart.'", Access::kChanges,
       Offering(Offer::kStories,
                Value("name", "",
                      "The story's name, in kebab case (default: one made from the story)")) +
           Json() + Value("--story", "TEXT", "The story, with its business rules") +
           Value("--story-file", "FILE", "Read it from a file, or from stdin with -") +
           Value("--issue", "N", "Take it from an issue") +
           OneOf({"sequential", "workflow"},
                 Value("--stage3", "MODE", "sequential, or workflow for scenarios side by side")) +
           Value("--jobs", "N", "How many scenarios work at once; above 1 means workflow") +
           Flag("--sequential", "Run the two reviewers one after the other") + NoAutoMerge() +
           Flag("--dry-run", "Stop at the plan of issues, and change nothing on the forge") +
           OneOf({"spec", "sync", "red", "green", "auto-merge", "final-pr"},
                 Value("--from-stage", "STAGE", "spec, sync, red, green, auto-merge or final-pr")) +
           Flag("--force", "Do that stage again, although it is done") +
           Value("--budget", "USD", "Stop once the story's reported cost has reached this") +
           NewSettings(),
       AtddRun},
      {"atdd approve", "Accept the context and the features", "bottega atdd approve cart",
       Access::kChanges, story, AtddApprove},
      {"atdd regenerate", "Have the next run write the features again",
       "bottega atdd regenerate cart 'cover an empty cart'", Access::kChanges,
       story + Required("reason", "What to change"), AtddRegenerate},
      {"atdd retry", "Put an escalated scenario back in the queue",
       "bottega atdd retry cart add-item --note 'Use the price table'", Access::kChanges,
       story + Required("scenario", "Its slug") + Note() + Accept(), AtddRetry},
      {"atdd status", "Show a story's stage and scenarios", "bottega atdd status cart --json",
       Access::kReads, story, AtddStatus},
  };
}

Parameters Node() { return Offering(Offer::kNodes, Required("id", "The issue's id")) + Json(); }

Parameters Dials() {
  return OneOf({"step", "wave", "unattended"},
               Value("--autonomy", "LEVEL", "step, wave (the default) or unattended")) +
         OneOf({"pr", "direct"}, Value("--delivery", "HOW", "pr (the default) or direct"));
}

std::vector<Command> CampaignDoors() {
  const Parameters title = Required("--title", "What is to be done, in a line", "TEXT");
  const Parameters brief = Required("--brief", "The approved brief, or - for stdin", "FILE");
  const Parameters mode =
      Dials() + Value("--target", "BRANCH", "Land on this pushed branch, not on the trunk");
  return {
      {"campaign add", "File an issue, or add work to a running tree, and print its id",
       "bottega campaign add --title 'Add tax' --description 'Charge VAT at checkout.'",
       Access::kChanges,
       Value("--title", "TEXT", "What is to be done, in a line") +
           Value("--description", "TEXT", "What is wanted") +
           Value("--issue", "N", "Take this issue, and file none") +
           Value("--parent", "ID", "The issue that it belongs under") +
           Parameters{{"--after", Arity::kMany, "ID", "What must be closed before it starts",
                       Offer::kNodes}} +
           Json(),
       CampaignAdd},
      {"campaign grill", "Write a brief by question and answer",
       "bottega campaign grill 12 --autonomy unattended", Access::kChanges,
       Node() + mode + Value("--note", "TEXT", "Your answers, or a change to the brief"),
       CampaignGrill},
      {"campaign init", "Make an issue a campaign, with its brief",
       "bottega campaign init 12 --brief brief.md", Access::kChanges, Node() + brief, CampaignInit},
      {"campaign set-mode", "Set autonomy, delivery and target",
       "bottega campaign set-mode 12 --from-staged --target shop", Access::kChanges,
       Node() + Flag("--from-staged", "Apply what the grill staged") + mode, CampaignSetMode},
      {"campaign start", "Do add, init and set-mode at once, and print the id",
       "bottega campaign start --title Shop --brief brief.md --target shop --autonomy unattended",
       Access::kChanges, title + brief + mode + Json(), CampaignStart},
      {"campaign init-task", "Make each of these issues a lone task",
       "bottega campaign init-task 12 13 --waive-prp", Access::kChanges,
       Parameters{{"id", Arity::kMany, "", "The issues' ids", Offer::kNodes}} + Json() +
           Value("--prp", "FILE", "Its requirements, or - for stdin") +
           Flag("--waive-prp", "Go by the issue's own description") +
           Value("--ruling", "TEXT", "What allows the waiver (default: the standing ruling)") +
           mode,
       CampaignInitTask},
      {"campaign adopt", "Take in an issue, and its open children, that were filed without bottega",
       "bottega campaign adopt 12", Access::kChanges, Node(), CampaignAdopt},
      // kReads, so that an agent may run this command, which then only queues the issue.
      {"campaign discover", "File work that a node came across as a lone task, and print its id",
       "bottega campaign discover --from 14 --parent 3 --title 'Fix tax' --description 'It rounds "
       "up.'",
       Access::kReads,
       Required("--from", "The node that found it", "ID") +
           Value("--parent", "ID", "Default: the manifest's discovery.parent") + title +
           Required("--description", "What is wanted", "TEXT") + Json(),
       CampaignDiscover},
  };
}

std::vector<Command> CampaignCommands() {
  const Parameters subtree =
      Offering(Offer::kNodes, Value("id", "", "Only this node and those below it")) + Json();
  return {
      {"campaign run", "Work on the nodes until nothing can move",
       "bottega campaign run --jobs 4 --watch --budget 50", Access::kChanges,
       subtree + Value("--jobs", "N", "How many nodes work at once (default: 1)") +
           Flag("--watch", "Keep polling for merges and gates") + MaxOpen() +
           Value("--budget", "USD",
                 "Start no agent once this run's reported cost has reached this") +
           NewSettings(),
       CampaignRun},
      {"campaign complete", "Let a step through its gate, or split a task",
       "bottega campaign complete 12 --step create-prp", Access::kChanges,
       Node() + Required("--step", "The step that you settle", "STEP") +
           Value("--next", "STEP", "Take the compound route, from this step") +
           Value("--ruling", "TEXT", "Why a task is split") +
           Value("--authority", "WHO", "Who decided that") + NewSettings(),
       CampaignComplete},
      {"campaign reject", "Send a step, or a pull request, back to be done again",
       "bottega campaign reject 12 --note 'Leave out gift cards'", Access::kChanges,
       Node() + Required("--note", "What must change", "TEXT"), CampaignReject},
      {"campaign unpark", "Set a parked node going, with fresh attempts",
       "bottega campaign unpark 14 --note 'Use the price table'", Access::kChanges,
       Node() + Note() + Accept() + Flag("--drop", "Give it up instead; its work is saved"),
       CampaignUnpark},
      {"campaign drop", "Give a node up, with all below it; its work is saved",
       "bottega campaign drop 14 --note 'Gift cards can wait'", Access::kChanges, Node() + Note(),
       CampaignDrop},
      {"campaign status", "Show the tree, and what each node waits for", "bottega campaign status",
       Access::kReads, subtree, CampaignStatus},
      {"campaign show", "Show a node's documents and log",
       "bottega campaign show 12 --document create-prp", Access::kReads,
       Node() + Value("--document", "NAME", "Print only this one"), CampaignShow},
      {"campaign manifest", "Print the manifest in force",
       "bottega campaign manifest > pipeline.json", Access::kReads, Json(), CampaignManifest},
  };
}

std::vector<Command> PluginCommands() {
  return {
      {"plugin list", "List the installed plugins, and whether each may run", "bottega plugin list",
       Access::kReads, Json(), PluginList},
      {"plugin lock", "Pin plugins in the repository's bottega.lock",
       "bottega plugin lock --bundled", Access::kChanges,
       Parameters{{"names", Arity::kMany, "", "Default: all that are installed"}} +
           Flag("--add", "Keep allowing the builds that were pinned before") +
           Flag("--bundled", "Pin bottega's own plugins by its version, not by their hashes") +
           Value("--output", "FILE", "Write this lock instead, such as an organization's") + Json(),
       PluginLock},
      {"plugin verify", "Check the installed plugins against the locks", "bottega plugin verify",
       Access::kReads, Json(), PluginVerify},
      {"plugin check", "Hold a library to the contract for plugins",
       "bottega plugin check build/acme.so --streams streams", Access::kReads,
       Parameters{{"file", Arity::kRequired, "", "The library, NAME.so", Offer::kFiles}} +
           Value("--streams", "DIR", "Recordings of the agent's output, with expected.json") +
           Value("--model", "NAME", "The model to ask a harness for") +
           Value("--effort", "LEVEL", "The effort to ask it for") +
           Value("--options", "JSON", "Its options, as in a profile") +
           Value("--timeout", "SECONDS", "When a check counts as hung (default: 120)") + Json(),
       PluginCheck},
      {"plugin new", "Write a plugin to start from", "bottega plugin new acme", Access::kChanges,
       Parameters{{"name", Arity::kRequired, "", "Of the plugin, and of its new folder"}} +
           OneOf({"harness", "forge", "tracker"},
                 Value("--kind", "KIND", "harness (the default), forge or tracker")) +
           Json(),
       PluginNew},
  };
}

std::vector<Command> SetupCommands() {
  return {
      {"demo", "Take a sample to a pull request, offline", "bottega demo atdd", Access::kChanges,
       OneOf({"task", "atdd", "campaign"},
             Value("process", "", "task (the default), atdd or campaign")) +
           Flag("--live", "Use your own agent, not the scripted ones") + Json(),
       Demo},
      {"init", "Find your agents, and propose the repository's test command", "bottega init --yes",
       Access::kChanges,
       Flag("--yes", "Write that command to bottega.json without asking") + Json(), Init},
      {"doctor", "Check all that a run needs, and say how to fix it", "bottega doctor",
       Access::kReads, Flag("--tests", "Run the suite too, in a fresh checkout") + Json(), Doctor},
      {"completions", "Print the completion script for a shell",
       "source <(bottega completions bash)", Access::kReads,
       OneOf({"bash", "zsh", "fish"}, Required("shell", "bash, zsh or fish")), Completions},
      {"man", "Print the manual page", "bottega man | man -l -", Access::kReads, {}, Man},
  };
}

std::vector<Command> AgentCommands() {
  return {
      {"signal", "For agents: give a verdict",
       "bottega signal \"$BOTTEGA_RUN_DIR\" needs-work 'no test' --uncheck T2", Access::kReads,
       Parameters{
           {"where", Arity::kRequired, "", "A run directory, a task directory or a task's id"},
           {"signal", Arity::kRequired, "", "ready, needs-work, blocked or compound"},
           {"reason", Arity::kOne, "", "One line"},
           {"--uncheck", Arity::kMany, "ID", "To-do items that are not done"},
           {"--accept", Arity::kMany, "NAME", "With ready: findings that the request needs"}} +
           Json(),
       SendSignal},
      {"guard",
       "For harnesses: a hook that refuses writes outside the worktree",
       "bottega guard < hook-input.json",
       Access::kReads,
       {},
       RunGuard},
  };
}

}  // namespace

const std::vector<Command>& Commands() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> all;
    const auto add = [&](const char* heading, std::vector<Command> group) {
      for (Command& command : group) command.heading = heading;
      std::ranges::move(group, std::back_inserter(all));
    };
    add("Get work done", EverydayCommands());
    add("Change your mind", SteeringCommands());
    add("Check any branch", ProofCommands());
    add("See what happened", OverviewCommands());
    add("Take a task step by step", StepCommands());
    for (const auto& group : {StoryCommands(), CampaignDoors(), CampaignCommands()})
      add("Larger work", group);
    add("Tidy up", UpkeepCommands());
    add("Set up", SetupCommands());
    add("Set up", PluginCommands());
    add("For agents", AgentCommands());
    return all;
  }();
  return commands;
}

const std::map<std::string, std::string>& Groups() {
  static const std::map<std::string, std::string> groups{
      {"atdd", "Take a user story to a pull request, one proved scenario at a time"},
      {"campaign", "Split large work into a tree of issues, and drive it unattended"},
      {"plugin", "List, pin, check and write plugins"}};
  return groups;
}

}  // namespace bottega::cli
