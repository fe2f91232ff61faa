#include "core/dispatch/dispatch.hpp"

#include <future>
#include <list>

#include <climits>
#include <fmt/core.h>

#include "core/dispatch/assess.hpp"
#include "core/dispatch/run_dir.hpp"
#include "core/dispatch/tool_variables.hpp"
#include "core/dispatch/transcript.hpp"
#include "core/engine/route.hpp"
#include "core/system/amounts.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

std::string SnapshotName(const fs::path& run_dir) { return "runs/" + run_dir.filename().string(); }

/// What bottega sets for the agent, in rising order of priority.
Environment VariablesFor(const JobContext& job, const Agent& agent, const Assignment& assignment,
                         const sdk::Launch& launch) {
  Environment variables = launch.env;
  SetAll(variables, agent.resolved.env);
  SetAll(variables, assignment.variables);
  SetAll(variables, {{"BOTTEGA_BIN", job.context.paths.program},
                     {"BOTTEGA_ROLE", assignment.role},
                     {"BOTTEGA_SUBJECT", assignment.node},
                     {"BOTTEGA_TITLE", assignment.title},
                     {"BOTTEGA_RUN_DIR", assignment.run_dir}});
  return variables;
}

/// A harness with a sandbox of its own is told what the user lets it write.
sdk::Permissions PermissionsOfLaunch(const JobContext& job, const Agent& agent,
                                     const Assignment& assignment) {
  sdk::Permissions permissions = assignment.permissions;
  if (agent.confines_itself && WritesWorktree(permissions)) {
    std::ranges::copy(ListedFolders(job, agent.resolved.env),
                      std::back_inserter(permissions.writable_dirs));
  }
  return permissions;
}

/// The agent's job, before any limits are put on it.
Job JobFor(const JobContext& job, const Workspace& workspace, const Agent& agent,
           const Assignment& assignment, const sdk::Launch& launch) {
  Job process{.argv = launch.argv,
              .cwd = workspace.path(),
              .environment = CurrentEnvironment(),
              .timeout_seconds = agent.profile.timeout};
  UnsetAll(process.environment, launch.unset_env);
  SetAll(process.environment, VariablesFor(job, agent, assignment, launch));
  process.environment["PWD"] = workspace.path();
  return process;
}

void ConfineJob(const JobContext& job, const Workspace& workspace, const Agent& agent,
                Job& process) {
  Confine(job, workspace.git(), process.environment);
  SetToolVariables(job, {.kind = JobKind::kAgent, .worktree = workspace.path()},
                   process.environment);
  // A token that the user wrote into the profile is given on purpose, not inherited.
  for (const auto& variable : agent.resolved.env) process.environment.insert(variable);
}

Receipt OpenReceipt(const JobContext& job, const Agent& agent, const Assignment& assignment,
                    const sdk::Launch& launch) {
  Receipt receipt{.role = assignment.role,
                  .title = assignment.title,
                  .profile = agent.name,
                  .harness = agent.profile.harness,
                  .harness_version = agent.probe.version,
                  .plugin_version = agent.harness.plugin().version(),
                  .plugin_sha256 = agent.harness.plugin().sha256(),
                  .may_edit = assignment.permissions.may_edit,
                  .enforced = agent.Enforced(assignment.permissions, launch),
                  .launcher = agent.profile.launcher,
                  .model_requested = agent.profile.model,
                  .effort = agent.profile.effort,
                  .started_at = IsoTime(job.context.clock.Now())};
  const sdk::RawJson& options = agent.profile.options;
  if (job.masker.Mask(options.text) == options.text) receipt.options = options;
  for (const std::string& word : launch.argv) receipt.argv.push_back(job.masker.Mask(word));
  for (const auto& [name, value] : VariablesFor(job, agent, assignment, launch)) {
    receipt.variables.push_back(name);
  }
  return receipt;
}

void NoteLimits(Receipt& receipt, const Agent& agent, const Ending& ending) {
  receipt.unprotected = ending.unprotected;
  constexpr const char* kConfined = sdk::restriction::kConfinedWrites;
  if (ending.confinement != Confinement::kNone && !Has(receipt.enforced, kConfined))
    receipt.enforced.emplace_back(kConfined);
  if (agent.ignores_budget) {
    receipt.warnings.push_back(
        fmt::format("ran with no limit on its cost, since {} cannot enforce max_budget_usd",
                    agent.profile.harness));
  }
}

/// Reports a refused write only if the agent failed or objected; otherwise the write was needless.
void NoteRefusedWrite(Receipt& receipt, const std::string& notice) {
  if (notice.empty()) return;
  if (receipt.failure) {
    receipt.failure->detail += ". " + notice;
  } else if (receipt.signal && receipt.signal->signal != engine::kReady) {
    receipt.warnings.push_back(
        fmt::format("signalled {} after {}", receipt.signal->signal, notice));
  }
}

void NoteResult(Receipt& receipt, const Agent& agent, const Transcript& transcript) {
  const sdk::Result& result = transcript.result;
  receipt.status = RunStatus::kExited;
  receipt.failure = AssessRun(agent.profile, transcript.ending, result, transcript.stderr_tail);
  if (result.failure) receipt.failure_kind = result.failure->kind;
  receipt.exit_code = transcript.ending.exit_code;
  receipt.models_reported = result.models;
  receipt.identity = IdentityOf(agent.profile, result);
  receipt.usage = result.usage;
  receipt.cost_usd = result.cost_usd;
  receipt.denials = result.denials;
  receipt.session_id = result.session_id;
  if (!result.denials.empty())
    receipt.warnings.push_back("was denied: " + Summarize(result.denials));
  if (transcript.ending.cause == EndCause::kLingered) {
    receipt.warnings.emplace_back("did not exit after its result, and was ended");
  }
  if (transcript.lines_too_long > 0) {
    receipt.warnings.push_back(fmt::format("printed {} too long to read; see events.jsonl",
                                           Counted(transcript.lines_too_long, "line")));
  }
}

/// Recovers an agent's result after a crash. False unless the result had reached events.jsonl.
bool SalvageResult(const JobContext& job, const Workspace& workspace, const fs::path& run_dir,
                   Receipt& receipt) {
  try {
    Agents agents(job.context);
    const Agent& agent = agents.Get(receipt.profile);
    if (agent.profile.harness != receipt.harness) return false;
    if (agent.profile.model != receipt.model_requested) return false;
    const TemporaryDirectory private_dir;
    HarnessSession session = agent.harness.Begin({.profile = agent.resolved,
                                                  .worktree = workspace.path(),
                                                  .private_dir = private_dir.path()});
    const std::optional<Transcript> transcript = ReplayAgent(job, session, run_dir);
    if (!transcript) return false;
    NoteResult(receipt, agent, *transcript);
    receipt.exit_code.reset();  // The exit code was lost in the crash.
    receipt.warnings.emplace_back("had given its result when bottega died, and it stands");
    WriteFinalMessage(run_dir, transcript->result.final_message);
    return true;
  } catch (const Error& error) {
    // A profile that can no longer be used must not stand in the way of `pr` or `rewind`.
    if (error.kind() != ErrorKind::kRefused) throw;
    return false;
  }
}

void ApplyRails(Receipt& receipt, Workspace& workspace) {
  const Snapshot& before = receipt.before;
  const Snapshot& after = workspace.Current();
  if (before == after) return;
  if (receipt.may_edit) {
    if (before.head != after.head)
      receipt.warnings.emplace_back("made a commit, which is bottega's job");
    return;
  }
  const std::string trespass =
      DescribeTrespass(before, after, git::ChangedPaths(workspace.git(), before.tree, after.tree));
  // After a crash, the edit may as well be the user's.
  if (stop::Takes(receipt.failure, stop::Cure::kRepeat)) {
    receipt.warnings.push_back(trespass);
    return;
  }
  if (receipt.failure) receipt.warnings.push_back("also failed: " + receipt.failure->detail);
  receipt.failure = engine::Stop{.reason = stop::kRoleModifiedWorktree,
                                 .detail = fmt::format("the {} {}", receipt.role, trespass)};
}

void NoteLeftovers(Receipt& receipt, const Strings& before, const Strings& after) {
  Strings added;
  std::ranges::set_difference(after, before, std::back_inserter(added));
  if (added.empty()) return;
  receipt.warnings.push_back("left files that stay out of the change: " + Summarize(added));
}

Receipt Close(const JobContext& job, Workspace& workspace, const fs::path& run_dir, Receipt receipt,
              const std::string& refused_write = {}) {
  if (IsLauncher(receipt.launcher)) RemoveAllButFiles(run_dir);
  MaskAgentsFiles(job.masker, run_dir);
  const Strings earlier_leftovers = workspace.leftovers();
  receipt.after = workspace.Refresh();
  workspace.Keep(SnapshotName(run_dir));
  ApplyRails(receipt, workspace);
  NoteLeftovers(receipt, earlier_leftovers, workspace.leftovers());
  if (const auto ticket = ReadTicket(run_dir)) receipt.signal = ReadSignal(run_dir, *ticket);
  NoteRefusedWrite(receipt, refused_write);
  receipt.status = receipt.failure ? RunStatus::kFailed : RunStatus::kOk;
  WriteReceipt(run_dir, receipt);
  WithdrawTicket(run_dir);
  for (const std::string& warning : receipt.warnings) {
    job.context.reporter.Warning(fmt::format("the {} {}", receipt.role, warning));
  }
  return receipt;
}

/// One agent run, from launch to receipt. Only Stream may run concurrently with another AgentRun.
class AgentRun {
 public:
  AgentRun(const JobContext& job, Workspace& workspace, const Agent& agent,
           const Assignment& assignment)
      : agent_(agent),
        assignment_(assignment),
        private_dir_(PrivateDirPrefix(agent, assignment.run_dir)),
        session_(agent.harness.Begin({.profile = agent.resolved,
                                      .permissions = PermissionsOfLaunch(job, agent, assignment),
                                      .worktree = workspace.path(),
                                      .private_dir = private_dir_.path(),
                                      .command_timeout_seconds = static_cast<int>(std::min<double>(
                                          assignment.command_timeout_seconds, INT_MAX)),
                                      .guard = {job.context.paths.program, "guard"},
                                      .checkout = job.repository.checkout()})),
        process_(JobFor(job, workspace, agent, assignment, session_.launch())),
        masker_(job.masker),
        job_{job.context, job.repository, job.lock, masker_, job.protection, job.base} {
    const sdk::Launch& launch = session_.launch();
    for (const auto& [name, value] : process_.environment) {
      if (Has(launch.secret_env, name)) masker_.Add(value);
    }
    // ConfineJob calls git, which is slow, so it runs while the files are written.
    auto confining =
        std::async(std::launch::async, [&] { ConfineJob(job, workspace, agent, process_); });
    for (const auto& [name, text] : launch.files) WriteFile(private_dir_.path() / name, text);
    receipt_ = OpenReceipt(job_, agent, assignment, launch);
    receipt_.before = workspace.Current();
    workspace.Keep(SnapshotName(assignment.run_dir) + "-before");
    LayOutRunDir(job_, workspace, assignment);
    WriteReceipt(assignment.run_dir, receipt_);
    confining.get();
  }

  void Stream() {
    const fs::path& run_dir = assignment_.run_dir;
    Launching launching{agent_.profile.launcher, agent_.resolved.env,
                        ReachOf(assignment_, session_.launch(), private_dir_.path()),
                        agent_.is_confined()};
    launching.variables["BOTTEGA_ROLE"] = assignment_.role;
    const Stopwatch stopwatch;
    const Transcript transcript = StreamAgent(job_, process_, session_,
                                              {.run_dir = run_dir,
                                               .prompt = assignment_.prompt,
                                               .idle_seconds = agent_.profile.idle_timeout,
                                               .launching = launching,
                                               .activity = {.name = assignment_.role,
                                                            .model = agent_.profile.model,
                                                            .detail = "starting",
                                                            .cost_usd = assignment_.spent_usd}});
    NoteLimits(receipt_, agent_, transcript.ending);
    refused_write_ = transcript.ending.refused_write;
    receipt_.host = transcript.ending.host;
    receipt_.queued_ms = transcript.ending.queued_ms;
    receipt_.duration_ms = stopwatch.milliseconds() - receipt_.queued_ms;
    receipt_.ended_at = IsoTime(job_.context.clock.Now());
    NoteResult(receipt_, agent_, transcript);
    // Saved before the slow worktree checks, because a crash would lose the exit code.
    WriteFinalMessage(run_dir, transcript.result.final_message);
    WriteReceipt(run_dir, receipt_);
  }

  Receipt Finish(Workspace& workspace, const Strings& warnings) {
    std::ranges::copy(warnings, std::back_inserter(receipt_.warnings));
    return Close(job_, workspace, assignment_.run_dir, std::move(receipt_), refused_write_);
  }

 private:
  const Agent& agent_;
  const Assignment& assignment_;
  TemporaryDirectory private_dir_;
  HarnessSession session_;
  Job process_;
  Masker masker_;  ///< Masks the node's secrets and this launch's own.
  JobContext job_;
  Receipt receipt_;
  std::string refused_write_;
};

}  // namespace

Strings SignalCommand(const Paths& paths, const fs::path& run_dir) {
  return {paths.program, "signal", run_dir};
}

std::vector<Receipt> DispatchSideBySide(const JobContext& job, Workspace& workspace,
                                        const std::vector<const Agent*>& agents,
                                        const std::vector<Assignment>& assignments) {
  std::list<AgentRun> runs;
  for (std::size_t i = 0; i < agents.size(); ++i) {
    runs.emplace_back(job, workspace, *agents[i], assignments.at(i));
  }
  if (!assignments.front().permissions.may_edit) workspace.BeginVisit();
  workspace.OpenView(job.base, true);

  std::vector<std::future<void>> others;
  for (auto run = std::next(runs.begin()); run != runs.end(); ++run) {
    others.push_back(std::async(std::launch::async, [run, heeded = InterruptScope::Current()] {
      const InterruptScope scope(heeded);
      run->Stream();
    }));
  }
  runs.front().Stream();
  for (std::future<void>& other : others) other.get();

  const Strings warnings = workspace.CloseView();
  std::vector<Receipt> receipts;
  for (AgentRun& run : runs) receipts.push_back(run.Finish(workspace, warnings));
  return receipts;
}

Receipt RecoverDispatch(const JobContext& job, Workspace& workspace, const fs::path& run_dir,
                        const std::string& role) {
  fs::create_directories(run_dir);
  RemovePrivateDirs(run_dir);
  std::optional<Receipt> receipt = ReadReceipt(run_dir);
  if (!receipt) receipt = Receipt{.role = role, .before = workspace.Current()};
  if (receipt->status == RunStatus::kOk || receipt->status == RunStatus::kFailed) {
    WithdrawTicket(run_dir);
    return *receipt;
  }
  if (receipt->status == RunStatus::kRunning && !SalvageResult(job, workspace, run_dir, *receipt)) {
    receipt->failure = engine::Stop{stop::kInterrupted, "bottega died while the " + role + " ran"};
  }
  return Close(job, workspace, run_dir, std::move(*receipt));
}

}  // namespace bottega
