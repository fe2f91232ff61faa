#include "core/forge/tracker.hpp"

#include <set>

#include <fmt/core.h>

#include "core/forge/feedback.hpp"
#include "core/host/service.hpp"
#include "core/markdown/inert.hpp"

namespace bottega {

Tracker Tracker::Choose(Context& context, const git::Repository& repository,
                        const Settings& settings, const std::string& kind,
                        const std::string& path) {
  const std::string& named = settings.tracker.empty() ? settings.forge : settings.tracker;
  const Hosting own = FindHosting(context, repository, named);
  const Hosting chosen = HostingOf(context, repository, own, kind, path);
  chosen.plugin->Require(BOTTEGA_TRACKER_1);
  const bool is_own = chosen.plugin == own.plugin && chosen.base.url == own.base.url;
  return {chosen, is_own && named == settings.forge};
}

template <class Request>
typename Request::Reply Tracker::Call(const Request& request) const {
  return Service(*hosting_.plugin, BOTTEGA_TRACKER_1).Call(request);
}

sdk::TrackerInfo Tracker::Describe() const { return Call(sdk::DescribeTracker{hosting_.base}); }

std::string Tracker::ReferenceTo(const sdk::Issue& issue) const {
  return is_on_forge_ ? "#" + issue.id : issue.url;
}

sdk::Issue Tracker::GetIssue(const std::string& id) const {
  return Call(sdk::GetIssue{{hosting_.base, id}});
}

sdk::Issue Tracker::FindIssue(const std::string& typed) const {
  try {
    return GetIssue(typed.starts_with('#') ? typed.substr(1) : typed);
  } catch (const PluginError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND) throw;
    throw Refused(fmt::format("cannot find issue {}: {}", typed, error.what()),
                  "give the number of an issue that your account can read");
  }
}

std::vector<sdk::Issue> Tracker::List(const Strings& labels) const {
  std::vector<sdk::Issue> issues;
  ListInParts(labels, [&](std::vector<sdk::Issue> part) {
    std::ranges::move(part, std::back_inserter(issues));
  });
  return issues;
}

void Tracker::ListInParts(const Strings& labels,
                          const std::function<void(std::vector<sdk::Issue>)>& take,
                          const std::string& below) const {
  std::set<std::string> cursors;
  for (std::string cursor; cursors.insert(cursor).second;) {
    sdk::Issues part = Call(sdk::ListIssues{hosting_.base, labels, cursor, below});
    take(std::move(part.issues));
    if (part.next_cursor.empty()) return;
    cursor = std::move(part.next_cursor);
  }
  throw hosting_.plugin->BadReply(std::runtime_error("its listing goes in a circle"));
}

sdk::Issue Tracker::Create(sdk::CreateIssue issue) const {
  issue.repository = hosting_.base;
  return Call(issue);
}

sdk::Issue Tracker::Edit(const std::string& id, sdk::EditIssue edit) const {
  static_cast<sdk::AboutIssue&>(edit) = {hosting_.base, id};
  return Call(edit);
}

void Tracker::Comment(const std::string& id, const std::string& body,
                      const std::string& key) const {
  Call(sdk::CommentOnIssue{{hosting_.base, id}, markdown::Inert(body), key});
}

void Tracker::PutDocument(const std::string& id, const std::string& name,
                          const std::string& text) const {
  Call(sdk::PutDocument{{hosting_.base, id}, name, text});
}

sdk::Variables Tracker::DocumentsOf(const std::string& id) const {
  return Call(sdk::GetDocuments{{hosting_.base, id}}).documents;
}

std::string Tracker::RequestIn(const sdk::Issue& issue, Reporter& reporter) const {
  if (issue.closed) reporter.Warning(fmt::format("issue {} is closed", issue.id));
  if (!issue.author.is_collaborator) {
    reporter.Warning(
        fmt::format("issue {} is by {}, who is not a collaborator; agents will act on its words",
                    issue.id, issue.author.login));
  }
  Strings paragraphs{issue.title, issue.body};
  int ignored = 0;
  const auto listed = Call(sdk::ListIssueComments{{hosting_.base, issue.id}});
  for (const sdk::Comment& comment : listed.comments) {
    if (IsFeedback(comment))
      paragraphs.push_back(fmt::format("{} commented:\n\n{}", comment.author.login, comment.body));
    if (!IsFeedback(comment) && comment.key.empty()) ++ignored;
  }
  WarnOfStrangers(reporter, ignored);
  std::erase_if(paragraphs, [](const std::string& text) { return Trim(text).empty(); });
  return Printable(Normalized(Join(paragraphs, "\n\n")));
}

}  // namespace bottega
