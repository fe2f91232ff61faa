// What people, bots and checks say about a pull request, and which of it an agent may be shown.
#pragma once

#include <bottega/forge.hpp>

#include "core/system/reporter.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct FailedCheck {
  sdk::Check check;
  sdk::CheckLog log;
};

/// As the forge has it.
struct Discussion {
  std::vector<sdk::Review> reviews;
  std::vector<sdk::Thread> threads;
  std::vector<sdk::Comment> comments;
  std::vector<FailedCheck> failed_checks;
};

struct Feedback {
  std::string text;         ///< Markdown, with all foreign words quoted. Empty when there is none.
  Strings marks;            ///< One for each item in it, and another when that item is edited.
  int ignored = 0;          ///< Remarks by strangers.
  Strings change_requests;  ///< The marks of those.
  std::map<std::string, std::string> threads;  ///< Id to mark.
  std::string logs;  ///< Those of the failed checks, whole. `text` has only the end of each.
};

/// Anyone can comment on a public repository, so only collaborators and bots are listened to.
/// Comments that bottega wrote are not feedback.
bool IsFeedback(const sdk::Comment& comment);

/// Failed checks, unresolved threads and standing requests for changes. Other remarks cannot be
/// resolved, so they count until their mark is among `taken`.
Feedback FeedbackIn(const Discussion& discussion, const Strings& taken);

void WarnOfStrangers(Reporter& reporter, int remarks);

/// Those who are listened to, and whose last word on it was a request for changes.
Strings Objectors(const Discussion& discussion);

/// For bots that the forge does not flag. Letter case and a "[bot]" at the end do not matter.
void MarkBots(Discussion& discussion, const Strings& logins);
/// A text that changes whenever a bot says something.
std::string BotActivity(const Discussion& discussion);

}  // namespace bottega
