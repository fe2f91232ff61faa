#include "core/landing/tracker.hpp"

#include "core/host/service.hpp"

namespace bottega {

Tracker Tracker::Choose(Context& context, const git::Repository& repository,
                        const Settings& settings) {
  return Tracker(FindHosting(context, repository,
                             settings.tracker.empty() ? settings.forge : settings.tracker));
}

sdk::TrackerInfo Tracker::Describe() const {
  return Service(*hosting_.plugin, BOTTEGA_TRACKER_1).Call(sdk::DescribeTracker{hosting_.base});
}

sdk::Issue Tracker::GetIssue(const std::string& id) const {
  return Service(*hosting_.plugin, BOTTEGA_TRACKER_1).Call(sdk::GetIssue{{hosting_.base, id}});
}

std::vector<sdk::Comment> Tracker::CommentsOn(const std::string& id) const {
  return Service(*hosting_.plugin, BOTTEGA_TRACKER_1)
      .Call(sdk::ListIssueComments{{hosting_.base, id}})
      .comments;
}

}  // namespace bottega
