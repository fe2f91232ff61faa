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

  std::string name() const { return plugin_->name(); }
  sdk::ForgeInfo Describe() const;

  /// The open pull request from `head`, else the newest merged one.
  std::optional<sdk::Pull> FindPull(const std::string& head) const;
  sdk::Pull GetPull(std::int64_t number) const;

  sdk::Pull Open(const Proposal& proposal) const;
  /// Rewrites bottega's part of the body, and leaves what people added around it.
  sdk::Pull RefreshBody(const sdk::Pull& pull, const std::string& body) const;

  Discussion DiscussionOf(const sdk::Pull& pull) const;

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
