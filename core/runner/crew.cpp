#include "core/runner/crew.hpp"

#include "core/runner/briefing.hpp"
#include "core/system/log.hpp"
#include "core/system/process.hpp"

namespace bottega {

Crew::Crew(Context& context, const git::Repository& repository, CrewOptions options)
    : context_(context),
      repository_(repository),
      options_(std::move(options)),
      settings_(LoadSettings(repository.checkout())),
      masker_(LoadMasker(context.paths)),
      protection_(repository) {}

const Agent& Crew::AgentFor(const std::string& role) {
  const std::scoped_lock lock(mutex_);
  if (!agents_) agents_.emplace(context_);
  return agents_->Get(agents_->config().ProfileFor(role));
}

void Crew::CheckRole(const std::string& role, const std::string& prompt) {
  const Agent& agent = AgentFor(role);
  CheckPrompt(context_.paths, prompt);
  const std::scoped_lock lock(mutex_);
  if (options_.budget_usd && !agent.probe.reports_cost && uncounted_.insert(agent.name).second) {
    context_.reporter.Warning("--budget cannot count a profile whose harness reports no cost: " +
                              agent.name);
  }
}

void Crew::Pause(const std::string& profile, EpochSeconds until) {
  const std::scoped_lock lock(mutex_);
  pauses_[profile] = std::max(pauses_[profile], until);
}

EpochSeconds Crew::PausedUntil(const std::string& profile) const {
  const std::scoped_lock lock(mutex_);
  return pauses_.contains(profile) ? pauses_.at(profile) : 0;
}

void Crew::Spend(double usd) {
  const std::scoped_lock lock(mutex_);
  spent_usd_ += usd;
}

double Crew::spent_usd() const {
  const std::scoped_lock lock(mutex_);
  return spent_usd_;
}

int Crew::SetWatching(const std::string& node, bool is_watching) {
  const std::scoped_lock lock(mutex_);
  if (is_watching) {
    watching_.insert(node);
  } else {
    watching_.erase(node);
  }
  return static_cast<int>(watching_.size());
}

void Crew::Halt() {
  const std::scoped_lock lock(mutex_);
  is_halted_ = true;
}

bool Crew::is_halted() const {
  const std::scoped_lock lock(mutex_);
  return is_halted_;
}

void Crew::Notify(const std::string& message) const {
  constexpr double kSecondsToNotify = 30;
  if (!fs::exists(context_.paths.config_file())) return;
  try {
    const std::string command = LoadConfig(context_.paths).notify_cmd;
    if (command.empty()) return;
    RunCommand({.argv = {"/bin/sh", "-c", command},
                .cwd = repository_.checkout(),
                .input = Printable(masker_.Mask(message)) + "\n",
                .timeout_seconds = kSecondsToNotify,
                .interruptible = true});
  } catch (const Error& error) {
    LogDebug("notify_cmd: {}", error.what());
  }
}

}  // namespace bottega
