#pragma once

#include <bottega/tracker.hpp>

#include "core/config/settings.hpp"
#include "core/landing/hosting.hpp"

namespace bottega {

/// The issue tracker of one repository.
class Tracker {
 public:
  /// bottega.json's "tracker", else the forge's.
  static Tracker Choose(Context& context, const git::Repository& repository,
                        const Settings& settings);

  sdk::TrackerInfo Describe() const;
  sdk::Issue GetIssue(const std::string& id) const;
  std::vector<sdk::Comment> CommentsOn(const std::string& id) const;

 private:
  explicit Tracker(Hosting hosting) : hosting_(std::move(hosting)) {}

  Hosting hosting_;
};

}  // namespace bottega
