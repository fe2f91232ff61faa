#include "core/forge/feedback.hpp"

#include <fmt/core.h>

#include "core/markdown/embed.hpp"
#include "core/system/amounts.hpp"
#include "core/system/hash.hpp"

namespace bottega {
namespace {

constexpr std::size_t kRemarkBytes = 16000;
constexpr std::size_t kLogBytes = 6000;

bool IsHeard(const sdk::Author& author) { return author.is_collaborator || author.is_bot; }

std::string Quoted(std::string_view text) {
  return markdown::Fenced(Clipped(Printable(Normalized(text)), kRemarkBytes)) + "\n\n";
}

/// Visits each review and each comment, with the text that tells one state of it from another.
template <class AnyDiscussion, class Visit>
void ForEachRemark(AnyDiscussion& discussion, Visit visit) {
  for (auto& review : discussion.reviews) visit(review, review.submitted_at);
  for (auto& comment : discussion.comments) visit(comment, comment.updated_at);
  for (auto& thread : discussion.threads) {
    for (auto& comment : thread.comments) visit(comment, comment.updated_at);
  }
}

std::string PlainLogin(const std::string& login) {
  return ReplaceAll(Lowercase(Trim(login)), "[bot]", "");
}

class Collector {
 public:
  explicit Collector(const Strings& taken) : taken_(taken) {}

  Feedback Collect(const Discussion& discussion) {
    for (const FailedCheck& failed : discussion.failed_checks) AddCheck(failed);
    for (const sdk::Review& review : discussion.reviews) AddReview(review, discussion.reviews);
    for (const sdk::Thread& thread : discussion.threads) AddThread(thread);
    for (const sdk::Comment& comment : discussion.comments) {
      if (Hears(comment)) AddOnce("comment " + comment.id, Said(comment));
    }
    return feedback_;
  }

 private:
  static std::string Said(const sdk::Comment& comment) {
    return fmt::format("{} wrote:\n\n{}", markdown::CodeSpan(comment.author.login),
                       Quoted(comment.body));
  }

  bool Hears(const sdk::Comment& comment) {
    if (comment.key.empty() && !IsHeard(comment.author)) ++feedback_.ignored;
    return IsFeedback(comment);
  }

  void AddCheck(const FailedCheck& failed) {
    const std::string_view log = failed.log.text;
    if (!log.empty()) {
      feedback_.logs += fmt::format("==== {}\n{}\n", OneLine(failed.check.name),
                                    failed.log.whole.empty() ? log : failed.log.whole);
    }
    const std::string output =
        fmt::format("{}\n{}\n{}", failed.check.summary, failed.check.url,
                    log.substr(log.size() - std::min(log.size(), kLogBytes)));
    Add("check " + failed.check.id,
        fmt::format("The check {} failed:\n\n{}", markdown::CodeSpan(failed.check.name),
                    Quoted(Trim(output))));
  }

  void AddReview(const sdk::Review& review, const std::vector<sdk::Review>& all) {
    if (review.state == sdk::ReviewState::kDismissed || Trim(review.body).empty()) return;
    if (!IsHeard(review.author)) ++feedback_.ignored;
    if (!IsHeard(review.author) || review.state == sdk::ReviewState::kApproved) return;
    const bool is_superseded =
        std::any_of(&review + 1, all.data() + all.size(), [&](const auto& later) {
          return later.author.login == review.author.login &&
                 later.state == sdk::ReviewState::kApproved;
        });
    if (is_superseded) return;
    const std::string who = markdown::CodeSpan(review.author.login);
    if (review.state == sdk::ReviewState::kChangesRequested) {
      Add("review " + review.id,
          fmt::format("{} asks for changes:\n\n{}", who, Quoted(review.body)));
      feedback_.change_requests.push_back(feedback_.marks.back());
    } else {
      AddOnce("review " + review.id,
              fmt::format("{} reviewed it:\n\n{}", who, Quoted(review.body)));
    }
  }

  void AddThread(const sdk::Thread& thread) {
    if (thread.resolved) return;
    std::string remarks;
    for (const sdk::Comment& comment : thread.comments) {
      if (Hears(comment)) remarks += Said(comment);
    }
    if (remarks.empty()) return;
    const std::string place =
        thread.line ? fmt::format("{}:{}", thread.path, *thread.line) : thread.path;
    Add("thread " + thread.id, fmt::format("At {}, {}", markdown::CodeSpan(place), remarks));
    feedback_.threads[thread.id] = feedback_.marks.back();
  }

  static std::string MarkOf(const std::string& item, const std::string& text) {
    return Sha256(item + "\n" + text).substr(0, 16);
  }

  void AddOnce(const std::string& item, const std::string& text) {
    if (!Has(taken_, MarkOf(item, text))) Add(item, text);
  }

  void Add(const std::string& item, const std::string& text) {
    feedback_.text += text;
    feedback_.marks.push_back(MarkOf(item, text));
  }

  const Strings& taken_;
  Feedback feedback_;
};

}  // namespace

bool IsFeedback(const sdk::Comment& comment) {
  return comment.key.empty() && IsHeard(comment.author);
}

Feedback FeedbackIn(const Discussion& discussion, const Strings& taken) {
  return Collector(taken).Collect(discussion);
}

void WarnOfStrangers(Reporter& reporter, int remarks) {
  if (remarks == 0) return;
  reporter.Warning(
      fmt::format("left out {} by people who are not collaborators; a note can pass one on",
                  Counted(remarks, "remark")));
}

Strings Objectors(const Discussion& discussion) {
  Strings logins;
  for (const sdk::Review& review : discussion.reviews) {
    if (review.state == sdk::ReviewState::kCommented || !IsHeard(review.author)) continue;
    std::erase(logins, review.author.login);
    if (review.state == sdk::ReviewState::kChangesRequested) logins.push_back(review.author.login);
  }
  return logins;
}

void MarkBots(Discussion& discussion, const Strings& logins) {
  ForEachRemark(discussion, [&](auto& remark, const std::string& /*time*/) {
    const std::string login = PlainLogin(remark.author.login);
    if (std::ranges::count(logins, login, PlainLogin) > 0) remark.author.is_bot = true;
  });
}

std::string BotActivity(const Discussion& discussion) {
  std::string activity;
  ForEachRemark(discussion, [&](const auto& remark, const std::string& time) {
    if (remark.author.is_bot) activity += Sha256(remark.id + time + remark.body);
  });
  return activity;
}

}  // namespace bottega
