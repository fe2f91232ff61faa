// When a node's worktree is made, and when setup_cmd runs in it.
#include "core/node/node.hpp"
#include "core/node/replacement.hpp"
#include "core/proof/files/kinds.hpp"
#include "core/proof/suite/base_run.hpp"
#include "core/system/log.hpp"

namespace bottega {

void Node::WhileStoppable(const std::function<void()>& work) {
  if (active_) return work();
  ActiveWork setting_up(session_.steering(), spec_.lineage, spec_.name);
  try {
    const ActiveWork::Interruptible interruptible(setting_up);
    work();
  } catch (const std::exception&) {
    ParkIfStopped(setting_up);
    throw;
  }
}

Workspace& Node::workspace() {
  if (workspace_) return *workspace_;
  fs::create_directories(directory());
  const Placement place = placement();  // First: this may move the base that job_context() reads.
  WhileStoppable([&] {
    workspace_.emplace(CheckOutWorkspace(job_context(), place));
    FinishReplacement(*this);
  });
  return *workspace_;
}

void Node::SetUp() {
  if (!workspace().needs_setup()) return;
  WhileStoppable(
      [&] { WorktreeSetup(job_context(), workspace(), CurrentSettings(), placement()).Run(); });
}

void Node::StartBaseAhead() {
  if (base_ahead_) return;
  const proof::FloorInput work = InputOfFloors();
  if (work.settings.test_cmd.empty() || work.settings.test_jobs == 1 ||
      session_.testing().company().collides())
    return;
  base_ahead_.emplace(work, [](const proof::FloorInput& copy) {
    try {
      proof::BaseRun(copy).Get();
    } catch (const Error& error) {
      LogDebug("the base's run is left for later: {}", error.what());
    }
  });
}

void Node::AwaitBaseAhead() {
  if (base_ahead_) base_ahead_->Await();
  base_ahead_.reset();
}

void Node::SetUpBesideBase() {
  if (!workspace().needs_setup() || CurrentSettings().setup_cmd.empty()) {
    AwaitBaseAhead();
    return SetUp();
  }
  WhileStoppable([&] {
    const auto stop_it = [](Node* node) { node->base_ahead_.reset(); };
    const std::unique_ptr<Node, decltype(stop_it)> on_exit(this, stop_it);
    StartBaseAhead();
    if (base_ahead_)
      WorktreeSetup(job_context(), workspace(), CurrentSettings(), placement()).Attempt();
    AwaitBaseAhead();
  });
  SetUp();
}

std::unique_ptr<WorktreeSetup> Node::SetUpFor(Duty duty) {
  if (!workspace().needs_setup()) return nullptr;
  const Settings settings = CurrentSettings();
  const Placement place = placement();
  // Setup runs beside the agent only on its first try (no log yet), so no agent is paid after a
  // failure. Never in a lent worktree: telling their edits apart deletes what setup made.
  if (duty >= Duty::kRunsCommands || settings.setup_cmd.empty() || fs::exists(place.setup_log()) ||
      workspace().is_lent()) {
    SetUp();
    return nullptr;
  }
  if (RunsSuite()) StartBaseAhead();
  auto setup = std::make_unique<WorktreeSetup>(job_context(), workspace(), settings, place);
  setup->AttemptBesideNextAgent(proof::IsDependencyList);
  return setup;
}

}  // namespace bottega
