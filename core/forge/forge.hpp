#pragma once

#include <optional>
#include <string>

#include <bottega/forge.hpp>

#include "core/config/settings.hpp"
#include "core/forge/feedback.hpp"
#include "core/forge/hosting.hpp"

namespace bottega {

/// The forge of one repository.
class Forge {
 public:
  /// bottega.json's "forge", else the one that the remote's host calls for.
  static Forge Choose(Context& context, const git::Repository& repository,
                      const Settings& settings);

  /// The same forge, with no fork: branches are pushed to the repository that they are for.
  Forge WithinBase() const;

  /// The git remotes that pull requests are for, and from.
  const std::string& base_remote() const { return base_.name; }
  const std::string& head_remote() const { return head_.name; }

  std::string name() const { return plugin_->name(); }
  sdk::ForgeInfo Describe() const;

  /// In any state, newest first.
  std::vector<sdk::Pull> PullsFrom(const std::string& head) const;
  /// The open pull request from `head`, else the newest merged one.
  std::optional<sdk::Pull> FindPull(const std::string& head) const;
  sdk::Pull GetPull(std::int64_t number) const;
  /// An older plugin gives no author even so.
  sdk::Pull GetPullWithAuthor(std::int64_t number) const;

  /// Fills in the repositories.
  sdk::Pull Open(sdk::OpenPull open) const;

  /// These two fill in which pull request is meant.
  sdk::Pull Edit(const sdk::Pull& pull, sdk::EditPull edit) const;
  sdk::Pull Merge(const sdk::Pull& pull, sdk::MergePull merge) const;

  std::vector<sdk::Check> ChecksOn(const std::string& commit) const;
  std::vector<FailedCheck> FailuresAmong(const std::vector<sdk::Check>& checks) const;
  /// Without the checks. Authors in "bot_logins" are marked as bots.
  Discussion RemarksOn(const sdk::Pull& pull, const sdk::ForgeInfo& info) const;
  Discussion DiscussionOf(const sdk::Pull& pull) const;

  /// With the same `key`, each of these speaks once. They mention nobody.
  void Comment(std::int64_t number, const std::string& body, const std::string& key) const;
  void Reply(std::int64_t number, const std::string& thread, const std::string& body,
             const std::string& key) const;
  void Resolve(std::int64_t number, const std::string& thread) const;

  /// Those that bottega opened from this clone, oldest first.
  std::vector<sdk::Pull> OwnPulls() const;

 private:
  Forge(Hosting hosting, const fs::path& private_dir, Strings bot_logins);

  template <class Request>
  typename Request::Reply Call(const Request& request) const;
  void Remember(const sdk::Pull& pull) const;

  const Plugin* plugin_;
  sdk::Remote base_;
  sdk::Remote head_;
  Strings bot_logins_;
  fs::path own_pulls_dir_;
};

}  // namespace bottega
