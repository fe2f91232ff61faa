#pragma once

#include <optional>
#include <string>

#include <bottega/forge.hpp>

#include "core/config/settings.hpp"
#include "core/landing/feedback.hpp"
#include "core/landing/hosting.hpp"

namespace bottega {

struct Proposal {
  std::string head;
  std::string base;
  std::string title;
  std::string body;
  bool draft = false;
};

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

  /// Opens a pull request. If there is an `open` one, it rewrites bottega's part of that one's body
  /// instead, and leaves what people added around it.
  sdk::Pull Propose(const Proposal& proposal, const std::optional<sdk::Pull>& open) const;

  /// These two fill in which pull request is meant.
  sdk::Pull Edit(const sdk::Pull& pull, sdk::EditPull edit) const;
  sdk::Pull Merge(const sdk::Pull& pull, sdk::MergePull merge) const;

  std::vector<sdk::Check> ChecksOn(const std::string& commit) const;
  std::vector<FailedCheck> FailuresAmong(const std::vector<sdk::Check>& checks) const;
  /// Without the checks.
  Discussion RemarksOn(const sdk::Pull& pull, const sdk::ForgeInfo& info) const;
  Discussion DiscussionOf(const sdk::Pull& pull) const;

  /// With the same `key`, each of these speaks once.
  void Comment(std::int64_t number, const std::string& body, const std::string& key) const;
  void Reply(std::int64_t number, const std::string& thread, const std::string& body,
             const std::string& key) const;
  void Resolve(std::int64_t number, const std::string& thread) const;

  /// Those that bottega opened from this clone, oldest first.
  std::vector<sdk::Pull> OwnPulls() const;

 private:
  Forge(Hosting hosting, const fs::path& private_dir);

  template <class Request>
  typename Request::Reply Call(const Request& request) const;
  void Remember(const sdk::Pull& pull) const;

  const Plugin* plugin_;
  sdk::Remote base_;
  sdk::Remote head_;
  fs::path own_pulls_dir_;
};

}  // namespace bottega
