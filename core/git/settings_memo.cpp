#include "core/git/settings_memo.hpp"

#include "core/system/environment.hpp"

namespace bottega::git {
namespace {

std::string TextOfSettings(const fs::path& common_dir) {
  const fs::path home = GetVariable("HOME").value_or("");
  const fs::path own = GetVariable("XDG_CONFIG_HOME").value_or("");
  std::string all;
  for (const fs::path& file :
       {fs::path(GetVariable("GIT_CONFIG_SYSTEM").value_or("/etc/gitconfig")),
        fs::path(GetVariable("GIT_CONFIG_GLOBAL").value_or(home / ".gitconfig")),
        (own.empty() ? home / ".config" : own) / "git/config", common_dir / "config"}) {
    all += TextIfThere(file) + '\0';
  }
  return all;
}

/// With these, an answer depends on further files, or on the worktree.
bool ReachesFurther(const std::string& settings) {
  const std::string text = Lowercase(settings);
  return Contains(text, "[include") || Contains(text, "worktreeconfig");
}

}  // namespace

SettingsMemo::Reply SettingsMemo::Recall(const Strings& question,
                                         const std::function<Reply()>& ask) {
  const std::string settings = TextOfSettings(common_dir_);
  if (ReachesFurther(settings)) return ask();
  const std::scoped_lock lock(mutex_);
  if (settings != settings_) replies_.clear();
  settings_ = settings;
  if (!replies_.contains(question)) replies_.emplace(question, ask());
  return replies_.at(question);
}

}  // namespace bottega::git
