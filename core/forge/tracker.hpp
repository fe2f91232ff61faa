#pragma once

#include <bottega/tracker.hpp>

#include "core/config/settings.hpp"
#include "core/forge/hosting.hpp"

namespace bottega {

/// The issue tracker of one repository.
class Tracker {
 public:
  /// bottega.json's "tracker", else the forge's. `kind` and `path` overrule it, as in HostingOf.
  static Tracker Choose(Context& context, const git::Repository& repository,
                        const Settings& settings, const std::string& kind = {},
                        const std::string& path = {});

  sdk::TrackerInfo Describe() const;
  /// How a pull request of this repository refers to the issue.
  std::string ReferenceTo(const sdk::Issue& issue) const;

  sdk::Issue GetIssue(const std::string& id) const;
  /// The same for an id that a person typed, with or without "#". Refuses one that is not there.
  sdk::Issue FindIssue(const std::string& typed) const;
  /// Those that have all of `labels`, oldest first.
  std::vector<sdk::Issue> List(const Strings& labels) const;
  void ListInParts(const Strings& labels, const std::function<void(std::vector<sdk::Issue>)>& take,
                   const std::string& below = {}) const;
  /// These two fill in the repository and the id.
  sdk::Issue Create(sdk::CreateIssue issue) const;
  sdk::Issue Edit(const std::string& id, sdk::EditIssue edit) const;

  /// With the same `key`, it speaks once.
  void Comment(const std::string& id, const std::string& body, const std::string& key) const;

  void PutDocument(const std::string& id, const std::string& name, const std::string& text) const;
  /// By name.
  sdk::Variables DocumentsOf(const std::string& id) const;

  /// The issue's title, body and the comments that may be listened to, for an agent to act on.
  std::string RequestIn(const sdk::Issue& issue, Reporter& reporter) const;

 private:
  Tracker(Hosting hosting, bool is_on_forge)
      : hosting_(std::move(hosting)), is_on_forge_(is_on_forge) {}

  template <class Request>
  typename Request::Reply Call(const Request& request) const;

  Hosting hosting_;
  bool is_on_forge_;
};

}  // namespace bottega
