#include "core/node/session.hpp"

#include "core/dispatch/base_settings.hpp"
#include "core/markdown/inert.hpp"
#include "core/node/known_secrets.hpp"
#include "core/process/command.hpp"
#include "core/system/hash.hpp"
#include "core/system/log.hpp"

namespace bottega {

const Settings& Session::settings() const {
  return settings_.Get([&] { return SettingsForAgents(repository_, base_, folder_); });
}

void Session::FetchSettings(const std::string& base) {
  FetchBaseIfInReach(repository_, base.empty() ? settings().base : base);
  base_ = base;
  const Settings fetched = SettingsForAgents(repository_, base_, folder_);
  settings_.Get([] { return Settings(); }) = fetched;
}

bool Session::TakeTurnToShowGuess(const Settings& settings) {
  return !settings.proposed_by.empty() && !has_shown_guess_.exchange(true);
}

void Session::MentionGuess(const Settings& settings) {
  if (TakeTurnToShowGuess(settings)) context_.reporter.Progress(TestsText(settings));
}

const Masker& Session::masker() const {
  return masker_.Get([&] {
    return KnownSecrets(context_, repository_, testing_.IncludedFiles(),
                        [this] { return base_.empty() ? settings().base : base_; });
  });
}

std::string Session::ForForge(const std::string& markdown) const {
  return markdown::Inert(masker().Mask(markdown));
}

std::string Session::PlainTextForForge(const std::string& text) const {
  return markdown::InertPlainText(masker().Mask(text));
}

Agents& Session::agents() const {
  return agents_.Get([&] { return Agents(context_); });
}

const Agent& Session::AgentOf(const std::string& profile) {
  const std::scoped_lock lock(mutex_);
  return agents().Get(profile);
}

Lane& Session::LaneOf(const std::string& branch) {
  const std::scoped_lock lock(mutex_);
  return lanes_[branch];
}

fs::path Session::LaneFile(const std::string& branch, const std::string& extension) const {
  const fs::path folder = repository_.private_dir() / "lanes";
  fs::create_directories(folder);
  return folder / (Sha256(branch) + extension);
}

void Session::Pause(const std::string& profile, EpochSeconds until) {
  const std::scoped_lock lock(mutex_);
  pauses_[profile] = std::max(pauses_[profile], until);
}

EpochSeconds Session::PausedUntil(const std::string& profile) const {
  const std::scoped_lock lock(mutex_);
  return pauses_.contains(profile) ? pauses_.at(profile) : 0;
}

void Session::Spend(double usd) {
  const std::scoped_lock lock(mutex_);
  spent_usd_ += usd;
}

double Session::spent_usd() const {
  const std::scoped_lock lock(mutex_);
  return spent_usd_;
}

int Session::SetWatching(const std::string& node, bool is_watching) {
  const std::scoped_lock lock(mutex_);
  if (is_watching) {
    watching_.insert(node);
  } else {
    watching_.erase(node);
  }
  return static_cast<int>(watching_.size());
}

void Session::Notify(const std::string& message) const {
  constexpr double kSecondsToNotify = 30;
  if (!fs::exists(context_.paths.config_file())) return;
  try {
    const std::string command = LoadConfig(context_.paths).notify_cmd;
    if (command.empty()) return;
    RunCommand({.argv = {"/bin/sh", "-c", command},
                .cwd = repository_.checkout(),
                .input = Printable(masker().Mask(message)) + "\n",
                .timeout_seconds = kSecondsToNotify,
                .interruptible = true});
  } catch (const Error& error) {
    LogDebug("notify_cmd: {}", error.what());
  }
}

}  // namespace bottega
